#include <fmt/core.h>

#include <lockstep/api/named_activator.hpp>
#include <lockstep/api/self.hpp>

namespace lockstep {
namespace {

// Agent 0. As an agent, it has a random stream and can be the standard scheduler.
struct Outside : Scheduler {
  static constexpr auto type_name = "outside world";
};

}  // namespace

Simulation::Simulation(std::uint64_t seed, detail::InstructionSet widest)
    : engine_(*this, seed, std::min(widest, detail::widest_instruction_set())) {
  launch(Outside{});
  engine_.world.journal.gate.guard(random());
}

Self Simulation::from_outside() {
  return Self(engine().world.running(outside, detail::outside_slot));
}

Activator& Simulation::activate(std::string method, Role role, Schedule schedule) {
  return scheduler().add(NamedActivator(std::move(method), role, schedule));
}

Receipt Simulation::request(detail::Ticks at, Address to, Request request) {
  const Tick earliest = engine().next_to_begin();
  if (at < earliest || at == never) {
    throw std::invalid_argument(
        fmt::format("a request cannot arrive in cycle {}; the next is {}", Tick{at}, earliest));
  }
  if (!alive(to)) return {Outcome::dead_address};
  return {Outcome::ok, engine_.world.post.send(outside, to, std::move(request), at), to};
}

void Simulation::use_realtime_clock(Seconds tick_length) {
  if (started() || tick_length.count() <= 0) {
    throw std::invalid_argument(
        "the real-time clock needs a tick length above 0, before the run starts");
  }
  engine().world.journal.realtime = true;
  pace(tick_length);
}

Tick Simulation::run(Tick limit) {
  while (step(limit)) {
  }
  return now();
}

void Simulation::for_each_pending(const detail::MessageVisitor& visit) const {
  world().parts.ask_all(&detail::Part::for_each_pending, visit);
}

detail::Digest Simulation::digest() const {
  world().journal.gate.require_one_thread();
  return digester_.digest(world());
}

detail::StateHash Simulation::state_hash() const { return digester_.state(world()); }

}  // namespace lockstep
