#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <iomanip>
#include <iostream>
#include <lockstep/common/output.hpp>
#include <lockstep/experiments/definition/spelling.hpp>
#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/front_ends/prompt/inspection.hpp>
#include <lockstep/front_ends/prompt/prompt.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

namespace lockstep::detail {
namespace {

// The words of one line. A word with spaces goes in double quotes.
class Words {
 public:
  explicit Words(const std::string& line) : stream_(line) {}

  std::string next() {
    std::string word;
    stream_ >> std::quoted(word);
    return word;
  }

  std::string required(std::string_view what) {
    std::string word = next();
    if (word.empty()) throw InputError(fmt::format("{} is missing", what));
    return word;
  }

  std::int64_t number(std::string_view what, std::int64_t otherwise) {
    const std::string word = next();
    if (word.empty()) return otherwise;
    const Json value = value_from_text(word, "integer");
    return Input(value, std::string(what)).integer(0, never);
  }

  std::string rest() {
    std::string text;
    std::getline(stream_ >> std::ws, text);
    return text;
  }

  void expect_end() {
    if (const std::string word = next(); !word.empty())
      throw InputError(fmt::format("unexpected '{}'", word));
  }

 private:
  std::istringstream stream_;
};

class Prompt {
 public:
  Prompt(RunController& run, std::ostream& out) : run_(run), sim_(run.sim()), out_(out) {}

  void read_commands() {
    const bool terminal = isatty(STDIN_FILENO) != 0;
    run_.execute(CommitTicks{});
    if (!run_.is_recording()) return;
    out_ << "Paused at tick 0. `help` lists the commands.\n";
    for (std::string line; !quit_ && Interruption::signal() == 0;) {
      out_.flush();
      if (terminal) std::cerr << "tick " << sim_.now() << "> ";
      if (!std::getline(std::cin, line)) break;
      if (const std::optional<Tick> until = interpret(line)) advance(*until);
      if (!run_.is_recording()) return;
    }
    if (terminal && !quit_) std::cerr << '\n';
    if (!run_.unsent_inputs().empty()) std::cerr << "Requests since the last step were not sent.\n";
    Interruption::signal() != 0 ? run_.execute(EndRun{Status::interrupted})
                                : run_.execute(EndHere{});
  }

 private:
  // A command returns the tick to run to, if it is one that runs.
  using Until = std::optional<Tick>;

  struct Verb {
    std::string name;
    std::string operands;
    std::string meaning;
    Until (Prompt::*handler)(Words&);
  };

  static std::vector<Verb> verbs() {
    return {{"step", "[N]", "Run one tick, or N", &Prompt::step},
            {"run", "[TICK]", "Run until the model halts, or to this tick; Ctrl-C pauses",
             &Prompt::run},
            {"agents", "[ID]", "List the agents, from this id on, with their states and trays",
             &Prompt::agents},
            {"inspect", "AGENT", "Show an agent's fields, roles and messages; give its id or name",
             &Prompt::inspect},
            {"procedures", "", "List what procedures wait for", &Prompt::procedures},
            {"send", "AGENT SKILL [JSON]", "Send a request, which arrives in the coming cycle",
             &Prompt::send},
            {"help", "", "List the commands", &Prompt::help},
            {"quit", "", "End the run here", &Prompt::quit}};
  }

  // A mistake in a command is reported and forgotten, unlike an error in the run.
  Until interpret(const std::string& line) {
    try {
      Words words(line);
      const std::string name = words.next();
      if (name.empty() || name.starts_with('#')) return {};
      const std::vector<Verb> all = verbs();
      return (this->*find_named(all, name, "command").handler)(words);
    } catch (const InputError& error) {
      std::cerr << error.what() << '\n';
      return {};
    }
  }

  void advance(Tick until) {
    run_.execute(RunTo{until});
    if (Interruption::signal() == SIGINT) Interruption::clear();
    if (run_.is_recording()) run_.execute(CommitTicks{});
    if (!run_.is_recording()) return;
    const bool at_limit = sim_.now() >= run_.experiment().ticks;
    out_ << fmt::format("{} at tick {}",
                        sim_.halted() ? "Halted"
                        : at_limit    ? "At the limit,"
                                      : "Paused",
                        sim_.now());
    if (sim_.part<TaskScheduler>() != nullptr)
      out_ << "; pending tasks: " << sim_.part<TaskScheduler>()->pending();
    out_ << ".\n";
  }

  Until step(Words& words) {
    const Tick ticks = words.number("N", 1);
    words.expect_end();
    return sim_.now() + std::min(ticks, never - sim_.now());
  }

  Until run(Words& words) {
    const Tick until = words.number("TICK", never);
    words.expect_end();
    if (until < sim_.now()) throw InputError(fmt::format("the run is past tick {}", until));
    return until;
  }

  Until agents(Words& words) {
    const Address first{words.number("ID", 1)};
    words.expect_end();
    out_ << list_agents(sim_, first);
    return {};
  }

  Until inspect(Words& words) {
    const Address agent = find_agent(sim_, words.required("AGENT"));
    words.expect_end();
    out_ << describe_agent(sim_, agent);
    return {};
  }

  Until procedures(Words& words) {
    words.expect_end();
    const std::string list = list_procedures(sim_, 100);
    out_ << (list.empty() ? "No procedure is waiting.\n" : list);
    return {};
  }

  Until send(Words& words) {
    if (sim_.stopped() || sim_.now() >= run_.experiment().ticks)
      throw InputError("the run cannot go on");
    const std::string receiver = words.required("AGENT");
    UserInput input{sim_.now(), find_agent(sim_, receiver), words.required("SKILL"), words.rest()};
    if (input.arguments.empty()) input.arguments = "null";
    input.arguments = parse_json(input.arguments).dump();
    const Request request = request_for(input, sim_);
    // A request for a skill that the agent lacks would fail the run. It is probably a typing
    // mistake.
    const TaskAgent* const agent = sim_.part<TaskScheduler>()->agent(input.to);
    if (agent != nullptr && !agent->knows(*request.skill)) {
      throw InputError(fmt::format("{} lacks the skill '{}'", receiver, input.skill));
    }
    run_.execute(AddInput{std::move(input)});
    out_ << fmt::format("The request arrives in cycle {}.\n", sim_.now());
    return {};
  }

  Until help(Words& /*words*/) {
    Lines lines;
    for (const Verb& verb : verbs())
      lines.push_back({verb.name + ' ' + verb.operands, verb.meaning});
    out_ << aligned(lines, "  ");
    return {};
  }

  Until quit(Words& words) {
    words.expect_end();
    quit_ = true;
    return {};
  }

  RunController& run_;
  const Simulation& sim_;
  std::ostream& out_;
  bool quit_ = false;
};

}  // namespace

void run_prompt(RunController& run, std::ostream& out) {
  if (run.is_recording()) run.attempt([&] { Prompt(run, out).read_commands(); });
}

}  // namespace lockstep::detail
