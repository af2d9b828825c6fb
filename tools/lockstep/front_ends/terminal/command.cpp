#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/front_ends/terminal/command.hpp>
#include <sstream>

namespace lockstep::detail {
namespace {

namespace po = boost::program_options;

po::options_description describe(const Command& command) {
  po::options_description description("Options", 100);
  for (const Option& option : command.options) {
    if (option.value == nullptr) {
      description.add_options()(option.name, option.help);
    } else {
      // All values stay text here, to be converted where an experiment file's are.
      description.add_options()(option.name, po::value<std::string>()->value_name(option.value),
                                option.help);
    }
  }
  description.add_options()("help,h", "Show this help");
  return description;
}

std::string usage(const Command& command, const std::string& program) {
  std::string line = fmt::format("Usage: {} {}", program, command.name);
  for (const std::string& operand : command.operands) line += ' ' + operand;
  return line + " [OPTIONS]";
}

std::vector<po::option> parse(const Command& command, const std::vector<std::string>& words) {
  const po::options_description description = describe(command);
  // SQL may open with a comment, which looks like an option but for its line break.
  const auto commented_text = [](std::vector<std::string>& rest) {
    const std::string word = rest.front();
    if (!word.starts_with("--") || word.find_first_of(" \n") >= word.find('=')) {
      return std::vector<po::option>{};
    }
    rest.erase(rest.begin());
    return std::vector{po::option("", {word})};
  };
  try {
    return po::command_line_parser(words)
        .options(description)
        .style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing)
        .extra_style_parser(commented_text)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names;
    for (const auto& option : description.options()) names.push_back("--" + option->long_name());
    const std::string given = error.get_option_name();
    const bool takes_params = std::ranges::count(names, "--param") > 0;
    throw InputError(unknown_name("option", given.substr(0, given.find('=')), names) +
                     (takes_params ? "\nA parameter is set with -p NAME=VALUE." : ""));
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

bool repeats(const Command& command, const std::string& name) {
  return std::ranges::any_of(command.options, [&](const Option& option) {
    return option.repeats && option.long_name() == name;
  });
}

}  // namespace

std::string help(const Command& command, const std::string& program) {
  std::ostringstream text;
  text << usage(command, program) << "\n\n" << command.summary << ".\n";
  if (!command.details.empty()) text << '\n' << command.details << '\n';
  text << '\n' << describe(command);
  if (!command.examples.empty()) text << "\nExamples:\n";
  for (const std::string& example : command.examples) {
    text << fmt::format("  {} {} {}\n", program, command.name, example);
  }
  return text.str();
}

Arguments::Arguments(const Command& command, const std::string& program,
                     std::vector<std::string> words, bool wants_help)
    : words_(std::move(words)) {
  if (wants_help) values_["help"];
  for (const po::option& option : parse(command, {words_.begin() + 2, words_.end()})) {
    const std::string& name = option.string_key;
    if (has(name) && !repeats(command, name) && name != "help") {
      throw InputError(fmt::format("--{} is given twice", name));
    }
    std::ranges::copy(option.value, std::back_inserter(name.empty() ? operands_ : values_[name]));
  }
  if (has("help")) return;

  const std::size_t given = operands_.size();
  const bool open_ended =
      !command.operands.empty() && command.operands.back().find("...") != std::string::npos;
  if (given > command.operands.size() && !open_ended) {
    throw InputError(fmt::format("unexpected argument '{}'\n{}", operands_[command.operands.size()],
                                 usage(command, program)));
  }
  if (given < command.operands.size() && !command.operands[given].starts_with('[')) {
    throw InputError(
        fmt::format("{} is missing\n{}", command.operands[given], usage(command, program)));
  }
}

std::vector<std::string> Arguments::values(const std::string& option) const {
  return has(option) ? values_.at(option) : std::vector<std::string>{};
}

std::optional<std::string> Arguments::value(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  return values_.at(option).front();
}

std::string Arguments::db() const {
  std::string file = value("db").value_or("runs.db");
  if (file.empty()) throw InputError("--db needs a file name");
  return file;
}

}  // namespace lockstep::detail
