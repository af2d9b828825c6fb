// A procedure is a coroutine that returns Procedure<T>. It does nothing until another awaits it, or
// it is spawned, forked or combined.
#pragma once

#include <lockstep/procedures/runtime.hpp>
#include <lockstep/tasks/skill.hpp>
#include <optional>

namespace lockstep {

/// What a T is kept as: `Nothing` stands in for void.
template <class T>
using ValueOf = std::conditional_t<std::is_void_v<T>, Nothing, T>;

template <class T = void>
class Procedure;

namespace detail {

struct PromiseBase : Frame {
  static std::suspend_always initial_suspend() noexcept { return {}; }
  void unhandled_exception() const noexcept { strand->runtime->thrown = std::current_exception(); }

  // The frame then destroys itself, and the runtime's loop resumes its caller.
  std::suspend_never final_suspend() noexcept {
    strand->runtime->leave(*this);
    return {};
  }
};

template <class T>
struct Returning : PromiseBase {
  std::optional<T>* result = nullptr;

  void return_value(T value) { result->emplace(std::move(value)); }
};

template <>
struct Returning<void> : PromiseBase {
  static void return_void() {}
};

template <class T>
struct Promise : Returning<T> {
  Procedure<T> get_return_object(const char* function = __builtin_FUNCTION()) {
    this->name = function;
    return Procedure<T>(*this);
  }
};

}  // namespace detail

template <class T>
class [[nodiscard("co_await it, or start it with self.spawn()")]] Procedure {
 public:
  explicit Procedure(detail::Promise<T>& promise) : promise_(&promise) {}
  Procedure(Procedure&& other) noexcept : promise_(std::exchange(other.promise_, nullptr)) {}

  ~Procedure() {
    if (promise_ != nullptr) promise_->handle().destroy();
  }

  /// Hands the frame over to the runtime, and says where its result goes.
  Frame& release([[maybe_unused]] std::optional<ValueOf<T>>& result) {
    if (promise_ == nullptr) throw std::logic_error("a procedure can be run only once");
    if constexpr (!std::is_void_v<T>) promise_->result = &result;
    return *std::exchange(promise_, nullptr);
  }

  /// Names it for the record, in place of its function.
  Procedure named(const char* name) && {
    if (promise_ != nullptr) promise_->name = name;
    return std::move(*this);
  }

  [[nodiscard]] static bool await_ready() { return false; }

  template <std::derived_from<Frame> Caller>
  void await_suspend(std::coroutine_handle<Caller> caller) {
    runtime_ = caller.promise().strand->runtime;
    runtime_->call(caller.promise(), release(result_));
  }

  T await_resume() {
    if (runtime_->thrown) std::rethrow_exception(std::exchange(runtime_->thrown, nullptr));
    if constexpr (!std::is_void_v<T>) return std::move(*result_);
  }

 private:
  detail::Promise<T>* promise_;
  Runtime* runtime_ = nullptr;
  std::optional<ValueOf<T>> result_;
};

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

}  // namespace lockstep

template <class T, class... Parameters>
struct std::coroutine_traits<lockstep::Procedure<T>, Parameters...> {
  static_assert(!((std::is_reference_v<Parameters> &&
                   std::same_as<std::remove_cvref_t<Parameters>, lockstep::Self>) ||
                  ...),
                "a procedure takes its Self by value, because it outlives the call that starts it");
  using promise_type = lockstep::detail::Promise<T>;  // NOLINT(readability-identifier-naming)
};
