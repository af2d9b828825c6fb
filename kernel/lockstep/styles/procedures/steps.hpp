// A step is what spawn, fork, join, race and satisfy take: a procedure, a wait or a function. Each
// is run as a procedure.
#pragma once

#include <array>
#include <cstring>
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

/// The words of a lambda, among which are the addresses of what it captures by reference. Empty
/// unless it has such a capture, and no member whose bytes could be left over from something else.
template <class Lambda>
auto captured_words([[maybe_unused]] const Lambda& lambda) {
#ifdef __clang__
  constexpr bool is_plain = std::has_unique_object_representations_v<Lambda>;
#else
  constexpr bool is_plain = std::is_trivially_copyable_v<Lambda>;
#endif
  constexpr bool has_references = is_plain && !std::is_standard_layout_v<Lambda>;
  std::array<std::uintptr_t, has_references ? sizeof(Lambda) / sizeof(std::uintptr_t) : 0> words{};
  if constexpr (has_references) {
    Lambda copy = lambda;
#ifndef __clang__
    __builtin_clear_padding(&copy);
#endif
    std::memcpy(words.data(), &copy, sizeof words);
  }
  return words;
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
    const auto captured = captured_words(step);
    return keeping(std::move(step)).named("function").borrowing(captured);
  } else {
    static_assert(std::invocable<Step&>, "give a procedure, a wait, a future or a function");
    const auto captured = captured_words(step);
    return calling(std::move(step)).named("function").borrowing(captured);
  }
}

template <class Step>
auto start_step(Runtime& runtime, Step&& step, Address owner, bool fork) {
  require_safe_temporary<Step, std::invocable<Step&>>();
  return start(runtime, as_procedure(std::forward<Step>(step)), owner, fork);
}

}  // namespace lockstep::detail
