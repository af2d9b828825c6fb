// An agent that takes requests, subcontracts and waits. Derive from it, and say in the `activate`
// hook which skills it has.
#pragma once

#include <functional>
#include <lockstep/core/captures.hpp>
#include <lockstep/engine/engine.hpp>
#include <lockstep/styles/tasks/behaviour.hpp>
#include <lockstep/styles/tasks/task_events.hpp>
#include <memory>
#include <vector>

namespace lockstep {

namespace detail {

class TaskScheduler;

/// The engine calls this for each task agent that is launched.
void enlist(TaskAgent* agent, Engine& engine, World::Newborn newborn);

}  // namespace detail

class TaskAgent {
 public:
  /// Probes see this as the field `state`.
  [[nodiscard]] TaskState state() const { return state_; }
  static constexpr auto inherited_fields = lockstep::fields(field("state", &TaskAgent::state));

  [[nodiscard]] bool knows(const detail::SkillRecord& skill) const {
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
  template <detail::Payload P>
  void on(auto handler) {
    static_assert(!std::same_as<P, Request>, "requests go to skills");
    detail::require_no_procedure<
        std::invoke_result_t<decltype(handler)&, detail::SelfFor<P>&, Message<P>>>();
    require_not_captured(detail::captured_words(handler));
    add_handler(detail::type_name_of<P>(),
                [handler](const detail::RunningAgent& running, detail::Channel& channel) mutable {
                  detail::SelfFor<P> self(running);
                  handler(self, static_cast<detail::ChannelOf<P>&>(channel).take(
                                    running.slot, channel.first(running.slot)));
                });
  }

 private:
  friend class Task;
  friend class detail::TaskScheduler;

  /// Takes the first message in the channel.
  using Handler = std::function<void(const detail::RunningAgent&, detail::Channel&)>;

  static constexpr std::uint32_t no_contract = std::numeric_limits<std::uint32_t>::max();

  struct Awaited {
    enum class Stage : std::uint8_t { sent, arrived, over };

    Subtask subtask;
    std::uint32_t contract = no_contract;  // Whose call for a bid this is.
    Stage stage = Stage::sent;
  };

  struct Contract {
    Subtask award;  // With the best bidder so far.
    detail::Boxed arguments;
    Tick timeout = never;
    std::vector<Subtask> calls{};
    std::size_t open_calls = 0;
    double best_cost = std::numeric_limits<double>::infinity();
  };

  /// A subtask that could not be sent.
  struct Refusal {
    Subtask subtask;
    detail::Recipient to;
    detail::NotedOutcome outcome;
  };

  template <class A, class R, class Code>
  void learn(const detail::SkillRecord& skill, Code code, Tick duration) {
    constexpr bool has_parts = [] {
      if constexpr (std::is_class_v<Code>)
        return detail::has_hook<detail::StartPart, Code, Task, const A>();
      return false;
    }();
    static_assert(
        has_parts || std::invocable<Code&, Task&, const A&> || std::invocable<Code&, Task&>,
        "a skill is a struct with `start`, or a function of (Task&) and the skill's type of "
        "arguments");
    using Kind = std::conditional_t<has_parts, detail::CompositeBehaviour<A, R, Code>,
                                    detail::AtomicBehaviour<A, R, Code>>;
    if constexpr (!has_parts) require_not_captured(detail::captured_words(code));
    add(skill, std::make_unique<Kind>(std::move(code), duration));
  }

  void add(const detail::SkillRecord& skill, std::unique_ptr<detail::Behaviour> behaviour);
  void require_not_captured(std::span<const std::uintptr_t> captures) const;
  void add_handler(std::string_view type, Handler handler);
  [[nodiscard]] const Handler* handler_for(std::string_view type) const;
  [[nodiscard]] detail::Behaviour* behaviour_for(const detail::SkillRecord& skill) const;
  [[nodiscard]] const detail::SkillRecord& bidding_for(const detail::SkillRecord& skill) const;

  /// The present task's subtask with this id, unless it is over.
  Awaited* awaited(MessageId id);

  // In order of how often they are used, so that a visit touches few cache lines.
  Address address_;
  TaskState state_ = TaskState::idle;
  bool ready_ = false;     // It will be visited in the next cycle that begins.
  bool answered_ = false;  // Its result has left.
  detail::Slot slot_ = detail::no_slot;
  detail::Behaviour* behaviour_ = nullptr;  // Of the present task, until its exit hook.
  const detail::SkillRecord* skill_ = nullptr;
  std::size_t outstanding_ = 0;
  Tick duration_ = 1;
  Envelope request_;
  MessageId parent_ = 0;
  MessageId answer_ = 0;  // On its way while the agent is busy.
  Tick started_ = 0;
  std::vector<Awaited> subtasks_;  // In order of id.
  std::vector<std::pair<const detail::SkillRecord*, std::unique_ptr<detail::Behaviour>>>
      skills_;  // By address.
  std::vector<Contract> contracts_;
  std::vector<Refusal> refusals_;
  std::vector<std::pair<std::string_view, Handler>> handlers_;
  detail::TaskScheduler* task_scheduler_ = nullptr;
};

}  // namespace lockstep
