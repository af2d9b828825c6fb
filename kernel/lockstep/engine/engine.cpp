#include <fmt/core.h>

#include <lockstep/engine/engine.hpp>

namespace lockstep::detail {
namespace {

class FunctionActivator : public Activator {
 public:
  FunctionActivator(std::function<void(Simulation&)> function, Simulation& sim, Schedule schedule)
      : Activator(schedule), function_(std::move(function)), sim_(sim) {}

  void execute(Self& /*scheduler*/) override { function_(sim_); }

 private:
  std::function<void(Simulation&)> function_;
  Simulation& sim_;
};

}  // namespace

// Parts shut down while all that they may use still exists, but what watchers write to may not.
Engine::~Engine() {
  world.actor_trace.listener = nullptr;
  world.journal.unsubscribe(anyone);
  world.parts.tell_all(&Part::shut_down);
}

void Engine::prepare_launch(std::int64_t count, const AgentType& type) {
  if (count < 0) {
    throw std::invalid_argument(fmt::format("cannot launch {} agents ({})", count, type.name));
  }
  if (count > Population::most_agents) {
    throw InputError(fmt::format("cannot launch {} agents ({}): the limit is {}", count, type.name,
                                 Population::most_agents));
  }
  world.population.declare(type);
}

void* Engine::get(Address agent, const AgentType& type) {
  const Slot slot = agent < outside ? no_slot : world.population.find(agent);
  if (slot == no_slot) throw std::logic_error(fmt::format("agent {} is not alive", agent.id));
  Chunk& chunk = world.population.chunk(slot);
  if (&chunk.type == &type) return chunk.agent(slot);
  throw std::logic_error(fmt::format("agent {} is not a {}", agent.id, type.name));
}

Activator& Engine::activate(std::function<void(Simulation&)> function, Schedule schedule) {
  if (schedule.observing) throw std::logic_error("only watchers observe; see sim.after_tick()");
  if (schedule.from == schedule.to && schedule.to >= 0 && schedule.to < first_open_turn_) {
    throw std::logic_error(fmt::format(
        "an event at tick {} would never happen, as the first tick that can still have one is {}",
        Tick{schedule.to}, first_open_turn_));
  }
  return scheduler().add(FunctionActivator(std::move(function), world.sim(), schedule));
}

// Takes the simulation from one whole tick to the next, or fails it.
void Engine::advance(auto work) {
  if (stage_ == Stage::in_tick) throw std::logic_error("a tick cannot run inside another");
  const Tick from = world.now();
  const MessageId last_message = world.post.last_id();
  stage_ = Stage::in_tick;
  try {
    world.transient_stack.during(work);
    stage_ = Stage::between_ticks;
  } catch (...) {
    stage_ = Stage::between_ticks;
    world.parts.tell_all(&Part::recall_after, last_message);
    const std::exception_ptr error = std::make_exception_ptr(RunError(
        fmt::format("tick {}: {}", std::exchange(world.journal.now, from), current_cause()),
        is_watchers_fault()));
    if (!std::exchange(failed_, true)) error_ = error;
    std::rethrow_exception(error);
  }
}

void Engine::start() {
  if (world.is_set_up) return;
  world.check_fields();
  world.is_set_up = true;
  advance([&] {
    conclude_tick();
    observe(false);
  });
}

bool Engine::step(Tick limit) {
  start();
  if (stage_ == Stage::finished || failed_ || halted_) return false;
  const Tick now = world.now();
  const Tick due = next_due();
  error_ = nullptr;
  if (due == never) check_for_deadlock();
  if (due == never || now >= limit) return false;
  const Tick target = due == now ? now + 1 : std::min({due, limit, interventions.next()});
  if (!pacer.admit(target - now)) return false;
  advance([&] {
    world.metrics.clear_settled();
    first_open_turn_ = target;
    if (due == now) {
      world.parts.begin_tick();
      act();
      world.parts.end_tick();
      world.journal.now = target;
      conclude_tick();
    } else {
      world.journal.now = target;
      interventions.apply_due();
    }
    observe(false);
  });
  return true;
}

void Engine::finish() {
  start();
  if (stage_ == Stage::finished) return;
  advance([&] {
    if (!failed_) {
      world.parts.tell_all(&Part::finish);
      observe(true);
    }
    world.end_watchers();
  });
  stage_ = Stage::finished;
}

Tick Engine::next_due() const {
  const Tick now = world.now();
  Tick due = never;
  for (const SchedulerAgent& one : schedulers_) {
    if (world.population.life_at(one.agent.slot) == Life::dead) continue;
    due = std::min(due, one.live != nullptr ? now : one.scheduler->next_turn(now));
  }
  return due == now ? now : std::min(due, world.parts.next_due());
}

std::vector<std::string> Engine::remarks() const {
  std::vector<std::string> all;
  world.parts.ask_all(&Part::remark, all);
  schedulers_.front().scheduler->remark(all);
  return all;
}

void Engine::check_for_deadlock() {
  world.parts.ask_all([&](const Part& part) {
    const std::string waits = part.deadlock();
    if (waits.empty()) return;
    error_ = std::make_exception_ptr(
        Deadlock(fmt::format("deadlock after cycle {}:\n{}", world.now() - 1, waits)));
    std::rethrow_exception(error_);
  });
}

void Engine::act() {
  // By index: a scheduler may launch another, which then waits for the next tick.
  for (std::size_t i = 0, count = schedulers_.size(); i < count; ++i) {
    const SchedulerAgent one = schedulers_[i];
    const auto [address, slot] = one.agent;
    if (world.population.life_at(slot) == Life::dead) continue;
    if (one.live != nullptr) {
      world.act_as(address, slot, [&](const RunningAgent& self) { one.live(one.object, self); });
    } else {
      one.act(*one.scheduler, world.running(address, slot));
    }
  }
}

void Engine::conclude_tick() {
  interventions.apply_due();
  // By index: a function may add another, which then waits for the next tick.
  for (std::size_t i = 0, count = after_tick_.size(); i < count; ++i)
    (*after_tick_[i])(world.sim());
  if (schedulers_.size() > 1) {
    std::erase_if(schedulers_,
                  [&](const SchedulerAgent& one) { return !world.alive(one.agent.address); });
  }
  world.population.reap();
  world.metrics.settle();
}

void Engine::observe(bool closing) {
  world.journal.gate.closed(Gate::Closure::for_watcher, [&] {
    for (const SchedulerAgent& one : schedulers_) {
      const auto [address, slot] = one.agent;
      if (one.scheduler->observing_.empty() || world.population.life_at(slot) == Life::dead)
        continue;
      one.observe(*one.scheduler, world.running(address, slot), closing);
    }
    if (closing) return;
    for (TickListener* listener : tick_listeners_) listener->on_tick_done();
  });
}

}  // namespace lockstep::detail
