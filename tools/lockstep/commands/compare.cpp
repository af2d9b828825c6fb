// `compare`: says whether two runs are the same and, if not, from when.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/analysis/comparison.hpp>
#include <lockstep/cli/output.hpp>
#include <lockstep/commands/commands.hpp>
#include <lockstep/fields/json_text.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

Report to_json(const StoredRun& run) {
  const std::optional<Tick> ticks = run.integer("ticks");
  return {{"db", run.file()},
          {"run", run.id()},
          {"status", run.text("status")},
          {"ticks", ticks ? Report(*ticks) : Report()},
          {"fingerprint",
           run.text("fingerprint").empty() ? Report() : Report(run.text("fingerprint"))}};
}

Report to_json(const std::vector<Difference>& differences) {
  Report all = Report::object();
  for (const auto& [name, a, b] : differences)
    all[name] = {{"a", Report::parse(a)}, {"b", Report::parse(b)}};
  return all;
}

void print_as_json(const Comparison& comparison, const StoredRun& a, const StoredRun& b) {
  Report result{{"identical", !comparison.divergence}};
  if (const auto& divergence = comparison.divergence) {
    result["divergence"] = {
        {"tick", divergence->tick},
        {"exact", divergence->exact()},
        {"last_same", divergence->last_same >= 0 ? Report(divergence->last_same) : Report()},
        {"reason", name_of(divergence->reason)},
        {"parts", divergence->parts}};
  }
  result["digests_checked"] = comparison.digests_checked;
  result["inputs"] = to_json(comparison.inputs);
  result["params"] = to_json(comparison.params);
  result["a"] = to_json(a);
  result["b"] = to_json(b);
  print_json(result);
}

std::string verdict(const Divergence& divergence) {
  const Tick tick = divergence.tick;
  const std::string gap =
      divergence.exact()
          ? ""
          : fmt::format(
                "\nThe runs share no digest from tick {} to {}, so a difference may start there; "
                "run both with --fingerprint-every 1 to see.",
                divergence.last_same + 1, tick - 1);
  switch (divergence.reason) {
    case Divergence::Reason::digest:
      return fmt::format("different {} tick {}, in {}{}", divergence.exact() ? "from" : "by", tick,
                         fmt::join(divergence.parts, ", "), gap);
    case Divergence::Reason::length:
      return fmt::format("different: only one run reaches tick {}{}", tick, gap);
    case Divergence::Reason::ending:
      return fmt::format("different: the same up to tick {}, but they end in different ways", tick);
    case Divergence::Reason::unknown:
      break;
  }
  return fmt::format("not known to be the same: a run has no fingerprint at tick {}", tick);
}

std::string coverage(std::int64_t digests, Tick last) {
  if (digests > last) return fmt::format("at every tick from 0 to {}", last);
  if (digests == 1) return fmt::format("at tick {}, the only one with a digest in both", last);
  return fmt::format("at all {} ticks with a digest in both, up to tick {}", digests, last);
}

void print(const Comparison& comparison, const StoredRun& a, const StoredRun& b) {
  std::cout << (comparison.divergence ? verdict(*comparison.divergence)
                                      : "identical " + coverage(comparison.digests_checked,
                                                                a.integer("ticks").value_or(0)))
            << '\n';
  const Report left = to_json(a);
  const Report right = to_json(b);
  const auto plain = [](const Report& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  std::vector<std::vector<std::string>> lines{
      {"", fmt::format("{}:{}", a.file(), a.id()), fmt::format("{}:{}", b.file(), b.id())}};
  for (const char* key : {"status", "ticks", "fingerprint"}) {
    lines.push_back({key, plain(left[key]), plain(right[key])});
  }
  const auto add = [&](const std::string& name, const Difference& difference) {
    lines.push_back(
        {name, fmt::format("{:.60}", difference.a), fmt::format("{:.60}", difference.b)});
  };
  for (const Difference& input : comparison.inputs)
    add(input.name == "ticks" ? "tick limit" : input.name, input);
  for (const Difference& param : comparison.params) add("param " + param.name, param);
  std::cout << aligned(lines, "  ");
}

int execute(const Arguments& arguments, const Catalog& /*catalog*/) {
  const StoredRun a(arguments.operands()[0], arguments.db());
  const StoredRun b(arguments.operands()[1], arguments.db());
  const Comparison comparison = compare(a, b);
  (arguments.has("json") ? print_as_json : print)(comparison, a, b);
  return comparison.divergence ? exit_different : exit_ok;
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .operands = {"A", "B"},
          .summary = "Say whether two runs are identical and, if not, from which tick",
          .details =
              std::string("Exits with 0 if they are identical, and 1 if not.\n") + run_names_help,
          .options = {db_option, json_option},
          .examples = {"1 2", "baseline last", "old.db:3 last"},
          .execute = execute};
}

}  // namespace lockstep
