#include <fmt/format.h>

#include <lockstep/analysis/selection/group_name.hpp>
#include <lockstep/analysis/selection/run_group.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <set>
#include <unordered_set>

namespace lockstep::detail {
namespace {

// A model and a label.
using Study = std::pair<std::string, std::string>;

Study study_of(const Arm& arm) { return {arm.model, arm.study.empty() ? arm.label : arm.study}; }

// The arms' builds, starting with the one that ran last.
std::vector<std::string> builds_of(const std::vector<const Arm*>& arms) {
  std::map<std::string, std::string> times;
  for (const Arm* arm : arms) times[arm->build] = std::max(times[arm->build], arm->ran_at);
  const auto ids = times | std::views::keys;
  std::vector<std::string> builds(ids.begin(), ids.end());
  std::ranges::sort(builds, std::greater(), [&](const std::string& id) { return times[id]; });
  return builds;
}

std::optional<std::string> build_named(const std::string& wanted,
                                       const std::vector<std::string>& builds) {
  if (wanted.empty() || wanted == "latest") return builds[0];
  if (wanted == "previous") return builds.size() > 1 ? std::optional(builds[1]) : std::nullopt;
  std::vector<std::string> fitting = builds;
  std::erase_if(fitting, [&](const std::string& id) { return !id.starts_with(wanted); });
  if (fitting.size() > 1)
    throw InputError(fmt::format("build={} fits {}", wanted, fmt::join(fitting, " and ")));
  return fitting.empty() ? std::nullopt : std::optional(fitting[0]);
}

// A run that never read a file does not differ from one that did, whatever the file holds.
bool is_real_difference(const std::vector<Arm>& arms, const std::string& condition) {
  std::set<Json> values;
  for (const Arm& arm : arms) values.insert(arm.conditions.value(condition, Json()));
  if (condition.starts_with("file ")) values.erase(Json());
  return values.size() > 1;
}

}  // namespace

Location locate_group(const std::string& name, const std::string& default_file) {
  const Location location = locate(name, default_file);
  return location.run == name && name.ends_with(".db") && name.find('=') == std::string::npos
             ? Location{name, ""}
             : location;
}

RunGroup::RunGroup(const std::string& name, const std::string& default_file, Choice choice)
    : location(locate_group(name, default_file)), arms(arms_of(archive)), name_(name) {
  const GroupName parsed = in_context(location.file, [&] { return GroupName(location.run, arms); });
  build_ = parsed.build();
  std::map<Study, std::pair<std::string, std::string>> newest_sweeps;  // The time and the build.
  for (const Arm& arm : arms) {
    auto& newest = newest_sweeps[study_of(arm)];
    if (arm.is_swept) newest = std::max(newest, {arm.ran_at, arm.build});
  }
  arms = parsed.choose(std::move(arms));
  keep_sweeps();
  if (choice.sweeps_only) std::erase_if(arms, [](const Arm& arm) { return !arm.is_swept; });
  if (arms.empty()) {
    throw InputError(fmt::format("{} has no run{}{}", location.file,
                                 choice.sweeps_only ? " of a sweep" : "",
                                 location.run.empty() ? "" : " that fits '" + location.run + "'"));
  }
  if (!choice.all_builds || !build_.empty()) keep_build(build_, true);
  for (const Arm& arm : arms) {
    const std::string& newest = newest_sweeps[study_of(arm)].second;
    if (!choice.all_builds && build_.empty() && arm.is_swept && newest != arm.build)
      newer_builds.insert(short_build(newest));
  }
}

void RunGroup::keep_sweeps() {
  std::set<std::string> swept_models;
  for (const Arm& arm : arms) {
    if (arm.is_swept) swept_models.insert(arm.model);
  }
  std::erase_if(arms, [&](const Arm& arm) {
    superseded_ += arm.is_superseded ? std::ranges::count_if(arm.runs, &PooledRun::id) : 0;
    if (arm.is_swept || !swept_models.contains(arm.model)) return arm.is_superseded;
    std::ranges::transform(arm.runs, std::back_inserter(seeds_of_single_runs), &PooledRun::seed);
    return true;
  });
}

void RunGroup::keep_build(const std::string& wanted, bool of_each_study) {
  const auto key_of = [&](const Arm& arm) {
    return of_each_study ? study_of(arm) : Study{arm.model, ""};
  };
  std::map<Study, std::vector<const Arm*>> studies;
  std::set<std::string> known;
  for (const Arm& arm : arms) {
    studies[key_of(arm)].push_back(&arm);
    known.insert(short_build(arm.build));
  }
  std::map<Study, std::optional<std::string>> kept;
  for (const auto& [study, members] : studies)
    kept[study] = build_named(wanted, builds_of(members));

  const auto others = std::ranges::stable_partition(
      arms, [&](const Arm& arm) { return kept[key_of(arm)] == arm.build; });
  note_left_out({arms.begin(), others.begin()}, others);
  arms.erase(others.begin(), others.end());
  if (arms.empty()) {
    throw InputError(fmt::format("{} has no run that fits '{}'; the builds are {}", location.file,
                                 location.run, fmt::join(known, ", ")));
  }
}

// A run that was reused is in an arm of each build.
void RunGroup::note_left_out(std::span<const Arm> kept, std::span<const Arm> others) {
  if (others.empty()) return;
  std::unordered_set<std::int64_t> seen{0};
  for (const Arm& arm : kept) {
    for (const PooledRun& run : arm.runs) seen.insert(run.id);
  }
  for (const Arm& arm : others) {
    const auto runs = std::ranges::count_if(
        arm.runs, [&](const PooledRun& run) { return seen.insert(run.id).second; });
    if (runs == 0) continue;
    auto entry = std::ranges::find(left_out, arm.build, &LeftOut::build);
    if (entry == left_out.end()) entry = left_out.insert(entry, {arm.build});
    entry->runs += runs;
  }
}

void RunGroup::unite() {
  keep_build("", false);
  std::vector<std::string> differences = varying_conditions(arms);
  std::erase_if(differences,
                [&](const std::string& name) { return !is_real_difference(arms, name); });
  if (!differences.empty()) refuse_mixture(differences);
  for (const Arm& other : std::span(arms).subspan(1)) {
    arms[0].runs.insert(arms[0].runs.end(), other.runs.begin(), other.runs.end());
    arms[0].conditions.update(other.conditions);
  }
  arms.resize(1);
  arms[0].sort();
}

void RunGroup::refuse_mixture(const std::vector<std::string>& conditions) const {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> names;
  for (const Arm& arm : arms) {
    std::vector<std::string> settings;
    settings.reserve(conditions.size());
    for (const std::string& condition : conditions)
      settings.push_back(setting_for(condition, condition_of(arm, condition)));
    std::string name = shell_line({name_with(fmt::format("{}", fmt::join(settings, ",")))});
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    if (names.size() > most_shown) break;
  }
  if (names.size() > most_shown) names.back() = "...";
  throw InputError(fmt::format("the group '{}' mixes runs that differ in {}. Choose one of:\n  {}",
                               name_, fmt::join(conditions, ", "), fmt::join(names, "\n  ")));
}

std::string RunGroup::name_with(const std::string& settings) const {
  if (!location.run.empty()) return name_ + ',' + settings;
  return name_.empty() || name_.ends_with(':') ? name_ + settings : name_ + ':' + settings;
}

std::vector<std::string> RunGroup::notes() const {
  std::vector<std::string> lines;
  if (!left_out.empty()) lines.push_back(note_on_builds());
  if (!newer_builds.empty()) {
    lines.push_back(fmt::format(
        "These runs are of an older build: {} has swept their label since, but not these arms.",
        fmt::join(newer_builds, ", ")));
  }
  if (!seeds_of_single_runs.empty()) {
    lines.push_back(fmt::format("Left out: {} runs that no sweep made. The group {} has those.",
                                seeds_of_single_runs.size(),
                                shell_line({name_with("swept=false")})));
  }
  if (superseded_ > 0) {
    lines.push_back(fmt::format(
        "Left out: {} runs that were done again, since a file changed under their sweep.",
        superseded_));
  }
  return lines;
}

std::string RunGroup::note_on_builds() const {
  std::set<std::string> counted;
  for (const Arm& arm : arms) counted.insert(short_build(arm.build));
  std::vector<std::string> others;
  others.reserve(left_out.size());
  for (const auto& [build, runs] : left_out)
    others.push_back(fmt::format("{} runs of build {}", runs, short_build(build)));
  return fmt::format(
      "Build {} counts. Left out: {}.{}", fmt::join(counted, ", "), fmt::join(others, ", "),
      build_.empty()
          ? fmt::format(" To choose another, name the group {}.",
                        shell_line({name_with("build=" + short_build(left_out.back().build))}))
          : "");
}

Tally RunGroup::tally() const {
  Tally tally;
  for (const Arm& arm : arms) {
    for (const auto of_seed : arm.by_seed()) tally.add(of_seed.front().outcome);
  }
  return tally;
}

}  // namespace lockstep::detail
