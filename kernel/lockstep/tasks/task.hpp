// The request that a task agent is working on, as its skill sees it.
#pragma once

#include <lockstep/agents/self.hpp>
#include <lockstep/tasks/skill.hpp>

namespace lockstep {

class TaskAgent;

struct SubtaskOptions {
  Tick timeout = never;  ///< Counted from the request's delivery. An answer on the deadline wins.
  std::int64_t tag = 0;  ///< Comes back with the answer or the timeout.
};

struct Subtask {
  MessageId id = 0;  ///< Its request's. 0 for a contract that nobody bid for.
  Address agent;
  const SkillRecord* skill = nullptr;
  std::int64_t tag = 0;
};

/// The answer to a subtask.
struct Reply : Answer {
  Subtask subtask;
};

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
  Receipt ask(auto to, Skill<A, R> skill, std::type_identity_t<A> arguments = {},
              SubtaskOptions options = {}) {
    return send_subtask(to, skill.record(), pack(std::move(arguments)), options);
  }

  /// Contract net: calls for bids from the role's other players, and collects them until all are in
  /// or the timeout has passed. The lowest then gets the subtask, and the rest are told. It counts
  /// as one subtask, which times out if nobody bids.
  template <class A, class R>
  Receipt contract(Role bidders, Skill<A, R> skill, std::type_identity_t<A> arguments = {},
                   SubtaskOptions options = {}) {
    return call_for_bids(bidders, skill.record(), pack(std::move(arguments)), options);
  }

 private:
  friend class Workshop;

  Receipt send_subtask(Address to, const SkillRecord& skill, SkillData arguments,
                       SubtaskOptions options);
  Receipt send_subtask(Role to, const SkillRecord& skill, SkillData arguments,
                       SubtaskOptions options);
  Receipt call_for_bids(Role bidders, const SkillRecord& skill, SkillData arguments,
                        SubtaskOptions options);

  /// Sends a request that the task then waits for, as a part of a contract if one is given.
  Receipt send(auto to, const SkillRecord& skill, SkillData arguments, SubtaskOptions options,
               std::uint32_t contract);

  TaskAgent& agent_;
};

}  // namespace lockstep
