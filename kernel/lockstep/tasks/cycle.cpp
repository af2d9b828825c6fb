// What one task agent does in one cycle. Any of the model's code may kill the agent, so each step
// checks that it still lives.
#include <fmt/core.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/tasks/workshop.hpp>

namespace lockstep {

void Workshop::visit(TaskAgent& agent, std::span<const Alarm> alarms) {
  Self self = sim_.self_of(agent.address_, agent.slot_);
  Task task(self, agent);
  agent.ready_ = false;
  const detail::Acting acting(sim_.actor_trace(), agent.address_);
  try {
    if (std::exchange(agent.answered_, false)) {
      tell(agent, sim_.now());
      set_state(agent, TaskState::idle);
    }
    if (agent.state_ == TaskState::waiting_for_answer) {
      take_answer(task, agent);
    } else if (agent.state_ == TaskState::idle) {
      take_any(task, agent);
    }
    for (const Alarm& alarm : alarms) {
      if (TaskAgent::Waited* const waited = unanswered(alarm)) {
        timed_out_.insert(alarm.subtask);
        settle(task, agent, *waited, nullptr);
      }
    }
    if (!self.alive()) return;
    if (agent.behaviour_ == nullptr) {
      if (agent.state_ == TaskState::idle && self.unread() > 0) wake(agent);
    } else if (agent.outstanding_ == 0) {
      finish(task, agent);
    } else {
      set_state(agent, TaskState::waiting_for_answer);
      if (awaited_answer(agent).first != 0) wake(agent);
    }
  } catch (...) {
    blame(agent.address_, sim_.population().chunk(agent.slot_).type.name);
  }
}

void Workshop::take_any(Task& task, TaskAgent& agent) {
  Channel* const channel = post_.oldest_mail(agent.slot_);
  if (channel == nullptr) return;
  const Place place = channel->first(agent.slot_);
  if (channel == &requests_) {
    take_request(task, agent, requests_.take(agent.slot_, place));
    return;
  }
  for (const auto& [type, handler] : agent.handlers_) {
    if (type != channel->type) continue;
    handler(task.self, *channel, agent.slot_, place);
    return;
  }
  channel->dequeue(agent.slot_, place);
}

void Workshop::take_request(Task& task, TaskAgent& agent, const Message<Request>& request) {
  const SkillRecord& skill = *request.payload.skill;
  Behaviour* const behaviour = agent.behaviour_for(skill);
  if (behaviour == nullptr) {
    const std::string_view name = task.self.name();
    throw std::runtime_error(
        fmt::format("{} lacks the skill '{}', which it was asked for in cycle {}{}",
                    name.empty() ? "it" : name, skill.name, sim_.now(),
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
  agent.started_ = sim_.now();
  tell(agent, std::nullopt);
  behaviour->start(task, request.payload.value);
}

// The place of the oldest answer to an outstanding subtask, or 0, and of the message before it.
// Requests are in another channel, so however many are queued, they are not looked at.
std::pair<Place, Place> Workshop::awaited_answer(TaskAgent& agent) const {
  Place before = 0;
  Place place = answers_.size(agent.slot_) > 0 ? answers_.first(agent.slot_) : 0;
  while (place != 0 && agent.waited(answers_.envelope(place).reply_to) == nullptr) {
    before = std::exchange(place, answers_.next(place));
  }
  return {place, before};
}

void Workshop::take_answer(Task& task, TaskAgent& agent) {
  const auto [place, before] = awaited_answer(agent);
  if (place == 0) return;
  Message<Answer> answer = answers_.take(agent.slot_, place, before);
  settle(task, agent, *agent.waited(answer.reply_to), &answer.payload);
}

// Ends the wait for a subtask or a bid: with its answer or, if that is null, by its timeout.
void Workshop::settle(Task& task, TaskAgent& agent, TaskAgent::Waited& waited, Answer* answer) {
  waited.stage = TaskAgent::Waited::Stage::over;
  const Subtask subtask = waited.subtask;
  if (waited.contract != TaskAgent::no_contract) {
    TaskAgent::Contract& contract = agent.contracts_[waited.contract];
    if (answer != nullptr && answer->value.as<double>() < contract.best_cost) {
      contract.best_cost = answer->value.as<double>();
      contract.award.agent = subtask.agent;
    }
    if (--contract.open_calls == 0) award(task, agent, std::move(contract));
    return;
  }
  --agent.outstanding_;
  if (answer != nullptr) {
    agent.behaviour_->on_answer(task, {std::move(*answer), subtask});
  } else {
    agent.behaviour_->on_timeout(task, subtask);
  }
}

void Workshop::award(Task& task, TaskAgent& agent, TaskAgent::Contract contract) {
  const Subtask& award = contract.award;
  --agent.outstanding_;
  const bool granted = award.agent != outside &&
                       task.send_subtask(award.agent, *award.skill, std::move(contract.arguments),
                                         {.tag = award.tag});
  for (const Subtask& call : contract.calls) {
    if (call.agent != award.agent)
      task.self.reply({.id = call.id, .sender = call.agent}, NotAwarded{});
  }
  if (!granted) agent.behaviour_->on_timeout(task, award);
}

void Workshop::finish(Task& task, TaskAgent& agent) {
  --pending_;
  SkillData result = std::exchange(agent.behaviour_, nullptr)->finish(task);
  agent.subtasks_.clear();
  agent.contracts_.clear();
  if (!task.self.alive()) return;
  // Sent even if the requester has died, because its leaving is what frees the agent.
  post_.send(agent.address_, agent.request_.sender, Answer{{agent.skill_, std::move(result)}},
             post_.due_after(agent.duration_), agent.request_.id);
  set_state(agent, TaskState::busy);
}

}  // namespace lockstep
