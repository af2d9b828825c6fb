#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/front_ends/commands/sweep_output.hpp>

namespace lockstep::detail {
namespace {

constexpr std::size_t most_failures_shown = 20;

Json shown_values(const Plan& plan, std::size_t arm) {
  Json values = plan.values_of(arm);
  if (!plan.label_of(arm).empty()) values["label"] = plan.label_of(arm);
  return values;
}

std::string command_to_repeat(const Plan& plan, const Job& job, const Arguments& arguments) {
  std::vector<std::string> words{arguments.words()[0], "run", arguments.operands()[0]};
  std::ranges::move(plan.arguments_for(job.arm, job.replicate()), std::back_inserter(words));
  for (const std::string option : {"param", "ticks", "watch"}) {
    for (const std::string& value : arguments.values(option))
      words.insert(words.end(), {option == "param" ? "-p" : "--" + option, value});
  }
  if (arguments.has("no-watch")) words.emplace_back("--no-watch");
  return shell_line(words);
}

}  // namespace

void show_plan(const Plan& plan, const Backlog& backlog, const Arguments& arguments) {
  std::vector<std::size_t> to_do(plan.arms());
  for (const Job& job : backlog.jobs) ++to_do[job.arm];
  std::vector<std::int64_t> seeds = plan.seeds();
  const std::size_t done = backlog.finished + backlog.failures.size();
  if (arguments.has("json")) {
    Report result{
        {"runs", done + backlog.jobs.size()}, {"to_do", backlog.jobs.size()}, {"seeds", seeds}};
    for (std::size_t arm = 0; arm < to_do.size(); ++arm) {
      result["arms"].push_back({{"params", plan.values_of(arm)}, {"to_do", to_do[arm]}});
      if (!plan.label_of(arm).empty()) result["arms"].back()["label"] = plan.label_of(arm);
    }
    return print_json(result);
  }
  Json columns = Json::object();
  for (std::size_t arm = 0; arm < to_do.size(); ++arm) columns.update(shown_values(plan, arm));
  Lines lines{{"arm"}};
  for (const auto& [name, unused] : columns.items()) lines.front().push_back(name);
  for (std::size_t arm = 0; arm < to_do.size(); ++arm) {
    lines.push_back({std::to_string(arm + 1)});
    const Json values = shown_values(plan, arm);
    for (const auto& [name, unused] : columns.items())
      lines.back().push_back(
          fmt::format("{:.40}", values.contains(name) ? to_text(Report(values[name])) : ""));
    lines.back().push_back(std::to_string(to_do[arm]));
  }
  lines.front().emplace_back("to do");
  seeds.resize(std::min<std::size_t>(seeds.size(), 5));
  std::cout << fmt::format(
      "{} arms with {} replicates: {} runs to do, and {} done\nSeeds: {}{}\n{}", plan.arms(),
      plan.replicates(), backlog.jobs.size(), done, fmt::join(seeds, ", "),
      seeds.size() < plan.replicates() ? ", ..." : "", aligned(lines, "  "));
}

SweepOutput::SweepOutput(const Plan& plan, const Backlog& backlog, const Arguments& arguments)
    : plan_(plan),
      arguments_(arguments),
      skipped_(backlog.finished + backlog.failures.size()),
      planned_(skipped_ + backlog.jobs.size()),
      counts_{{"finished", backlog.finished}, {"failed", backlog.failures.size()}},
      progress_("run", std::ssize(backlog.jobs)),
      on_terminal_(isatty(STDERR_FILENO) != 0) {
  for (const EndedJob& failure : backlog.failures) note_failure(failure);
  if (!backlog.failures.empty())
    std::cerr << fmt::format("{} runs have failed before. --retry-failed does them again.\n",
                             backlog.failures.size());
}

void SweepOutput::note(const EndedJob& ended) {
  ++counts_[ended.ending.status];
  ++(ended.ending.run == ended.job.id ? ran_ : skipped_);
  if (!ended.ending.error.empty()) note_failure(ended);
  if (on_terminal_) progress_.show(static_cast<std::int64_t>(ran_));
}

void SweepOutput::note_failure(const EndedJob& ended) {
  const auto& [run, status, error] = ended.ending;
  const std::int64_t seed = plan_.seed_of(ended.job.replicate());
  const std::string command = command_to_repeat(plan_, ended.job, arguments_);
  failures_.push_back({{"run", run},
                       {"status", status},
                       {"seed", seed},
                       {"params", plan_.values_of(ended.job.arm)},
                       {"error", error},
                       {"command", command}});
  if (failures_.size() > most_failures_shown) return;
  progress_.erase();
  std::cerr << fmt::format("run {} {}: {}; seed {}, again with: {}\n", run, status, error, seed,
                           command);
}

int SweepOutput::conclude(double seconds, const std::string& db) {
  progress_.erase();
  if (failures_.size() > most_failures_shown) {
    std::cerr << fmt::format("{} more failures are not shown; --json lists them all.\n",
                             failures_.size() - most_failures_shown);
  }
  const std::size_t left = planned_ - counts_["finished"] - counts_["failed"] - counts_["crashed"];
  if (arguments_.has("json")) {
    print_json({{"db", db},
                {"runs", planned_},
                {"ran", ran_},
                {"skipped", skipped_},
                {"finished", counts_["finished"]},
                {"failed", counts_["failed"]},
                {"crashed", counts_["crashed"]},
                {"left", left},
                {"seconds", seconds},
                {"failures", failures_}});
  } else {
    std::string text = fmt::format("{} of {} runs finished", counts_["finished"], planned_);
    for (const auto& [count, how] : {std::pair{counts_["failed"], "failed"},
                                     {counts_["crashed"], "crashed"},
                                     {left, "left to do"}}) {
      if (count > 0) text += fmt::format(", {} {}", count, how);
    }
    std::cout << fmt::format("{}{} ({:.3f} s, {})\n", text,
                             skipped_ > 0 ? fmt::format("; {} were done before", skipped_) : "",
                             seconds, db);
  }
  if (left > 0 && Interruption::signal() != 0) return exit_signalled + Interruption::signal();
  return counts_["finished"] == planned_ ? exit_ok : exit_failed;
}

}  // namespace lockstep::detail
