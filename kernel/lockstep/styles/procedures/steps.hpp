// A step is what spawn, fork, join, race and satisfy take: a procedure, a wait or a function. Each
// is run as a procedure.
#pragma once

#include <array>
#include <lockstep/core/captures.hpp>
#include <lockstep/styles/procedures/future.hpp>

namespace lockstep::detail {

template <class Step>
concept Awaitable = requires(Step& step) { step.await_resume(); };

template <Awaitable W>
Procedure<decltype(std::declval<W&>().await_resume())> awaiting(W wait) {
  co_return co_await wait;
}

template <class Function>
Procedure<std::invoke_result_t<Function&>> calling(Function function) {
  co_return function();
}

// The lambda lives in this frame, so its captures outlast the procedure that it makes.
template <class Lambda>
std::invoke_result_t<Lambda&> keeping(Lambda lambda) {
  co_return co_await lambda().named("lambda");
}

/// Among these are the addresses of what a lambda captures by reference, if it does.
template <class Lambda>
auto captured_addresses(const Lambda& lambda) {
  if constexpr (std::is_standard_layout_v<Lambda>) {
    return std::array<std::uintptr_t, 0>{};
  } else {
    return captured_words(lambda);
  }
}

template <class T>
Procedure<T> as_procedure(Procedure<T> procedure) {
  return procedure;
}

template <class Step>
auto as_procedure(Step step) {
  if constexpr (Awaitable<Step>) {
    return awaiting(std::move(step)).named("wait");
  } else if constexpr (requires { step().named(""); }) {
    const auto captured = captured_addresses(step);
    return keeping(std::move(step)).named("function").borrowing(captured);
  } else {
    static_assert(std::invocable<Step&>, "give a procedure, a wait, a future or a function");
    const auto captured = captured_addresses(step);
    return calling(std::move(step)).named("function").borrowing(captured);
  }
}

template <class Step>
auto start_step(Runtime& runtime, Step&& step, Address owner, bool fork) {
  require_safe_temporary<Step, std::invocable<Step&>>();
  return start(runtime, as_procedure(std::forward<Step>(step)), owner, fork);
}

}  // namespace lockstep::detail
