// An M/M/c queue, whose mean wait the Erlang C formula gives.
#include <cmath>
#include <lockstep/kernel.hpp>

namespace lockstep::models {
namespace {

constexpr double ticks_a_minute = 1e6;

struct Params {
  int customers = 10'000;
  int tellers = 3;
  double arrival_rate = 2.4;
  double service_rate = 1;
  static constexpr auto params = lockstep::params(
      param<&Params::customers>("How many come").range(1, 100'000'000),
      param<&Params::tellers>("How many can be served at once").range(1),
      param<&Params::arrival_rate>("Customers a minute").range(1e-3, 1e3),
      param<&Params::service_rate>("Customers a minute, for one teller").range(1e-3, 1e3));
};

Tick draw_ticks(const Self& self, double rate) {
  return std::llround(self.random.exponential(rate) * ticks_a_minute);
}

struct Bank {
  Params params;
  Resource tellers{"teller", params.tellers};
  int inside = 0;
  int served = 0;
  double minutes_waited = 0;
  static constexpr auto fields =
      lockstep::fields<&Bank::inside, &Bank::served, &Bank::minutes_waited>();

  void activate(Self& self) { self.spawn(door(self)); }

  Procedure<> door(Self self) {
    for (int i = 0; i < params.customers; ++i) {
      const Tick gap = draw_ticks(self, params.arrival_rate);
      co_await self.sleep(gap);
      self.spawn(customer(self));
    }
  }

  Procedure<> customer(Self self) {
    ++inside;
    const Tick arrived = self.now();
    const auto teller = co_await tellers.acquire();
    minutes_waited += static_cast<double>(self.now() - arrived) / ticks_a_minute;
    const Tick service = draw_ticks(self, params.service_rate);
    co_await self.sleep(service);
    --inside;
    if (++served == params.customers) self.sim.report("mean_wait", minutes_waited / served);
  }
};

void set_up(Simulation& sim, const Params& params) {
  sim.launch(Bank{params}, sim.role("bank", "branch"));
}

}  // namespace

Model bank() {
  return {.name = "bank",
          .summary = "Customers queue for tellers; a minute is a million ticks",
          .set_up = set_up,
          .watchers = {"procedures"}};
}

}  // namespace lockstep::models
