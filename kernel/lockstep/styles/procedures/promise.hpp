// The compiler's side of a procedure: the promise at the start of its frame.
#pragma once

#include <malloc.h>

#include <cstdlib>
#include <lockstep/styles/procedures/runtime.hpp>
#include <optional>
#include <source_location>

namespace lockstep {

template <class T = void>
class Procedure;

namespace detail {

/// What a T is kept as: `Nothing` stands in for void.
template <class T>
using ValueOf = std::conditional_t<std::is_void_v<T>, Nothing, T>;

/// A result that could have a resource's hold in it.
template <class T>
concept MayHold = !std::is_trivially_destructible_v<ValueOf<T>>;

struct PromiseBase : Frame {
  // From malloc, which can tell a frame's size.
  static void* operator new(std::size_t size) {
    void* const frame = std::malloc(size);
    return frame != nullptr ? frame : throw std::bad_alloc();
  }
  static void operator delete(void* frame) { std::free(frame); }

  auto initial_suspend() noexcept {
    struct Beginning : std::suspend_always {
      Frame& frame;
      void await_suspend(std::coroutine_handle<> coroutine) const noexcept {
        frame.begin_at(coroutine);
      }
    };
    return Beginning{{}, *this};
  }

  void unhandled_exception() const noexcept { strand->runtime->thrown = std::current_exception(); }

  // The frame then destroys itself, and the runtime's loop resumes its caller.
  std::suspend_never final_suspend(
      std::source_location end = std::source_location::current()) noexcept {
    strand->runtime->leave(*this, end);
    return {};
  }

  /// A co_return comes here before the variables are destroyed, and the closing brace after.
  void on_return(std::source_location place) {
    if (!strand->relations_if_any) return;
    strand->runtime->cancel_forks_on_return(*this, {start, malloc_usable_size(start)}, place);
  }
};

template <class T>
struct Returning : PromiseBase {
  std::optional<T>* result = nullptr;

  void return_value(T value) {
    result->emplace(std::move(value));
    if (strand->relations_if_any) strand->runtime->cancel_forks(*this);
  }
};

template <>
struct Returning<void> : PromiseBase {
  void return_void(std::source_location place = std::source_location::current()) {
    on_return(place);
  }
};

/// The address that a parameter refers or points to, or 0.
template <class Parameter>
std::uintptr_t borrowed_by(const auto& argument) {
  using Value = std::remove_cvref_t<Parameter>;
  if constexpr (std::is_reference_v<Parameter> && !std::is_empty_v<Value> &&
                std::is_object_v<Value>) {
    return reinterpret_cast<std::uintptr_t>(std::addressof(argument));
  } else if constexpr (std::is_pointer_v<Value>) {
    return reinterpret_cast<std::uintptr_t>(argument);
  } else if constexpr (std::ranges::borrowed_range<Value> && std::ranges::contiguous_range<Value>) {
    return reinterpret_cast<std::uintptr_t>(std::ranges::data(argument));
  } else {
    return 0;
  }
}

template <class T, class... Parameters>
struct Promise : Returning<T> {
  Promise() = default;

  template <class... Arguments>
    requires(sizeof...(Arguments) == sizeof...(Parameters) && sizeof...(Arguments) > 0)
  explicit Promise(const Arguments&... arguments) {
    (this->note_borrowed(borrowed_by<Parameters>(arguments)), ...);
  }

  Procedure<T> get_return_object(const char* function = __builtin_FUNCTION()) {
    this->name = function;
    return Procedure<T>(*this);
  }
};

}  // namespace detail
}  // namespace lockstep

template <class T, class... Parameters>
struct std::coroutine_traits<lockstep::Procedure<T>, Parameters...> {
  static_assert(!((std::is_reference_v<Parameters> &&
                   std::same_as<std::remove_cvref_t<Parameters>, lockstep::Self>) ||
                  ...),
                "a procedure takes its Self by value, because it outlives the call that starts it");
  // NOLINTNEXTLINE(readability-identifier-naming)
  using promise_type = lockstep::detail::Promise<T, Parameters...>;
};
