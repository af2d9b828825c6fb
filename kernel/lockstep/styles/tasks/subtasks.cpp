// A subtask from its sending to its answer or its timeout, and contract net.
#include <fmt/core.h>

#include <cmath>
#include <lockstep/styles/tasks/task_scheduler.hpp>

namespace lockstep {

const Envelope& Task::request() const { return agent_.request_; }

std::size_t Task::outstanding() const { return agent_.outstanding_; }

void Task::set_duration(detail::Ticks duration) {
  agent_.duration_ = detail::checked_duration(duration);
}

detail::SubtaskReceipt Task::send_subtask(detail::Recipient to, const detail::SkillRecord& skill,
                                          detail::Boxed arguments, SubtaskOptions options) {
  return agent_.task_scheduler_->ask(agent_, to, skill, std::move(arguments), options);
}

detail::SubtaskReceipt Task::call_for_bids(Role bidders, const detail::SkillRecord& skill,
                                           detail::Boxed arguments, SubtaskOptions options) {
  return agent_.task_scheduler_->call_for_bids(agent_, bidders, skill, std::move(arguments),
                                               options);
}

namespace detail {

Receipt TaskScheduler::send(TaskAgent& agent, Recipient to, const SkillRecord& skill,
                            Boxed arguments, SubtaskOptions options, std::uint32_t contract) {
  const Tick timeout = options.timeout;
  if (timeout < 1)
    throw std::invalid_argument(fmt::format("a timeout must be at least 1, not {}", timeout));
  if (agent.behaviour_ == nullptr) throw std::logic_error("an exit hook cannot send subtasks");
  SelfBase self(world_.running(agent.address_, agent.slot_));
  Request request{{&skill, std::move(arguments)}, agent.request_.id};
  const Receipt receipt =
      std::visit([&](auto one) { return self.send(one, std::move(request)); }, to);
  if (!receipt) return receipt;

  const Tick delivery = world_.now() + 1;
  agent.subtasks_.push_back({{receipt.id, receipt.receiver, &skill, options.tag}, contract});
  if (timeout < never - delivery) alarms_.push({delivery + timeout, agent.address_, receipt.id});
  if (contract == TaskAgent::no_contract) ++agent.outstanding_;
  return receipt;
}

SubtaskReceipt TaskScheduler::note_refusal(TaskAgent& agent, Receipt receipt, Recipient to,
                                           Subtask subtask) {
  if (receipt) return {{}, receipt.id, receipt.receiver};
  if (const auto* address = std::get_if<Address>(&to)) subtask.agent = *address;
  agent.refusals_.push_back({subtask, to, {receipt.outcome, std::make_shared<bool>(false)}});
  return {agent.refusals_.back().outcome};
}

SubtaskReceipt TaskScheduler::ask(TaskAgent& agent, Recipient to, const SkillRecord& skill,
                                  Boxed arguments, SubtaskOptions options) {
  const Receipt receipt = send(agent, to, skill, std::move(arguments), options);
  return note_refusal(agent, receipt, to, {0, outside, &skill, options.tag});
}

SubtaskReceipt TaskScheduler::call_for_bids(TaskAgent& agent, Role bidders,
                                            const SkillRecord& skill, Boxed arguments,
                                            SubtaskOptions options) {
  if (agent.behaviour_ == nullptr) throw std::logic_error("an exit hook cannot send subtasks");
  TaskAgent::Contract contract{
      {0, outside, &skill, options.tag}, std::move(arguments), options.award_timeout};
  Receipt last{SelfBase(world_.running(agent.address_, agent.slot_)).reaches(bidders)};
  if (!last) return note_refusal(agent, last, bidders, contract.award);

  const SkillRecord& bidding = agent.bidding_for(skill);
  for (const Address bidder : bidders.players()) {
    if (bidder == agent.address_) continue;
    last = send(agent, bidder, bidding, contract.arguments, options,
                static_cast<std::uint32_t>(agent.contracts_.size()));
    contract.calls.push_back(agent.subtasks_.back().subtask);
  }
  contract.open_calls = contract.calls.size();
  agent.contracts_.push_back(std::move(contract));
  ++agent.outstanding_;
  return {{}, last.id, last.receiver};
}

// Ends the wait for a subtask or a bid: with its answer or, if that is null, by its timeout.
void TaskScheduler::settle(const Turn& turn, TaskAgent::Awaited& awaited, Answer* answer) {
  TaskAgent& agent = turn.agent;
  awaited.stage = TaskAgent::Awaited::Stage::over;
  const Subtask subtask = awaited.subtask;
  if (awaited.contract != TaskAgent::no_contract) {
    TaskAgent::Contract& contract = agent.contracts_[awaited.contract];
    if (answer != nullptr && std::isnan(answer->value.as<double>()))
      throw std::domain_error(
          fmt::format("agent {} has bid NaN; infinity declines", subtask.agent.id));
    if (answer != nullptr && answer->value.as<double>() < contract.best_cost) {
      contract.best_cost = answer->value.as<double>();
      contract.award.agent = subtask.agent;
    }
    if (--contract.open_calls == 0) award(turn, std::move(contract));
    return;
  }
  --agent.outstanding_;
  if (answer != nullptr) {
    agent.behaviour_->on_answer(turn, {std::move(*answer), subtask});
  } else {
    time_out(turn, subtask);
  }
}

void TaskScheduler::award(const Turn& turn, TaskAgent::Contract contract) {
  const Subtask& award = contract.award;
  --turn.agent.outstanding_;
  const bool granted =
      award.agent != outside && send(turn.agent, award.agent, *award.skill,
                                     std::move(contract.arguments), {contract.timeout, award.tag});
  for (const Subtask& call : contract.calls) {
    if (call.agent != award.agent)
      SelfBase(turn.running).reply({.id = call.id, .sender = call.agent}, NotAwarded{});
  }
  if (!granted) time_out(turn, award);
}

void TaskScheduler::time_out(const Turn& turn, const Subtask& subtask, Outcome cause) {
  if (turn.agent.behaviour_->on_timeout(turn, subtask)) return;
  throw std::logic_error(fmt::format(
      "a subtask '{}' {}, and the skill has no on_timeout", subtask.skill->name,
      cause == Outcome::ok ? "timed out" : fmt::format("could not be sent ({})", name_of(cause))));
}

// on_timeout may ask again. If the same recipient refuses, that waits for the next cycle, so that a
// retry cannot stop the clock.
void TaskScheduler::time_out_refusals(const Turn& turn) {
  std::vector<TaskAgent::Refusal>& refusals = turn.agent.refusals_;
  std::vector<Recipient> tried;
  while (true) {
    std::erase_if(refusals, [](const auto& refusal) { return *refusal.outcome.is_heeded; });
    const auto is_retry = [&](const auto& refusal) {
      return std::ranges::count(tried, refusal.to) > 0;
    };
    if (refusals.empty() || std::ranges::any_of(refusals, is_retry)) return;
    for (const TaskAgent::Refusal& refusal : std::exchange(refusals, {})) {
      if (!turn.alive()) return;
      tried.push_back(refusal.to);
      time_out(turn, refusal.subtask, refusal.outcome.value);
    }
  }
}

}  // namespace detail
}  // namespace lockstep
