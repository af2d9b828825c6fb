#include <fmt/core.h>

#include <lockstep/agents/describe.hpp>
#include <lockstep/procedures/runtime.hpp>
#include <lockstep/simulation.hpp>
#include <lockstep/watching/probe.hpp>

namespace lockstep {
namespace {

// Agent 0. As an agent, it has a random stream and can hold the standard scheduler.
struct Outside {
  static constexpr auto type_name = "outside world";
};

}  // namespace

Simulation::Simulation(std::uint64_t seed, InstructionSet widest)
    : seed_(seed), instruction_set_(std::min(widest, widest_instruction_set())), population_(seed) {
  launch(Outside{});
  seats_.push_back({&scheduler_, outside, outside_slot});
}

// Frames unwind while all that they may use still exists, but what watchers write to may not.
Simulation::~Simulation() {
  actor_trace_.listener = nullptr;
  journal_.population_listeners.clear();
  journal_.message_listeners.clear();
  journal_.procedure_listeners.clear();
  if (runtime_) runtime_->cancel_all();
}

Runtime& Simulation::make_runtime() {
  runtime_ = std::make_unique<Runtime>(*this, post_, journal_);
  return *runtime_;
}

void Simulation::use_realtime_clock(Pacer::Seconds tick_length) {
  if (stage_ != Stage::set_up || tick_length.count() <= 0) {
    throw std::invalid_argument(
        "the real-time clock needs a tick length above 0, before the run starts");
  }
  journal_.realtime = true;
  pace(tick_length);
}

void Simulation::allow_wakeups(std::int64_t most) {
  runtime().most_wakeups = std::max<std::int64_t>(most, 0);
}

SignalPort Simulation::signal_port() { return runtime().signals.open_port(); }

void Simulation::for_each_pending(const std::function<void(const MessageView&)>& visit) const {
  post_.for_each_pending(visit);
  if (runtime_) runtime_->signals.for_each_pending(visit);
}

Activator& Simulation::activate(std::string method, Role role, Schedule schedule) {
  return scheduler_.add(NamedActivator(std::move(method), role, schedule));
}

Activator& Simulation::activate(std::function<void(Simulation&)> function, Schedule schedule) {
  if (schedule.observing) throw std::logic_error("only watchers observe; see sim.after_tick()");
  return scheduler_.add(FunctionActivator(std::move(function), schedule));
}

void Simulation::after_tick(std::function<void(Simulation&)> function) {
  after_tick_.push_back(std::move(function));
}

void Simulation::refuse_in_parallel_pass() {
  throw std::logic_error("in a parallel pass, the simulation can only be used in self.later()");
}

void Simulation::refuse_if_changing(const AgentType& type) const {
  if (std::ranges::count(changed_in_place_, &type) == 0) return;
  throw std::logic_error(fmt::format(
      "this parallel pass changes each {0} in place, so they cannot look at each other; "
      "let the method be const, and return the next {0}",
      type.name));
}

void Simulation::add_metric(Metric metric) {
  require_sole_access();
  journal_.metrics.add(metric.tick, hash_text(metric.name), metric.value.index(),
                       std::visit([](auto value) { return word_of(value); }, metric.value));
  metrics_.push_back(std::move(metric));
}

void Simulation::expect_field(std::string_view name, bool numeric) const {
  if (stage_ == Stage::set_up) {
    expected_fields_.emplace_back(name, numeric);
  } else {
    require_field(*this, name, numeric);
  }
}

void Simulation::check_fields() const {
  for (const auto& [name, numeric] : expected_fields_) require_field(*this, name, numeric);
}

// Takes the simulation from one whole tick to the next, or fails it.
void Simulation::advance(auto work) {
  if (stage_ == Stage::in_tick) throw std::logic_error("a tick cannot run inside another");
  const Tick from = now();
  const MessageId last_message = post_.last_id();
  stage_ = Stage::in_tick;
  try {
    work();
    stage_ = Stage::between_ticks;
  } catch (...) {
    stage_ = Stage::between_ticks;
    post_.recall_after(last_message);
    if (runtime_) runtime_->signals.recall_after(last_message);
    const std::string error =
        fmt::format("tick {}: {}", std::exchange(journal_.now, from), current_cause());
    if (!std::exchange(failed_, true)) error_ = error;
    throw RunError(error, is_watchers_fault());
  }
}

void Simulation::start() {
  if (stage_ != Stage::set_up) return;
  check_fields();
  advance([&] {
    conclude_tick();
    observe(false);
  });
}

bool Simulation::step(Tick limit) {
  start();
  if (stage_ == Stage::finished || failed_ || halted_) return false;
  const Tick due = next_due();
  error_.clear();
  if (due == never) check_for_deadlock();
  if (due == never || now() >= limit) return false;
  const Tick target = due == now() ? now() + 1 : std::min({due, limit, next_intervention()});
  if (!pacer_.admit(target - now())) return false;
  advance([&] {
    settled_metrics_.clear();
    if (due == now()) {
      post_.deliver();
      act();
      if (runtime_) runtime_->run_tick();
      journal_.now = target;
      conclude_tick();
    } else {
      journal_.now = target;
      apply_interventions();
    }
    observe(false);
  });
  return true;
}

Tick Simulation::run(Tick limit) {
  while (step(limit)) {
  }
  return now();
}

void Simulation::finish() {
  start();
  if (stage_ == Stage::finished) return;
  advance([&] {
    if (runtime_ && !failed_) runtime_->check_failures(true);
    if (!failed_) observe(true);
    for (std::size_t i = 0, count = watchers_.size(); i < count; ++i) {
      const auto [address, slot] = watchers_[i];
      call_hook(population_.chunk(slot).type.end, address, slot);
    }
  });
  stage_ = Stage::finished;
}

Tick Simulation::next_due() const {
  Tick due = std::min(post_.next_due(), runtime_ ? runtime_->next_due() : never);
  for (const Seat& seat : seats_) {
    Chunk& chunk = population_.chunk(seat.slot);
    if (chunk.life(seat.slot) == Life::dead) continue;
    due = std::min(due, chunk.type.live != nullptr ? now() : seat.scheduler->next_turn(now()));
  }
  return due;
}

void Simulation::act() {
  // By index: a scheduler may launch another, which then waits for the next tick.
  for (std::size_t i = 0, count = seats_.size(); i < count; ++i) {
    const Seat seat = seats_[i];
    Self self = self_of(seat.agent, seat.slot);
    if (!self.alive()) continue;
    const AgentType& type = population_.chunk(seat.slot).type;
    if (type.live != nullptr) {
      call_hook(type.live, seat.agent, seat.slot);
    } else {
      seat.scheduler->execute_due(self);
    }
  }
}

void Simulation::conclude_tick() {
  apply_interventions();
  // A function may add another, so they run from a list of their own.
  auto functions = std::exchange(after_tick_, {});
  for (const auto& function : functions) function(*this);
  std::ranges::move(after_tick_, std::back_inserter(functions));
  after_tick_ = std::move(functions);

  if (seats_.size() > 1)
    std::erase_if(seats_, [&](const Seat& seat) { return !alive(seat.agent); });
  population_.reap();
  std::swap(metrics_, settled_metrics_);
}

void Simulation::observe(bool closing) {
  for (const Seat& seat : seats_) {
    Self self = self_of(seat.agent, seat.slot);
    if (self.alive()) seat.scheduler->observe(self, closing);
  }
  if (closing) return;
  for (TickListener* listener : journal_.tick_listeners) listener->on_tick_done();
}

}  // namespace lockstep
