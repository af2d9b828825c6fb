// The request that a task agent is working on, as its skill sees it.
#pragma once

#include <lockstep/world/self_base.hpp>
#include <variant>

namespace lockstep {

class TaskAgent;

struct SubtaskOptions {
  /// Counted from the request's delivery. An answer on the deadline wins.
  detail::Ticks timeout = never;
  std::int64_t tag = 0;  ///< Comes back with the answer or the timeout.
  /// In a contract, `timeout` is for the bids, and this is for the winner's answer.
  detail::Ticks award_timeout = never;
};

struct Subtask {
  MessageId id = 0;  ///< Its request's. 0 if it was never sent.
  Address agent;
  const detail::SkillRecord* skill = nullptr;
  std::int64_t tag = 0;
};

/// The answer to a subtask.
struct Reply : Answer {
  Subtask subtask;
};

namespace detail {

/// An agent, or one random other player of a role.
using Recipient = std::variant<Address, Role>;

/// An Outcome that notes being looked at.
struct NotedOutcome {
  Outcome value = Outcome::ok;
  std::shared_ptr<bool> is_heeded{};  ///< Null unless it is a refusal.

  operator Outcome() const {
    if (is_heeded) *is_heeded = true;
    return value;
  }
};

/// Acts as a Receipt. A refusal that the skill does not look at counts as a timeout.
struct SubtaskReceipt {
  NotedOutcome outcome;
  MessageId id = 0;
  Address receiver{};

  explicit operator bool() const { return outcome == Outcome::ok; }
  operator Receipt() const { return {outcome, id, receiver}; }
};

}  // namespace detail

inline std::string_view name_of(const detail::NotedOutcome& outcome) {
  return name_of(static_cast<Outcome>(outcome));
}

class Task {
 public:
  Task(Self& self, TaskAgent& agent) : self(self), agent_(agent) {}

  Self& self;

  /// The request. Its id is the task's, and its sender gets the answer.
  [[nodiscard]] const Envelope& request() const;
  /// Subtasks whose answer has not been taken, and that have not timed out.
  [[nodiscard]] std::size_t outstanding() const;
  /// How long after the exit hook the answer is due, in place of the skill's own duration.
  void set_duration(detail::Ticks duration);

  /// Sends a subtask, to an agent or to one random other player of a role. It is due next cycle.
  template <class A, class R>
  detail::SubtaskReceipt ask(auto to, Skill<A, R> skill, detail::Given<A> arguments = {},
                             SubtaskOptions options = {}) {
    return send_subtask(to, skill.record(), detail::pack<A>(std::move(arguments)), options);
  }

  /// Contract net: calls for bids from the role's other players, and collects them until all are in
  /// or the timeout has passed. The lowest then gets the subtask, and the rest are told. It counts
  /// as one subtask, which times out if nobody bids.
  template <class A, class R>
  detail::SubtaskReceipt contract(Role bidders, Skill<A, R> skill, detail::Given<A> arguments = {},
                                  SubtaskOptions options = {}) {
    return call_for_bids(bidders, skill.record(), detail::pack<A>(std::move(arguments)), options);
  }

 private:
  detail::SubtaskReceipt send_subtask(detail::Recipient to, const detail::SkillRecord& skill,
                                      detail::Boxed arguments, SubtaskOptions options);
  detail::SubtaskReceipt call_for_bids(Role bidders, const detail::SkillRecord& skill,
                                       detail::Boxed arguments, SubtaskOptions options);

  TaskAgent& agent_;
};

}  // namespace lockstep
