// `complete`: what can follow on a command line, for shells.
#include <boost/algorithm/string.hpp>
#include <iostream>
#include <lockstep/front_ends/commands/commands.hpp>

namespace lockstep::detail {
namespace {

using Choices = std::vector<std::string>;

Choices names_in(const auto& entries, std::string_view suffix = "") {
  Choices names;
  for (const auto& entry : entries) names.push_back(std::string(entry.name) += suffix);
  return names;
}

Choices options_of(const Command& command) {
  Choices names{"--help"};
  for (const Option& option : command.options) names.push_back("--" + option.long_name());
  return names;
}

Choices params_of_model_in(const Choices& words, const Catalog& catalog) {
  const auto model = std::ranges::find_first_of(catalog.models, words, {}, &Model::name);
  return model == catalog.models.end() ? Choices{} : names_in(model->set_up.params(), "=");
}

// For the last word. None leaves it to the shell, which offers files.
Choices candidates(const Choices& words, const Catalog& catalog) {
  const std::vector<Command> commands = all_commands();
  if (words.size() <= 2 || words[1] == "help") return names_in(commands);
  const auto command = std::ranges::find(commands, words[1], &Command::name);
  if (command == commands.end()) return {};
  if (words.back().starts_with('-')) return options_of(*command);

  const std::string& before = words[words.size() - 2];
  if (before == "--watch" || before == "watchers") return names_in(catalog.watchers);
  if (before == "-p" || before == "--param") return params_of_model_in(words, catalog);
  if (words.size() > 3 || command->operands.empty()) return {};
  return boost::contains(command->operands[0], "MODEL") ? names_in(catalog.models) : Choices{};
}

int execute_complete(const Arguments& arguments, const Catalog& catalog) {
  Choices words;
  boost::split(words, boost::trim_left_copy(arguments.operands()[0]), boost::is_space(),
               boost::token_compress_on);
  // A shell takes what follows = for a word of its own.
  if (boost::contains(words.back(), "=")) return exit_ok;
  for (const std::string& candidate : candidates(words, catalog)) {
    if (candidate.starts_with(words.back())) std::cout << candidate << '\n';
  }
  return exit_ok;
}

}  // namespace

Command complete_command() {
  return {.name = "complete",
          .operands = {"LINE"},
          .summary = "List what can end a command line, for a shell's completion",
          .options = {},
          .examples = {"'lockstep run ants -p '"},
          .execute = execute_complete};
}

}  // namespace lockstep::detail
