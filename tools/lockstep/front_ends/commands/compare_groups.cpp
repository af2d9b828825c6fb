// `compare --groups`: tests whether two sets of runs differ beyond noise.
#include <iostream>
#include <lockstep/analysis/statistics/group_comparison.hpp>
#include <lockstep/front_ends/commands/commands.hpp>

namespace lockstep::detail {

int compare_groups(const Arguments& arguments) {
  GroupComparison::Question question{
      arguments.values("metric"),
      {},
      option_value<double>(arguments, "alpha", 1e-12, 0.5).value_or(0.05)};
  auto& margins = question.margins;
  for (const std::string& text : arguments.values("margin")) {
    const std::size_t equals = text.rfind('=');
    const bool named = equals != std::string::npos;
    margins.emplace(named ? margins.end() : margins.begin(), named ? text.substr(0, equals) : "*",
                    margin_from_text(named ? text.substr(equals + 1) : text, "--margin"));
  }
  const std::optional<Tick> tick = option_value<Tick>(arguments, "tick", Tick{0}, never);
  const Side a(arguments.operands()[0], arguments.db(), tick);
  const Side b(arguments.operands()[1], arguments.db(), tick);
  const GroupComparison comparison(a, b, question);
  arguments.has("json") ? print_json(to_json(comparison)) : void(std::cout << to_text(comparison));
  return comparison.verdict < Verdict::cannot_tell ? exit_ok : exit_different;
}

}  // namespace lockstep::detail
