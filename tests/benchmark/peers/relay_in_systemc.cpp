// The relay model on SystemC's threads. Prints millions of wake-ups a second.
// Usage: relay_in_systemc ring|timed|shared PROCESSES ROUNDS
#include <chrono>
#include <deque>
#include <iostream>
#include <string>
#include <systemc>

namespace {

using sc_core::sc_event;
using sc_core::sc_time;

// Waits by static sensitivity, which is SystemC's fastest way.
struct Runner : sc_core::sc_module {
  SC_HAS_PROCESS(Runner);

  Runner(const sc_core::sc_module_name& name, sc_event* awaited, sc_event* next, long& wakeups)
      : sc_module(name), awaited(awaited), next(next), wakeups(wakeups) {
    SC_THREAD(run);
    if (awaited != nullptr) sensitive << *awaited;
  }

  void run() {
    for (const sc_time tick(1, sc_core::SC_NS);; ++wakeups) {
      awaited != nullptr ? wait() : wait(tick);
      if (next != nullptr) next->notify();
    }
  }

  sc_event* awaited;
  sc_event* next;
  long& wakeups;
};

}  // namespace

int sc_main(int argc, char** argv) {
  if (argc != 4) return 2;
  const std::string mode = argv[1];
  const int processes = std::stoi(argv[2]);
  const int rounds = std::stoi(argv[3]);

  long wakeups = 0;
  long starts = 0;
  std::deque<sc_event> batons(processes + 1);
  std::deque<Runner> runners;
  for (int i = 0; i < processes; ++i) {
    sc_event* const awaited = mode == "timed" ? nullptr : &batons[mode == "ring" ? i : 0];
    runners.emplace_back(sc_core::sc_gen_unique_name("runner"), awaited,
                         mode == "ring" ? &batons[i + 1] : nullptr, wakeups);
  }
  runners.emplace_back("starter", nullptr, &batons.front(), starts);
  sc_core::sc_start(10, sc_core::SC_NS);

  wakeups = 0;
  const auto start = std::chrono::steady_clock::now();
  sc_core::sc_start(rounds, sc_core::SC_NS);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::cout << static_cast<double>(wakeups) / seconds.count() / 1e6 << '\n';
  return wakeups == long{processes} * rounds ? 0 : 1;
}
