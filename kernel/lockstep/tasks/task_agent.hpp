// An agent that takes requests, subcontracts and waits. Derive from it, and say in the `activate`
// hook which skills it has.
#pragma once

#include <functional>
#include <lockstep/tasks/behaviour.hpp>
#include <lockstep/tasks/task_events.hpp>
#include <memory>
#include <vector>

namespace lockstep {

class Workshop;

class TaskAgent {
 public:
  /// Probes see this as the field `state`.
  [[nodiscard]] TaskState state() const { return state_; }

  [[nodiscard]] bool knows(const SkillRecord& skill) const {
    return behaviour_for(skill) != nullptr;
  }

  /// The task that it is working on, unless it is idle.
  [[nodiscard]] TaskView task() const {
    return {request_.id, parent_, address_, skill_, request_.due, started_};
  }

  /// `code` is a function `Result(Task&, const Arguments&)`, or a struct with the skill's parts.
  template <class A, class R, class Code>
  void learn(Skill<A, R> skill, Code code, detail::Ticks duration = 1) {
    learn<A, R>(skill.record(), std::move(code), duration);
  }

  /// Answers calls for bids on a skill. `cost` gives a double: the lowest wins, and infinity
  /// declines.
  template <class A, class R, class Code>
  void bid(Skill<A, R> skill, Code cost, detail::Ticks duration = 1) {
    learn<A, double>(bidding_for(skill.record()), std::move(cost), duration);
  }

  /// Calls `handler(self, message)` for each such message that the agent takes while it is idle.
  template <Payload P>
  void on(auto handler) {
    static_assert(!std::same_as<P, Request>, "requests go to skills");
    handlers_.emplace_back(name_of<P>(),
                           [handler](Self& self, Channel& channel, Slot slot, Place place) mutable {
                             handler(self, static_cast<ChannelOf<P>&>(channel).take(slot, place));
                           });
  }

 private:
  friend class Task;
  friend class Workshop;

  using Handler = std::function<void(Self&, Channel&, Slot, Place)>;

  static constexpr std::uint32_t no_contract = std::numeric_limits<std::uint32_t>::max();

  struct Waited {
    enum class Stage : std::uint8_t { sent, arrived, over };

    Subtask subtask;
    std::uint32_t contract = no_contract;  // Whose call for a bid this is.
    Stage stage = Stage::sent;
  };

  struct Contract {
    Subtask award;  // With the best bidder so far.
    SkillData arguments;
    std::vector<Subtask> calls{};
    std::size_t open_calls = 0;
    double best_cost = std::numeric_limits<double>::infinity();
  };

  template <class A, class R, class Code>
  void learn(const SkillRecord& skill, Code code, Tick duration) {
    static_assert(
        requires { &Code::start; } || std::invocable<Code&, Task&, const A&> ||
            std::invocable<Code&, Task&>,
        "a skill is a struct with `start`, or a function of (Task&) and the skill's type of "
        "arguments");
    using Kind = std::conditional_t<requires { &Code::start; }, CompositeBehaviour<A, R, Code>,
                                    AtomicBehaviour<A, R, Code>>;
    add(skill, std::make_unique<Kind>(std::move(code), duration));
  }

  void add(const SkillRecord& skill, std::unique_ptr<Behaviour> behaviour);
  [[nodiscard]] Behaviour* behaviour_for(const SkillRecord& skill) const;
  [[nodiscard]] const SkillRecord& bidding_for(const SkillRecord& skill) const;

  /// The present task's subtask with this id, unless it is over.
  Waited* waited(MessageId id);

  // In order of how often they are used, so that a visit touches few cache lines.
  Address address_;
  TaskState state_ = TaskState::idle;
  bool ready_ = false;     // It will be visited in the next cycle that begins.
  bool answered_ = false;  // Its result has left.
  Slot slot_ = no_slot;
  Behaviour* behaviour_ = nullptr;  // Of the present task, until its exit hook.
  const SkillRecord* skill_ = nullptr;
  std::size_t outstanding_ = 0;
  Tick duration_ = 1;
  Envelope request_;
  MessageId parent_ = 0;
  Tick started_ = 0;
  std::vector<Waited> subtasks_;  // In order of id.
  std::vector<std::pair<const SkillRecord*, std::unique_ptr<Behaviour>>> skills_;  // By address.
  std::vector<Contract> contracts_;
  std::vector<std::pair<std::string_view, Handler>> handlers_;
  Workshop* workshop_ = nullptr;
};

}  // namespace lockstep
