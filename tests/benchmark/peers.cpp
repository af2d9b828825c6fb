// The peers that packages provide. One that is not installed is left out.
#include <fmt/core.h>

#include <cstdlib>

#include "commands.hpp"
#include "workload.hpp"

namespace {

using Words = std::vector<std::string>;

constexpr const char* folder = SOURCE_FOLDER "/tests/benchmark/peers";

Words python(Words words) {
  const char* chosen = std::getenv("PYTHON");
  words.insert(words.begin(), {"env", chosen != nullptr ? chosen : "python3", "-B"});
  return words;
}

bool python_has(const std::string& module) {
  const bool found = support::Process(python({"-c", "import " + module}), folder).wait().code == 0;
  if (!found) fmt::print(stderr, "{} is left out: set PYTHON to one that has it.\n", module);
  return found;
}

std::function<double()> printed_by(const Words& words) {
  return [=] { return std::stod(output_of(words, folder)); };
}

}  // namespace

std::vector<Workload> peers() {
  std::vector<Workload> all;
  if (python_has("mesa")) {
    for (const auto& [job, unit] :
         {std::pair{"step", "M steps/s"}, {"record", "M values/s"}, {"sweep", "runs/s"}}) {
      all.push_back(
          {fmt::format("{}/Mesa", job), unit, printed_by(python({"ants_in_mesa.py", job}))});
    }
  }
  const bool has_simpy = python_has("simpy");
  if (has_simpy) {
    all.push_back(
        {"tasks/SimPy", "M tasks/s", printed_by(python({"tasks_in_simpy.py", "1000", "50"}))});
    all.push_back({"tasks/SimPy 10 teams", "M tasks/s",
                   printed_by(python({"tasks_in_simpy.py", "10", "1000"}))});
  }
  for (const std::string mode : {"ring", "timed", "shared"}) {
    if (has_simpy) {
      all.push_back({"relay/" + mode + " SimPy", "M wake-ups/s",
                     printed_by(python({"relay_in_simpy.py", mode}))});
    }
#ifdef SYSTEMC_PROGRAM
    all.push_back({"relay/" + mode + " SystemC", "M wake-ups/s",
                   printed_by({SYSTEMC_PROGRAM, mode, "10000", "500"})});
#endif
  }
  return all;
}
