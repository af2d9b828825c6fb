// A procedure is a coroutine that returns Procedure<T>. It does nothing until another awaits it, or
// it is spawned, forked or combined.
#pragma once

#include <lockstep/styles/procedures/promise.hpp>
#include <optional>

namespace lockstep {

template <class T>
class [[nodiscard("co_await it, or start it with self.spawn()")]] Procedure {
 public:
  explicit Procedure(detail::Returning<T>& promise) : promise_(&promise) {}
  Procedure(Procedure&& other) noexcept : promise_(std::exchange(other.promise_, nullptr)) {}

  ~Procedure() {
    if (promise_ != nullptr) promise_->destroy();
    if (detail::MayHold<T> && runtime_ != nullptr) runtime_->end_awaited_value();
  }

  /// Hands the frame over to the runtime, and says where its result goes.
  detail::Frame& release([[maybe_unused]] std::optional<detail::ValueOf<T>>& result) {
    if (promise_ == nullptr) throw std::logic_error("a procedure can be run only once");
    if constexpr (!std::is_void_v<T>) promise_->result = &result;
    return *std::exchange(promise_, nullptr);
  }

  /// Throws if it refers to a variable that is gone before a procedure that is started now runs.
  void require_lasting(const detail::Runtime& runtime) const {
    if (promise_ != nullptr && promise_->lowest_borrowed != 0)
      runtime.require_lasting(promise_->lowest_borrowed, promise_->name);
  }

  /// Notes what a lambda that it holds has captured by reference.
  Procedure borrowing(std::span<const std::uintptr_t> addresses) && {
    for (const std::uintptr_t address : addresses) promise_->note_borrowed(address);
    return std::move(*this);
  }

  /// Names it for the record, in place of its function.
  Procedure named(const char* name) && {
    if (promise_ != nullptr) promise_->name = name;
    return std::move(*this);
  }

  [[nodiscard]] static bool await_ready() { return false; }

  void await_suspend(std::coroutine_handle<> coroutine) {
    detail::Frame& caller = detail::Frame::of(coroutine);
    runtime_ = caller.strand->runtime;
    runtime_->call(caller, release(result_));
  }

  T await_resume() {
    if (runtime_->thrown) std::rethrow_exception(std::exchange(runtime_->thrown, nullptr));
    if constexpr (detail::MayHold<T>) runtime_->begin_awaited_value();
    if constexpr (!std::is_void_v<T>) return std::move(*result_);
  }

 private:
  detail::Returning<T>* promise_;
  detail::Runtime* runtime_ = nullptr;
  std::optional<detail::ValueOf<T>> result_;
};

namespace detail {

/// g++ 12 destroys the members of a struct or lambda twice if it is made inside a co_await
/// expression. So what may be written there takes only such temporaries as own nothing.
template <class Argument, bool IsLambda = false>
consteval void require_safe_temporary() {
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
  using T = std::remove_cvref_t<Argument>;
  static_assert(
      std::is_lvalue_reference_v<Argument> || std::is_trivially_destructible_v<T> ||
          !(IsLambda || std::is_aggregate_v<T>),
      "g++ 12 would destroy this twice: capture by reference, or name it before the co_await");
#endif
}

}  // namespace detail
}  // namespace lockstep
