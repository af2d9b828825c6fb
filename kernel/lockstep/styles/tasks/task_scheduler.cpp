#include <fmt/format.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/styles/tasks/task_scheduler.hpp>

namespace lockstep::detail {

class TaskScheduler::Cycle final : public Activator {
 public:
  explicit Cycle(TaskScheduler& owner) : Activator(Schedule{}), owner_(owner) {}

  void execute(Self& /*scheduler*/) override { owner_.run_cycle(); }
  [[nodiscard]] Tick next_turn(Tick /*now*/) const override { return owner_.next_cycle(); }

 private:
  TaskScheduler& owner_;
};

TaskScheduler::TaskScheduler(Engine& engine) : world_(engine.world) {
  engine.scheduler().add(Cycle(*this));
  world_.post.add_handler(*this);
}

const SkillRecord& TaskScheduler::skill(std::string_view name, const ValueCodec& arguments,
                                        const ValueCodec& result) {
  if (name.empty()) throw std::invalid_argument("a skill needs a name");
  auto known = skills_.find(name);
  if (known == skills_.end()) {
    known =
        skills_.emplace(name, SkillRecord{std::string(name), hash_text(name), &arguments, &result})
            .first;
  }
  if (known->second.arguments != &arguments || known->second.result != &result) {
    throw std::logic_error(fmt::format("the skill '{}' was named before with other types", name));
  }
  return known->second;
}

const SkillRecord& TaskScheduler::find_skill(std::string_view name) const {
  if (const auto known = skills_.find(name); known != skills_.end()) return known->second;
  std::vector<std::string> names;
  names.reserve(skills_.size());
  for (const auto& [other, record] : skills_) names.push_back(other);
  throw InputError(unknown_name("skill", name, names));
}

void TaskScheduler::enlist(TaskAgent& agent, World::Newborn newborn) {
  agent.task_scheduler_ = this;
  agent.address_ = newborn.address;
  agent.slot_ = newborn.slot;
  if (newborn.slot >= agents_.size()) agents_.resize(newborn.slot + Chunk::size);
  agents_[newborn.slot] = &agent;
}

void TaskScheduler::on_dying(Address /*address*/, Slot slot) {
  TaskAgent* const agent = at(slot);
  if (agent == nullptr) return;
  agents_[slot] = nullptr;
  if (agent->behaviour_ != nullptr) --pending_;
  // The answer was posted when the work began, but the work is not done.
  if (agent->state_ == TaskState::busy && !agent->answered_) answers_.withdraw(agent->answer_);
}

void TaskScheduler::wake(TaskAgent& agent) {
  if (!std::exchange(agent.ready_, true)) ready_.emplace_back(agent.address_, agent.slot_);
}

bool TaskScheduler::on_arrival(Slot receiver, const Channel& channel, Place place) {
  const Envelope& envelope = channel.envelope(place);
  TaskAgent* const agent = at(receiver);
  if (&channel == &answers_) {
    TaskAgent* const sender = find(envelope.sender);
    if (sender != nullptr && sender->state_ == TaskState::busy &&
        sender->request_.id == envelope.reply_to) {
      sender->answered_ = true;
      wake(*sender);
    }
    if (timed_out_.erase(envelope.reply_to)) return false;
    if (agent != nullptr && note_answer(*agent, envelope.reply_to)) wake(*agent);
  }
  if (agent == nullptr) return true;
  if (agent->state_ == TaskState::idle) wake(*agent);
  if (&channel == &requests_ && !listeners_.empty()) {
    const Request& request = requests_.payload(place);
    arrived_.emplace_back(agent, TaskView{envelope.id, request.parent, envelope.receiver,
                                          request.skill, envelope.due});
  }
  return true;
}

// An answer beats its deadline by arriving, however many others are taken before it.
bool TaskScheduler::note_answer(TaskAgent& requester, MessageId subtask) {
  TaskAgent::Awaited* const awaited = requester.awaited(subtask);
  if (awaited != nullptr) awaited->stage = TaskAgent::Awaited::Stage::arrived;
  return awaited != nullptr;
}

TaskAgent::Awaited* TaskScheduler::unanswered(const Alarm& alarm) const {
  TaskAgent* const agent = find(alarm.agent);
  TaskAgent::Awaited* const awaited = agent != nullptr ? agent->awaited(alarm.subtask) : nullptr;
  return awaited != nullptr && awaited->stage == TaskAgent::Awaited::Stage::sent ? awaited
                                                                                 : nullptr;
}

Tick TaskScheduler::next_cycle() const {
  if (!ready_.empty() || !arrived_.empty()) return world_.now();
  // An alarm that is no longer needed must not keep the run alive.
  while (!alarms_.empty() && unanswered(alarms_.top()) == nullptr) alarms_.pop();
  return alarms_.empty() ? never : alarms_.top().deadline;
}

void TaskScheduler::run_cycle() {
  std::vector<Alarm> due;
  for (; !alarms_.empty() && alarms_.top().deadline <= world_.now(); alarms_.pop()) {
    if (unanswered(alarms_.top()) == nullptr) continue;
    due.push_back(alarms_.top());
    wake(*find(alarms_.top().agent));
  }

  visiting_.clear();
  std::swap(visiting_, ready_);
  const auto id = [](const auto& entry) { return entry.first.id; };
  if (!std::ranges::is_sorted(visiting_, {}, id)) std::ranges::sort(visiting_, {}, id);
  for (std::size_t i = 0; i < visiting_.size(); ++i) {
    // A visit mostly waits for memory, so the agents to come are fetched meanwhile.
    if (const TaskAgent* const soon =
            i + 4 < visiting_.size() ? at(visiting_[i + 4].second) : nullptr) {
      __builtin_prefetch(&soon->address_);
      __builtin_prefetch(&soon->request_.reply_to);
      __builtin_prefetch(&soon->skills_);
    }
    const auto [address, slot] = visiting_[i];
    if (TaskAgent* const agent = at(slot); agent != nullptr && agent->address_ == address) {
      const std::span<const Alarm> alarms =
          std::ranges::equal_range(due, address, {}, &Alarm::agent);
      world_.act_as(address, slot,
                    [&](const RunningAgent& running) { visit({*agent, running}, alarms); });
    }
  }
  announce_queued();
}

// A request that was taken at once has been announced already, as started.
void TaskScheduler::announce_queued() {
  for (const auto& [agent, task] : arrived_) {
    if (agent->request_.id == task.id) continue;
    listeners_.tell(&TaskListener::on_task, task);
  }
  arrived_.clear();
}

void TaskScheduler::remark(std::vector<std::string>& remarks) const {
  for (const auto& [type, count] : discarded_) {
    if (type == type_name_of<NotAwarded>()) continue;
    remarks.push_back(
        fmt::format("Idle task agents had no handler for messages of the type {}; discarded: {}.",
                    type, count));
  }
}

std::string TaskScheduler::deadlock() const {
  if (pending_ == 0) return {};
  const auto label = [&](Address address) {
    const std::string_view name = world_.population.name(address);
    if (address == outside) return std::string("the outside world");
    if (!world_.alive(address)) return fmt::format("agent {} (dead)", address.id);
    return name.empty() ? fmt::format("agent {}", address.id)
                        : fmt::format("{} (agent {})", name, address.id);
  };
  constexpr std::size_t most_listed = 50;
  std::vector<std::string> waits;
  std::size_t count = 0;
  for (const AgentRun run : world_.population.everyone()) {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      const TaskAgent* const agent = at(run.slot + i);
      if (agent == nullptr) break;
      for (const TaskAgent::Awaited& awaited : agent->subtasks_) {
        if (awaited.stage == TaskAgent::Awaited::Stage::over || ++count > most_listed) continue;
        waits.push_back(fmt::format("{}, doing '{}', waits for {} to answer '{}'",
                                    label(agent->address_), agent->skill_->name,
                                    label(awaited.subtask.agent), awaited.subtask.skill->name));
      }
    }
  }
  if (count > most_listed) waits.push_back(fmt::format("and {} more", count - most_listed));
  return fmt::format("  {}", fmt::join(waits, "\n  "));
}

}  // namespace lockstep::detail
