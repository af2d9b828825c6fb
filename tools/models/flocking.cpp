// Reynolds's boids: each bird steers towards its neighbours, away from the nearest, and their way.
#include <lockstep/spaces.hpp>

namespace lockstep::models {
namespace {

struct Params {
  int birds = 200;
  double size = 100, vision = 5;
  static constexpr auto params =
      lockstep::params(param<&Params::birds>("How many").range(0, 100'000'000),
                       param<&Params::size>("The side of the torus").range(1, 1e9),
                       param<&Params::vision>("How far a bird sees").range(0));
};

struct Bird {
  double vx = 0, vy = 0;
  static constexpr auto fields = lockstep::fields<&Bird::vx, &Bird::vy>();

  void fly(Self& self, Plane& sky, double vision) {
    Vec2 cohere, separate, match;
    int seen = 0;
    sky.for_each_neighbour<Bird>(self, vision, [&](const Bird& other, Plane::Neighbour at) {
      cohere += at.offset;
      if (at.squared_distance < 1) separate += at.offset;
      match += {other.vx, other.vy};
      ++seen;
    });
    const Vec2 steering =
        ((0.03 * cohere) - (0.015 * separate) + (0.05 * match)) / std::max(seen, 1);
    const Vec2 velocity = (Vec2{vx, vy} + steering).normalised();
    *this = {velocity.x, velocity.y};
    sky.move_by(self, velocity);
  }
};

void set_up(Simulation& sim, const Params& params) {
  auto& sky = sim.add<Plane>("sky", {params.size, params.size, true});
  Random& random = sim.random();
  const auto hatch = [&] { return Bird{random.uniform(-1, 1), random.uniform(-1, 1)}; };
  const Role birds = sky.fill(sim, params.birds, hatch, sim.role<Bird>("flock"));
  sim.activate<&Bird::fly>(birds, {.shuffled = true}, sky, params.vision);
}

}  // namespace

Model flocking() {
  return {"flocking", "Birds flock on a torus", set_up, 100, {"samples", "stats:fields=vx,vy"}};
}

}  // namespace lockstep::models
