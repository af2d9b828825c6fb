// The simulation's part in task agents.
#include <fmt/core.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/tasks/workshop.hpp>

namespace lockstep {

Workshop& Simulation::workshop() {
  if (workshop_ == nullptr) {
    workshop_ = &scheduler_.add(Workshop(*this, post_, journal_));
    post_.add_doorbell(*workshop_);
  }
  return *workshop_;
}

const SkillRecord& Simulation::name_skill(std::string_view name, const ValueCodec& arguments,
                                          const ValueCodec& result) {
  return workshop().skill(name, arguments, result);
}

void Simulation::enlist(TaskAgent& agent, Newborn newborn) {
  workshop().enlist(agent, newborn.address, newborn.slot);
}

Receipt Simulation::request(Tick at, Address to, Request request) {
  const Tick earliest = stage_ == Stage::in_tick ? now() + 1 : now();
  if (at < earliest || at == never) {
    throw std::invalid_argument(
        fmt::format("a request cannot arrive in cycle {}; the next is {}", at, earliest));
  }
  if (!alive(to)) return {Outcome::dead_address};
  return {Outcome::ok, post_.send(outside, to, std::move(request), at), to};
}

void Simulation::check_for_deadlock() {
  if (workshop_ == nullptr || workshop_->pending() == 0) return;
  error_ = fmt::format("deadlock after cycle {}:\n{}", now() - 1, workshop_->describe_waits());
  throw Deadlock(error_);
}

}  // namespace lockstep
