// Push gossip. Informing all n peers takes about log2(n) + ln(n) rounds.
#include <lockstep/kernel.hpp>

namespace lockstep::models {
namespace {

struct Rumour {
  bool informed = false;
  static constexpr auto fields = lockstep::fields<&Rumour::informed>();
};

struct Peer {
  bool informed = false;
  static constexpr auto fields = lockstep::fields<&Peer::informed>();

  void gossip(Self& self, Role peers) {
    while (const auto rumour = self.receive<Rumour>()) informed |= rumour->payload.informed;
    self.send(peers, Rumour{informed});
  }
};

struct Params {
  int agents = 100;
  static constexpr auto params =
      lockstep::params(param<&Params::agents>("How many peers").range(1, 100'000'000));
};

void set_up(Simulation& sim, const Params& params) {
  const Role peers = sim.role("gossip", "peer");
  sim.launch(Peer{.informed = true}, peers);
  sim.launch<Peer>(params.agents - 1, peers);
  sim.activate<Peer>(peers, [peers](Peer& peer, Self& self) { peer.gossip(self, peers); });
}

}  // namespace

Model gossip() {
  return {.name = "gossip",
          .summary = "A rumour spreads as each peer tells one other what it knows",
          .set_up = set_up,
          .ticks = 30,
          .watchers = {"stats", "messages", "population"},
          .fingerprint_every = 1};
}

}  // namespace lockstep::models
