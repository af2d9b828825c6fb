// How one agent performs one skill, with the types of the user's code hidden.
#pragma once

#include <lockstep/core/hooks.hpp>
#include <lockstep/styles/tasks/task.hpp>
#include <optional>

namespace lockstep::detail {

/// A task agent during its turn in a cycle.
struct Turn {
  TaskAgent& agent;
  RunningAgent running;

  [[nodiscard]] bool alive() const { return running.state.life != Life::dead; }
};

/// Calls `work(task)`. Code is one of the model's types.
template <class Code>
decltype(auto) with_task(const Turn& turn, auto work) {
  SelfFor<Code> self(turn.running);
  Task task(self, turn.agent);
  return work(task);
}

class Behaviour {
 public:
  explicit Behaviour(Tick duration);
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;
  virtual ~Behaviour() = default;

  virtual void start(const Turn& turn, const Boxed& arguments) = 0;
  virtual void on_answer(const Turn& /*turn*/, const Reply& /*reply*/) {}
  /// False if the skill has no such part.
  virtual bool on_timeout(const Turn& /*turn*/, const Subtask& /*subtask*/) { return false; }
  virtual Boxed finish(const Turn& turn) = 0;

  const Tick duration;
};

/// Throws unless an answer can be due this long from now.
Tick checked_duration(Tick duration);

LOCKSTEP_DEFINE_HOOK(StartPart, start, "a Task&, and then the skill's arguments or nothing",
                     (Start));
// clang-format off
LOCKSTEP_DEFINE_HOOK(AnswerPart, on_answer, "a Task&, and then a const Reply& or nothing",
                     (onAnswer)(OnAnswer)(onanswer)(answer)(answered)(on_answers)
                     (on_reply)(on_result)(on_anwser)(on_asnwer)(on_awnser)(on_answre)
                     (on_anser)(on_answr)(on_aswer)(on_anwer));
// clang-format on
LOCKSTEP_DEFINE_HOOK(TimeoutPart, on_timeout, "a Task&, and then a const Subtask& or nothing",
                     (onTimeout)(OnTimeout)(on_time_out)(on_timout));
LOCKSTEP_DEFINE_HOOK(
    FinishPart, finish, "a Task&",
    (Finish)(on_finish)(onFinish)(finished)(finnish)(finsih)(finsh)(fnish)(finihs));

// A skill that has no result may return void.
template <class R>
Boxed result_of(auto code) {
  if constexpr (std::is_void_v<decltype(code())>) {
    static_assert(std::same_as<R, Nothing>, "this skill must return its result");
    code();
    return pack(Nothing{});
  } else {
    static_assert(std::convertible_to<decltype(code()), R>,
                  "this is not the skill's type of result");
    return pack<R>(Given<R>(code()));
  }
}

/// A skill that is one function.
template <class A, class R, class Function>
class AtomicBehaviour final : public Behaviour {
 public:
  AtomicBehaviour(Function function, Tick duration)
      : Behaviour(duration), function_(std::move(function)) {}

  void start(const Turn& turn, [[maybe_unused]] const Boxed& arguments) override {
    result_ = result_of<R>([&] {
      return with_task<Function>(turn, [&](Task& task) {
        if constexpr (std::invocable<Function&, Task&, const A&>) {
          return function_(task, arguments.template as<A>());
        } else {
          return function_(task);
        }
      });
    });
  }

  Boxed finish(const Turn& /*turn*/) override { return std::move(result_); }

 private:
  Function function_;
  Boxed result_;
};

/// A skill that is a struct with `start`, `on_answer`, `on_timeout` and `finish`. Each task works
/// on a fresh copy, so its members are the environment that these share.
template <class A, class R, class Parts>
class CompositeBehaviour final : public Behaviour {
 public:
  CompositeBehaviour(Parts prototype, Tick duration)
      : Behaviour(duration), prototype_(std::move(prototype)) {}

  void start(const Turn& turn, const Boxed& arguments) override {
    environment_.emplace(prototype_);
    call<StartPart>(turn, arguments.template as<A>());
  }
  void on_answer(const Turn& turn, const Reply& reply) override { call<AnswerPart>(turn, reply); }
  bool on_timeout(const Turn& turn, const Subtask& subtask) override {
    return call<TimeoutPart>(turn, subtask);
  }

  Boxed finish(const Turn& turn) override {
    return result_of<R>([&] {
      if constexpr (has_hook<FinishPart, Parts, Task>())
        return with_task<Parts>(
            turn, [&](Task& task) { return call_hook<FinishPart>(*environment_, task); });
    });
  }

 private:
  /// Says whether the skill has this part.
  template <class Part, class Argument>
  bool call([[maybe_unused]] const Turn& turn, [[maybe_unused]] const Argument& argument) {
    constexpr bool exists = has_hook<Part, Parts, Task, const Argument>();
    if constexpr (exists) {
      with_task<Parts>(turn, [&](Task& task) {
        require_no_procedure<decltype(call_hook<Part>(*environment_, task, argument))>();
        call_hook<Part>(*environment_, task, argument);
      });
    }
    return exists;
  }

  Parts prototype_;
  std::optional<Parts> environment_;
};

}  // namespace lockstep::detail
