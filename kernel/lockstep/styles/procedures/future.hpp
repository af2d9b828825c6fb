// A future is the result of a procedure that runs on its own. Any number may await it.
#pragma once

#include <lockstep/styles/procedures/procedure.hpp>

namespace lockstep {

namespace detail {

template <class T>
struct StrandOf : Strand {
  std::optional<ValueOf<T>> result;

  [[nodiscard]] bool came_back_empty() const override {
    if constexpr (std::is_constructible_v<bool, const ValueOf<T>&>)
      return is_wait && result && !*result;
    return false;
  }

  /// The value, moved out if it cannot be copied, or else the failure.
  ValueOf<T> take() {
    if (ending != Ending::returned) std::rethrow_exception(take_failure());
    if constexpr (std::is_void_v<T>) {
      return {};
    } else if constexpr (std::copy_constructible<T>) {
      return *result;
    } else {
      return std::move(*result);
    }
  }
};

}  // namespace detail

template <class T = void>
class Future {
 public:
  explicit Future(detail::Ref<detail::StrandOf<T>> strand) : strand_(std::move(strand)) {}

  /// `none` while it runs.
  [[nodiscard]] Ending ending() const {
    if (strand_->ending == Ending::returned) strand_->keep_loans();
    return strand_->ending;
  }
  [[nodiscard]] bool done() const { return ending() != Ending::none; }

  /// Unwinds it and its forks: at once, or when the calling procedure next waits.
  void cancel() const {
    if (strand_->ending == Ending::none) strand_->runtime->end(*strand_, Ending::cancelled);
  }

  /// The result of one that is done. It rethrows a failure, and throws Cancelled if it was.
  T get() const {
    if (!done()) throw std::logic_error("the future is not done; co_await it");
    return static_cast<T>(strand_->take());
  }

  auto operator co_await() const { return Awaiter(*this); }

  [[nodiscard]] const detail::Ref<detail::StrandOf<T>>& strand() const { return strand_; }

 private:
  struct Awaiter;

  detail::Ref<detail::StrandOf<T>> strand_;
};

template <class T>
struct Future<T>::Awaiter final : detail::Wait {
  explicit Awaiter(Future future) : future(std::move(future)) {}
  Awaiter(const Awaiter&) = default;
  ~Awaiter() override {
    if (resumed_in != nullptr) resumed_in->end_awaited_value();
  }

  [[nodiscard]] std::string describe() const override {
    return "procedure " + std::to_string(future.strand_->id);
  }
  [[nodiscard]] bool await_ready() const { return future.strand_->over; }
  void await_suspend(std::coroutine_handle<> frame) {
    begin(detail::Frame::of(frame), &future.strand_->relations().waits);
  }
  T await_resume() {
    if constexpr (detail::MayHold<T>) (resumed_in = future.strand_->runtime)->begin_awaited_value();
    return future.get();
  }

  Future future;
  detail::Runtime* resumed_in = nullptr;
};

namespace detail {

template <class T>
Future<T> start(Runtime& runtime, Procedure<T> procedure, Address owner, bool fork,
                Strand* parent = nullptr) {
  procedure.require_lasting(runtime);
  Ref<StrandOf<T>> strand(new StrandOf<T>);
  runtime.start(*strand, &procedure.release(strand->result), owner, fork, parent);
  return Future<T>(std::move(strand));
}

}  // namespace detail
}  // namespace lockstep
