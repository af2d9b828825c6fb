// The workshop's books: skills, agents, arrivals and alarms. cycle.cpp has what an agent does.
#include <fmt/format.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/tasks/workshop.hpp>

namespace lockstep {

Workshop::Workshop(Simulation& sim, Post& post, Journal& journal)
    : Activator(Schedule{}),
      sim_(sim),
      post_(post),
      journal_(journal),
      requests_(post.channel_of<Request>()),
      answers_(post.channel_of<Answer>()) {}

const SkillRecord& Workshop::skill(std::string_view name, const ValueCodec& arguments,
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

const SkillRecord& Workshop::find_skill(std::string_view name) const {
  if (const auto known = skills_.find(name); known != skills_.end()) return known->second;
  std::vector<std::string> names;
  names.reserve(skills_.size());
  for (const auto& [other, record] : skills_) names.push_back(other);
  throw InputError(unknown_name("skill", name, names));
}

void Workshop::enlist(TaskAgent& agent, Address address, Slot slot) {
  agent.workshop_ = this;
  agent.address_ = address;
  agent.slot_ = slot;
  if (slot >= agents_.size()) agents_.resize(slot + Chunk::size);
  agents_[slot] = &agent;
}

void Workshop::dismiss(Slot slot) {
  TaskAgent* const agent = at(slot);
  if (agent == nullptr) return;
  agents_[slot] = nullptr;
  if (agent->behaviour_ != nullptr) --pending_;
}

void Workshop::set_alarm(Tick deadline, Address agent, MessageId subtask) {
  alarms_.push({deadline, agent, subtask});
}

void Workshop::wake(TaskAgent& agent) {
  if (!std::exchange(agent.ready_, true)) ready_.emplace_back(agent.address_, agent.slot_);
}

bool Workshop::ring(Slot receiver, const Channel& channel, Place place) {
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
  if (&channel == &requests_ && !journal_.task_listeners.empty()) {
    const Request& request = requests_.payload(place);
    arrived_.emplace_back(agent, TaskView{envelope.id, request.parent, envelope.receiver,
                                          request.skill, envelope.due});
  }
  return true;
}

// An answer beats its deadline by arriving, however many others are taken before it.
bool Workshop::note_answer(TaskAgent& requester, MessageId subtask) {
  TaskAgent::Waited* const waited = requester.waited(subtask);
  if (waited != nullptr) waited->stage = TaskAgent::Waited::Stage::arrived;
  return waited != nullptr;
}

TaskAgent::Waited* Workshop::unanswered(const Alarm& alarm) const {
  TaskAgent* const agent = find(alarm.agent);
  TaskAgent::Waited* const waited = agent != nullptr ? agent->waited(alarm.subtask) : nullptr;
  return waited != nullptr && waited->stage == TaskAgent::Waited::Stage::sent ? waited : nullptr;
}

Tick Workshop::next_turn(Tick now) const {
  if (!ready_.empty() || !arrived_.empty()) return now;
  // An alarm that is no longer needed must not keep the run alive.
  while (!alarms_.empty() && unanswered(alarms_.top()) == nullptr) alarms_.pop();
  return alarms_.empty() ? never : alarms_.top().deadline;
}

void Workshop::execute(Self& /*scheduler*/) {
  std::vector<Alarm> ringing;
  for (; !alarms_.empty() && alarms_.top().deadline <= sim_.now(); alarms_.pop()) {
    if (unanswered(alarms_.top()) == nullptr) continue;
    ringing.push_back(alarms_.top());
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
      visit(*agent, std::ranges::equal_range(ringing, address, {}, &Alarm::agent));
    }
  }
  announce_queued();
}

// A request that was taken at once has been announced already, as started.
void Workshop::announce_queued() {
  for (const auto& [agent, task] : arrived_) {
    if (agent->request_.id == task.id) continue;
    journal_.task_listeners.tell(&TaskListener::on_task, task);
  }
  arrived_.clear();
}

void Workshop::set_state(TaskAgent& agent, TaskState state) {
  if (std::exchange(agent.state_, state) == state) return;
  journal_.task_states.add(sim_.now(), agent.address_.id, static_cast<int>(state));
  journal_.task_listeners.tell(&TaskListener::on_state, agent.address_, state);
}

std::string Workshop::describe_waits() const {
  const auto label = [&](Address address) {
    const std::string_view name = sim_.population().name(address);
    if (address == outside) return std::string("the outside world");
    if (!sim_.alive(address)) return fmt::format("agent {} (dead)", address.id);
    return name.empty() ? fmt::format("agent {}", address.id)
                        : fmt::format("{} (agent {})", name, address.id);
  };
  constexpr std::size_t most_listed = 50;
  std::vector<std::string> waits;
  std::size_t count = 0;
  for (const AgentRun run : sim_.population().everyone()) {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      const TaskAgent* const agent = at(run.slot + i);
      if (agent == nullptr) break;
      for (const TaskAgent::Waited& waited : agent->subtasks_) {
        if (waited.stage == TaskAgent::Waited::Stage::over || ++count > most_listed) continue;
        waits.push_back(fmt::format("{}, doing '{}', waits for {} to answer '{}'",
                                    label(agent->address_), agent->skill_->name,
                                    label(waited.subtask.agent), waited.subtask.skill->name));
      }
    }
  }
  if (count > most_listed) waits.push_back(fmt::format("and {} more", count - most_listed));
  return fmt::format("  {}", fmt::join(waits, "\n  "));
}

}  // namespace lockstep
