// Bees swarm around wandering queens, who announce their births and deaths. The followers run in
// parallel.
#include <lockstep/spaces.hpp>

namespace lockstep::models {
namespace {

struct Params {
  int bees = 1000, queens = 3;
  double lifespan = 500;
  static constexpr auto params = lockstep::params(
      param<&Params::bees>("How many followers").range(0, 100'000'000),
      param<&Params::queens>("How many queens there are at any time").range(0, 1000),
      param<&Params::lifespan>("A queen's mean life, in ticks").range(1));
};

struct News {
  bool born = false;
  static constexpr auto fields = lockstep::fields<&News::born>();
};

struct Flier {
  double x = 0, y = 0, vx = 0, vy = 0;
  static constexpr auto fields = lockstep::fields<&Flier::x, &Flier::y, &Flier::vx, &Flier::vy>();

  void steer(Vec2 pull, double top_speed, Random& random) {
    Vec2 velocity = Vec2{vx, vy} + pull + Vec2{random.uniform(-1, 1), random.uniform(-1, 1)};
    velocity *= top_speed / std::max(velocity.length(), top_speed);
    *this = {x + velocity.x, y + velocity.y, velocity.x, velocity.y};
  }
};

struct Queen : Flier {
  Role followers;

  void activate(Self& self) const { self.broadcast(followers, News{true}); }
  void end(Self& self) const { self.broadcast(followers, News{false}); }

  void wander(Self& self, Role queens, double lifespan) {
    steer(Vec2{x, y} * -0.001, 2, self.random);
    if (!self.random.bernoulli(1 / lifespan)) return;
    self.die();
    self.sim.launch(Queen{{}, followers}, queens);
  }
};

struct Follower : Flier {
  Address queen;
  static constexpr auto fields =
      std::tuple_cat(Flier::fields, lockstep::fields<&Follower::queen>());

  void follow(ParallelSelf& self, Role queens) {
    while (const auto news = self.receive<News>()) {
      if (!news->payload.born) {
        if (news->sender == queen) queen = outside;
      } else if (self.random.bernoulli(1.0 / static_cast<double>(queens.size()))) {
        queen = news->sender;
      }
    }
    if (queen == outside && queens.exists())
      queen = queens.player(self.random.below(queens.size()));
    const Queen* leader = self.peek<Queen>(queen);
    steer(leader != nullptr ? Vec2{leader->x - x, leader->y - y}.normalised() : Vec2{}, 4,
          self.random);
  }
};

void set_up(Simulation& sim, const Params& params) {
  const Role followers = sim.role("hive", "follower");
  const Role queens = sim.role("hive", "queen");
  sim.launch(params.queens, Queen{{}, followers}, queens);
  sim.launch<Follower>(params.bees, followers);
  sim.activate<&Queen::wander>(queens, {}, queens, params.lifespan);
  sim.activate_parallel<&Follower::follow>(followers, queens);
}

}  // namespace

Model bees() {
  return {.name = "bees",
          .summary = "Bees follow wandering queens, in parallel",
          .set_up = set_up,
          .ticks = 200,
          .watchers = {"samples:role=queen", "samples:role=follower,subset=200",
                       "stats:role=follower,fields=x,y,every=10", "population"}};
}

}  // namespace lockstep::models
