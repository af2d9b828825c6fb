// Many procedures that do nothing but wake each other, one round a tick.
#include <lockstep/kernel.hpp>

namespace lockstep::models {
namespace {

enum class Mode : std::uint8_t { ring, timed, shared };
constexpr auto enum_names(Mode /*tag*/) { return std::array{"ring", "timed", "shared"}; }

struct Params {
  int processes = 10'000;
  int rounds = 100;
  Mode mode = Mode::ring;
  static constexpr auto params = lockstep::params(
      param<&Params::processes>("How many procedures").range(1, 50'000'000),
      param<&Params::rounds>("How often each wakes").range(1),
      param<&Params::mode>("Each signals the next, each sleeps, or all share one signal"));
};

struct Relay {
  Params params;
  Subject<> baton;
  std::int64_t wakeups = 0;
  static constexpr auto fields = lockstep::fields<&Relay::wakeups>();

  void activate(Self& self) {
    for (int place = 1; place <= params.processes; ++place) {
      self.spawn(params.mode == Mode::ring    ? ring(self, place)
                 : params.mode == Mode::timed ? timed(self)
                                              : shared(self));
    }
    if (params.mode != Mode::timed) self.spawn(starter(self));
  }

  // A signal's receivers are only data to match on: here, places in the ring.
  Procedure<> ring(Self self, int place) {
    auto turn = self.wait(baton, {.to = {place}});
    for (int round = 0; round < params.rounds; ++round) {
      co_await turn;
      count(self);
      if (place < params.processes) self.signal(baton, {}, Address{place + 1});
    }
  }

  Procedure<> timed(Self self) {
    for (int round = 0; round < params.rounds; ++round) {
      co_await self.sleep(1);
      count(self);
    }
  }

  Procedure<> shared(Self self) {
    for (int round = 0; round < params.rounds; ++round) {
      co_await self.wait(baton);
      count(self);
    }
  }

  Procedure<> starter(Self self) const {
    for (int round = 0; round < params.rounds; ++round) {
      if (round > 0) co_await self.sleep(1);
      self.signal(baton, {}, params.mode == Mode::ring ? Address{1} : Receivers());
    }
  }

  void count(const Self& self) {
    if (++wakeups == std::int64_t{params.processes} * params.rounds)
      self.sim.report("wakeups", wakeups);
  }
};

void set_up(Simulation& sim, const Params& params) {
  sim.launch(Relay{params, sim.subject("baton")}, sim.role("relay", "team"));
}

}  // namespace

Model relay() {
  return {.name = "relay",
          .summary = "Procedures that wake each other, one round a tick",
          .set_up = set_up};
}

}  // namespace lockstep::models
