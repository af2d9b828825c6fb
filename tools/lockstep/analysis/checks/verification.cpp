#include <fmt/format.h>

#include <lockstep/analysis/checks/verification.hpp>
#include <lockstep/common/files.hpp>
#include <lockstep/experiments/plans/points.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/experiments/running/crash_site.hpp>

namespace lockstep::detail {
namespace {

constexpr std::size_t most_runs_named = 10;

}  // namespace

Verification::Verification(const std::filesystem::path& file, const Catalog& catalog, Rules rules)
    : file_(file),
      beside_(std::filesystem::path(file).replace_extension(expectation_ending)),
      rules_(std::move(rules)),
      result_{file, {}} {
  try {
    load(catalog);
    load_expectation();
    runs_ = plan_ ? plan_->arms() * plan_->replicates() : 1;
  } catch (const InputError& error) {
    result_.faults.emplace_back(error.what());
  }
}

void Verification::load(const Catalog& catalog) {
  Json document = parse_json(read_text_file(file_));
  if (is_sweep(document)) {
    read_points(document, files_beside(file_), catalog);
    plan_.emplace(document, catalog).files = files_beside(file_);
    return;
  }
  single_ = resolve(document, catalog);
  if (!single_->seed) throw InputError("it has no seed, so it has no one result to expect");
  single_->files = files_beside(file_);
}

// An update reads the old expectation too, because the failures that it pins stay allowed.
void Verification::load_expectation() {
  try {
    if (!exists(beside_))
      throw InputError("there is no " + beside_.string() + "; --update writes it");
    const std::string text = read_whole_file(beside_, plan_ ? InputFiles::most_mebibytes : 64);
    in_context(beside_, [&] {
      if (!plan_) return void(expected_ = Expectation::parse(text));
      const Json document = parse_json(text);
      for (const Input& run : Input(document, "").required("runs").items()) {
        const Json identity{{"params", run.required("params").json()},
                            {"seed", run.required("seed").json()}};
        expected_runs_[identity] = {
            {"ticks", run.required("ticks").integer(0, never)},
            {"history", run.required("history").text()},
            {"error", run.member("error") ? run.required("error").text() : ""}};
      }
    });
  } catch (const InputError&) {
    if (!rules_.update) throw;
  }
}

Experiment Verification::experiment(std::size_t run) const {
  if (!plan_) return *single_;
  return plan_->experiment(run / plan_->replicates(), run % plan_->replicates());
}

Json Verification::identity_of(std::size_t run) const {
  return {{"params", plan_->values_of(run / plan_->replicates())},
          {"seed", plan_->seed_of(run % plan_->replicates())}};
}

std::string Verification::expected_error(std::size_t run) const {
  if (!plan_) return expected_ ? expected_->error : "";
  const auto expected = expected_runs_.find(identity_of(run));
  return expected == expected_runs_.end() ? "" : expected->second["error"].get<std::string>();
}

// Returns a JSON array: the run's seconds, its faults, and its part of a new expectation.
std::string Verification::observe(std::size_t run) const {
  const auto begun = std::chrono::steady_clock::now();
  Child::allow_seconds(rules_.timeout);
  std::optional<Expectation> like = rules_.update ? std::nullopt : expected_;
  if (plan_ && !rules_.update) {
    const auto expected = expected_runs_.find(identity_of(run));
    if (expected == expected_runs_.end())
      throw InputError("the expectation does not have this run; --update adds it");
    like.emplace().ticks = expected->second["ticks"];
    like->stretch_length = never;
  }
  const Expectation seen = Expectation::observe(experiment(run), like ? &*like : nullptr);
  Json line = plan_ ? identity_of(run) : Json::object();
  line.update(
      {{"ticks", seen.ticks}, {"fingerprint", seen.fingerprint}, {"history", seen.history()}});
  if (!seen.error.empty()) line["error"] = seen.error;
  return json_line(
      Json{seconds_since(begun), faults_of(run, seen), plan_ ? json_line(line) : seen.text()});
}

std::vector<std::string> Verification::faults_of(std::size_t run, const Expectation& seen) const {
  const std::string error = expected_error(run);
  if (rules_.update) {
    if (seen.error.empty() || seen.error == error || rules_.pin_failures) return {};
    return {seen.error + "; if it is meant to fail so, add --pin-failures"};
  }
  if (!plan_) return expected_->faults_of(seen);
  const Json& expected = expected_runs_.at(identity_of(run));
  if (seen.error != error) return {other_ending(error, seen.error)};
  if (seen.ticks != expected["ticks"])
    return {fmt::format("it ran for {} ticks, not {}", seen.ticks, expected["ticks"].dump())};
  if (expected["history"] != Json(seen.history())) return {"its digests differ"};
  return {};
}

std::string Verification::crash_of(std::size_t run, const Child::End& end) const {
  const Tick tick = end.position.tick;
  if (end.timed_out) return place_of_death(tick) + timeout_error(rules_.timeout);
  if (tick == ModelPosition::no_model || failed_runs_.size() >= most_runs_named) return end.crash;
  return find_crash_site(experiment(run), tick, 0) + end.crash;
}

void Verification::take(std::size_t run, const Child::End& end) {
  if (!end.crash.empty()) {
    result_.seconds += end.timed_out ? rules_.timeout : 0;
    return note_faults(run, {crash_of(run, end)});
  }
  const Json answer = Json::parse(end.result);
  result_.seconds += answer[0].get<double>();
  note_faults(run, answer[1]);
  if (rules_.update) updates_.push_back(answer[2]);
}

void Verification::note_faults(std::size_t run, const std::vector<std::string>& faults) {
  if (faults.empty()) return;
  failed_runs_.push_back(run);
  if (!plan_) {
    result_.faults = faults;
  } else if (failed_runs_.size() <= most_runs_named) {
    const std::size_t replicate = run % plan_->replicates();
    std::vector<std::string> words{rules_.program, "run", file_};
    std::ranges::move(plan_->arguments_for(run / plan_->replicates(), replicate),
                      std::back_inserter(words));
    result_.faults.push_back(fmt::format("{}; seed {}, again with: {}", faults[0],
                                         plan_->seed_of(replicate), shell_line(words)));
  }
}

CheckResult Verification::conclude() {
  if (plan_ && !failed_runs_.empty())
    result_.faults.insert(result_.faults.begin(),
                          fmt::format("{} of {} runs fail", failed_runs_.size(), runs_));
  if (plan_ && !rules_.update && runs_ > 0) {
    for (std::size_t run = 0; run < runs_; ++run) expected_runs_.erase(identity_of(run));
    if (!expected_runs_.empty()) {
      result_.faults.push_back(
          fmt::format("the sweep no longer has {} runs of its expectation", expected_runs_.size()));
    }
  }
  if (!rules_.update || !result_.faults.empty()) return result_;
  try {
    replace_file(beside_, [&](std::ostream& out) {
      out << (plan_ ? fmt::format("{{\"runs\": [\n  {}\n]}}\n", fmt::join(updates_, ",\n  "))
                    : updates_[0]);
    });
  } catch (const std::runtime_error& error) {
    result_.faults.emplace_back(error.what());
  }
  return result_;
}

}  // namespace lockstep::detail
