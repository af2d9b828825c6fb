// How one agent performs one skill, with the types of the user's code hidden.
#pragma once

#include <lockstep/tasks/task.hpp>
#include <optional>

namespace lockstep {

class Behaviour {
 public:
  explicit Behaviour(Tick duration);
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;
  virtual ~Behaviour() = default;

  virtual void start(Task& task, const SkillData& arguments) = 0;
  virtual void on_answer(Task& /*task*/, const Reply& /*reply*/) {}
  virtual void on_timeout(Task& /*task*/, const Subtask& /*subtask*/) {}
  virtual SkillData finish(Task& task) = 0;

  const Tick duration;
};

/// Throws unless an answer can be due this long from now.
Tick checked_duration(Tick duration);

namespace detail {

// Lets the user's code leave out a last parameter that it does not need.
template <class Code, class Extra, class... Leading>
decltype(auto) call_with(Code&& code, const Extra& extra, Leading&... leading) {
  if constexpr (std::invocable<Code, Leading&..., const Extra&>) {
    return std::invoke(code, leading..., extra);
  } else {
    static_assert(std::invocable<Code, Leading&...>,
                  "a skill's code takes (Task&), then at most its arguments, a Reply or a Subtask");
    return std::invoke(code, leading...);
  }
}

// A skill that has no result may return void.
template <class R>
SkillData result_of(auto code) {
  if constexpr (std::is_void_v<decltype(code())>) {
    static_assert(std::same_as<R, Nothing>, "this skill must return its result");
    code();
    return pack(Nothing{});
  } else {
    static_assert(std::convertible_to<decltype(code()), R>,
                  "this is not the skill's type of result");
    return pack<R>(code());
  }
}

}  // namespace detail

/// A skill that is one function.
template <class A, class R, class Function>
class AtomicBehaviour final : public Behaviour {
 public:
  AtomicBehaviour(Function function, Tick duration)
      : Behaviour(duration), function_(std::move(function)) {}

  void start(Task& task, const SkillData& arguments) override {
    result_ = detail::result_of<R>(
        [&] { return detail::call_with(function_, arguments.template as<A>(), task); });
  }

  SkillData finish(Task& /*task*/) override { return std::move(result_); }

 private:
  Function function_;
  SkillData result_;
};

/// A skill that is a struct with `start`, `on_answer`, `on_timeout` and `finish`. Each task works
/// on a fresh copy, so its members are the environment that these share.
template <class A, class R, class Parts>
class CompositeBehaviour final : public Behaviour {
 public:
  CompositeBehaviour(Parts prototype, Tick duration)
      : Behaviour(duration), prototype_(std::move(prototype)) {}

  void start(Task& task, const SkillData& arguments) override {
    detail::call_with(&Parts::start, arguments.template as<A>(), environment_.emplace(prototype_),
                      task);
  }

  void on_answer(Task& task, const Reply& reply) override {
    if constexpr (requires { &Parts::on_answer; })
      detail::call_with(&Parts::on_answer, reply, *environment_, task);
  }

  void on_timeout(Task& task, const Subtask& subtask) override {
    if constexpr (requires { &Parts::on_timeout; }) {
      detail::call_with(&Parts::on_timeout, subtask, *environment_, task);
    } else {
      throw std::logic_error("a subtask '" + subtask.skill->name +
                             "' timed out, and the skill has no on_timeout");
    }
  }

  SkillData finish(Task& task) override {
    return detail::result_of<R>([&] {
      if constexpr (requires { &Parts::finish; }) return environment_->finish(task);
    });
  }

 private:
  Parts prototype_;
  std::optional<Parts> environment_;
};

}  // namespace lockstep
