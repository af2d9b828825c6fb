#include <fmt/core.h>

#include <csignal>
#include <filesystem>
#include <iostream>
#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/experiments/processes/lasting_state.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/front_ends/commands/commands.hpp>
#include <lockstep/program.hpp>

namespace lockstep {
namespace {

std::string overview(const std::string& program) {
  std::string text = fmt::format(
      "Runs multi-agent experiments into SQLite, and queries and compares them.\n\n"
      "Usage: {} COMMAND [OPTIONS]\n\nCommands:\n",
      program);
  for (const detail::Command& command : detail::all_commands()) {
    text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  }
  return text +
         fmt::format(
             "\n`{} COMMAND --help` describes a command, and `--version` gives the version.\n\n"
             "Exit codes: 0 success or same; 1 different, or a check failed; 2 bad usage or "
             "input;\n"
             "3 the run or the storage failed; 128 + signal when interrupted.\n",
             program);
}

int dispatch(const std::string& program, std::span<const char* const> argv,
             const Catalog& catalog) {
  const std::vector<std::string> words(argv.begin(), argv.end());
  if (words.size() < 2) {
    std::cerr << overview(program);
    return detail::exit_refused;
  }
  const bool wants_help = words[1] == "help" || words[1] == "--help" || words[1] == "-h";
  if (words[1] == "--version" || (wants_help && words.size() == 2)) {
    std::cout << (wants_help ? overview(program)
                             : fmt::format("lockstep {}\n", detail::lockstep_version()));
    return detail::exit_ok;
  }
  const std::vector<detail::Command> commands = detail::all_commands();
  const detail::Command& command =
      detail::find_named(commands, words[wants_help ? 2 : 1], "command");
  const detail::Arguments arguments(command, program, words, wants_help);
  if (arguments.has("help")) {
    std::cout << help(command, program);
    return detail::exit_ok;
  }
  if (const auto crash = detail::CrashGuard::inherited()) {
    return command.can_do_without_reruns ? command.execute(arguments, catalog)
                                         : detail::explain_crash(*crash, arguments, catalog);
  }
  const detail::CrashGuard guard(argv);
  return command.execute(arguments, catalog);
}

}  // namespace

int main(int argc, const char* const* argv, Catalog catalog) {
  detail::LastingState::note_start(__builtin_frame_address(0), static_cast<const void*>(argv));
  const std::string program = argc > 0 ? std::filesystem::path(argv[0]).filename() : "lockstep";
  const auto complain = [&](int code) {
    std::cerr << fmt::format("{}: {}\n", program, detail::current_cause());
    return code;
  };
  detail::note_closed_pipes();
  try {
    const int code =
        dispatch(program, {argv, argv + argc}, detail::with_builtin_watchers(std::move(catalog)));
    if (std::cout.flush()) return code;
    if (code < detail::exit_failed) throw std::runtime_error("cannot write the output");
    std::cerr << program << ": cannot write the output\n";
    return code;
  } catch (const InputError&) {
    return complain(detail::exit_refused);
  } catch (const detail::schema::Refusal&) {
    return complain(detail::exit_refused);
  } catch (...) {
    return complain(detail::pipe_has_closed() ? detail::exit_signalled + SIGPIPE
                                              : detail::exit_failed);
  }
}

}  // namespace lockstep
