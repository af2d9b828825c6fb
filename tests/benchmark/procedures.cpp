// Procedures and signals.
#include <fmt/core.h>

#include <lockstep/kernel.hpp>
#include <models.hpp>

#include "commands.hpp"
#include "workload.hpp"

namespace {

using enum Workload::Goal;
using lockstep::Procedure;
using lockstep::Self;
using lockstep::Subject;

double relay_through_api(const std::string& mode) {
  lockstep::Simulation sim;
  const lockstep::detail::Json params{{"mode", mode}, {"rounds", 500}};
  lockstep::models::relay().set_up.configure({params, ""}).apply(sim);
  return 5 / seconds_for([&] { sim.run(); });
}

double bytes_a_procedure(const std::string& mode) {
  const auto peak = [&](const char* processes) {
    return peak_memory(fmt::format("relay -p mode={} -p processes={}", mode, processes))();
  };
  return (peak("1010000 -p rounds=3") - peak("10000")) * (1 << 20) / 1e6;
}

Procedure<> bystander(Self self, Subject<> subject, lockstep::Address to) {
  co_await self.wait(subject, {.to = to});
}

Procedure<> echo(Self self, Subject<> subject, int times) {
  for (int i = 0; i < times; ++i) {
    self.signal(subject);
    co_await self.wait(subject);
  }
}

// Half of the bystanders wait for one other subject, and half each for a receiver of their own.
double signals_among(int bystanders) {
  constexpr int signals = 2'000'000;
  lockstep::Simulation sim;
  Self self = sim.from_outside();
  const Subject<> ping = sim.subject("ping");
  const Subject<> other = sim.subject("other");
  for (int i = 0; i < bystanders; ++i)
    self.spawn(i % 2 == 0 ? bystander(self, other, lockstep::anyone) : bystander(self, ping, {i}));
  sim.run();
  self.spawn(echo(self, ping, signals));
  return signals / 1e6 / seconds_for([&] { sim.run(); });
}

}  // namespace

std::vector<Workload> procedure_workloads() {
  const char* const unit = "M wake-ups/s";
  std::vector<Workload> all;
  for (const std::string mode : {"ring", "timed", "shared"}) {
    const std::string name = "relay/" + mode;
    const std::string peer = name + " SystemC";
    all.push_back(
        {name + " api", unit, [=] { return relay_through_api(mode); }, peer, at_least, 3});
    all.push_back({name + " cli", unit,
                   rate(5, "relay -p rounds=500 -p mode=" + mode, "step_seconds"), peer, at_least,
                   3});
    all.push_back({name + " 1 M", unit,
                   rate(5, "relay -p processes=1e6 -p rounds=5 -p mode=" + mode, "step_seconds")});
    all.push_back({name + " memory", "bytes each", [=] { return bytes_a_procedure(mode); }, "",
                   at_most, 400});
  }
  const std::string bank = "bank -p customers=1e6";
  all.insert(all.end(),
             {{"signals/10 waiters", "M signals/s", [] { return signals_among(10); }},
              {"signals/1 M waiters", "M signals/s", [] { return signals_among(1'000'000); },
               "signals/10 waiters"},
              {"signals/recorded", "M signals/s", rate(1, "relay --watch messages", "seconds")},
              {"bank/no digests", "M customers/s",
               rate(1, bank + " --no-watch --fingerprint-every 0", "step_seconds")},
              {"bank/default digests", "M customers/s",
               rate(1, bank + " --no-watch", "step_seconds"), "bank/no digests", at_least, 0.91},
              {"bank/recorded", "M customers/s", rate(0.2, "bank -p customers=2e5", "seconds")}});
  return all;
}
