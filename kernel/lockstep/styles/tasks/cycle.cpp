// What one task agent does in one cycle. Any of the model's code may kill the agent, so each step
// checks that it still lives.
#include <fmt/core.h>

#include <lockstep/styles/tasks/task_scheduler.hpp>

namespace lockstep::detail {

void TaskScheduler::visit(const Turn& turn, std::span<const Alarm> alarms) {
  TaskAgent& agent = turn.agent;
  agent.ready_ = false;
  if (std::exchange(agent.answered_, false)) {
    tell(agent, world_.now());
    set_state(agent, TaskState::idle);
  }
  if (agent.state_ == TaskState::waiting_for_answer) {
    take_answer(turn);
  } else if (agent.state_ == TaskState::idle) {
    take_any(turn);
  }
  for (const Alarm& alarm : alarms) {
    if (TaskAgent::Awaited* const awaited = unanswered(alarm)) {
      timed_out_.insert(alarm.subtask);
      settle(turn, *awaited, nullptr);
    }
  }
  if (!agent.refusals_.empty()) [[unlikely]]
    time_out_refusals(turn);

  if (!turn.alive()) return;
  if (agent.behaviour_ == nullptr) {
    if (agent.state_ == TaskState::idle && mail_for(agent) != nullptr) wake(agent);
  } else if (agent.outstanding_ == 0 && agent.refusals_.empty()) {
    finish_task(turn);
  } else {
    set_state(agent, TaskState::waiting_for_answer);
    if (!agent.refusals_.empty() || awaited_answer(agent).first != 0) wake(agent);
  }
}

// The channel of the oldest message that an idle agent may take. It leaves to its procedures the
// types that they read and it would only discard.
Channel* TaskScheduler::mail_for(const TaskAgent& agent) {
  return world_.post.oldest_mail(agent.slot_, [&](const Channel& channel) {
    return &channel == &requests_ || !channel.is_awaited(agent.slot_) ||
           agent.handler_for(channel.type) != nullptr;
  });
}

void TaskScheduler::take_any(const Turn& turn) {
  const Slot slot = turn.running.slot;
  Channel* const channel = mail_for(turn.agent);
  if (channel == nullptr) return;
  if (channel == &requests_) {
    take_request(turn, requests_.take(slot, channel->first(slot)));
  } else if (const TaskAgent::Handler* handler = turn.agent.handler_for(channel->type)) {
    (*handler)(turn.running, *channel);
  } else {
    channel->dequeue(slot, channel->first(slot));
    ++discarded_[channel->type];
  }
}

void TaskScheduler::take_request(const Turn& turn, const Message<Request>& request) {
  TaskAgent& agent = turn.agent;
  const SkillRecord& skill = *request.payload.skill;
  Behaviour* const behaviour = agent.behaviour_for(skill);
  if (behaviour == nullptr) {
    const std::string_view name = world_.population.name(agent.address_);
    throw std::runtime_error(
        fmt::format("{} lacks the skill '{}', which it was asked for in cycle {}{}",
                    name.empty() ? "it" : name, skill.name, world_.now(),
                    skill.name.starts_with("bid:")
                        ? "; to answer calls for bids, call bid() in its activate hook"
                        : ""));
  }
  ++pending_;
  agent.behaviour_ = behaviour;
  agent.duration_ = behaviour->duration;
  agent.request_ = static_cast<const Envelope&>(request);
  agent.skill_ = &skill;
  agent.parent_ = request.payload.parent;
  agent.started_ = world_.now();
  tell(agent, std::nullopt);
  behaviour->start(turn, request.payload.value);
}

// The place of the oldest answer to an outstanding subtask, or 0, and of the message before it.
// Requests are in another channel, so however many are queued, they are not looked at.
std::pair<Place, Place> TaskScheduler::awaited_answer(TaskAgent& agent) const {
  Place before = 0;
  Place place = answers_.size(agent.slot_) > 0 ? answers_.first(agent.slot_) : 0;
  while (place != 0 && agent.awaited(answers_.envelope(place).reply_to) == nullptr) {
    before = std::exchange(place, answers_.next(place));
  }
  return {place, before};
}

void TaskScheduler::take_answer(const Turn& turn) {
  const auto [place, before] = awaited_answer(turn.agent);
  if (place == 0) return;
  Message<Answer> answer = answers_.take(turn.running.slot, place, before);
  settle(turn, *turn.agent.awaited(answer.reply_to), &answer.payload);
}

void TaskScheduler::finish_task(const Turn& turn) {
  TaskAgent& agent = turn.agent;
  --pending_;
  Boxed result = std::exchange(agent.behaviour_, nullptr)->finish(turn);
  agent.subtasks_.clear();
  agent.contracts_.clear();
  if (!turn.alive()) return;
  // Sent even if the requester has died, because its leaving is what frees the agent.
  Post& post = world_.post;
  agent.answer_ =
      post.send(agent.address_, agent.request_.sender, Answer{{agent.skill_, std::move(result)}},
                post.due_after(agent.duration_), agent.request_.id);
  set_state(agent, TaskState::busy);
}

void TaskScheduler::set_state(TaskAgent& agent, TaskState state) {
  if (std::exchange(agent.state_, state) == state) return;
  states_.add(world_.now(), agent.address_.id, static_cast<int>(state));
  listeners_.tell(&TaskListener::on_state, agent.address_, state);
}

void TaskScheduler::tell(const TaskAgent& agent, std::optional<Tick> finished) const {
  if (listeners_.empty()) return;
  TaskView task = agent.task();
  task.finished = finished;
  listeners_.tell(&TaskListener::on_task, task);
}

}  // namespace lockstep::detail
