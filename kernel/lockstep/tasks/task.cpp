#include <fmt/core.h>

#include <lockstep/tasks/workshop.hpp>

namespace lockstep {

const Envelope& Task::request() const { return agent_.request_; }
std::size_t Task::outstanding() const { return agent_.outstanding_; }
void Task::set_duration(detail::Ticks duration) { agent_.duration_ = checked_duration(duration); }

Receipt Task::send(auto to, const SkillRecord& skill, SkillData arguments, SubtaskOptions options,
                   std::uint32_t contract) {
  if (options.timeout < 1) {
    throw std::invalid_argument(
        fmt::format("a timeout must be at least 1, not {}", options.timeout));
  }
  if (agent_.behaviour_ == nullptr) throw std::logic_error("an exit hook cannot send subtasks");
  const Receipt receipt =
      self.send(to, Request{{&skill, std::move(arguments)}, agent_.request_.id});
  if (!receipt) return receipt;

  const Tick delivery = self.now() + 1;
  const Tick deadline = options.timeout < never - delivery ? delivery + options.timeout : never;
  TaskAgent::Waited& waited = agent_.subtasks_.emplace_back();
  waited.subtask = {receipt.id, receipt.receiver, &skill, options.tag};
  waited.contract = contract;
  if (deadline != never) agent_.workshop_->set_alarm(deadline, self.address, receipt.id);
  if (contract == TaskAgent::no_contract) ++agent_.outstanding_;
  return receipt;
}

Receipt Task::send_subtask(Address to, const SkillRecord& skill, SkillData arguments,
                           SubtaskOptions options) {
  return send(to, skill, std::move(arguments), options, TaskAgent::no_contract);
}

Receipt Task::send_subtask(Role to, const SkillRecord& skill, SkillData arguments,
                           SubtaskOptions options) {
  return send(to, skill, std::move(arguments), options, TaskAgent::no_contract);
}

Receipt Task::call_for_bids(Role bidders, const SkillRecord& skill, SkillData arguments,
                            SubtaskOptions options) {
  if (const Outcome refusal = self.reaches(bidders); refusal != Outcome::ok) return {refusal};
  const SkillRecord& bidding = agent_.bidding_for(skill);
  TaskAgent::Contract contract{{0, outside, &skill, options.tag}, std::move(arguments)};
  Receipt last;
  for (const Address bidder : bidders.players()) {
    if (bidder == self.address) continue;
    last = send(bidder, bidding, contract.arguments, options,
                static_cast<std::uint32_t>(agent_.contracts_.size()));
    contract.calls.push_back(agent_.subtasks_.back().subtask);
  }
  contract.open_calls = contract.calls.size();
  agent_.contracts_.push_back(std::move(contract));
  ++agent_.outstanding_;
  return last;
}

}  // namespace lockstep
