// A counted resource, such as a bank's tellers, that procedures take first come, first served.
#pragma once

#include <fmt/core.h>

#include <lockstep/styles/procedures/line.hpp>

namespace lockstep {

/// A handle: its copies share the units.
class Resource {
  struct Units : detail::Line {
    std::string name;
    std::int64_t capacity = 0;
    std::int64_t free = 0;
    detail::Ref<detail::AwaitedValue> awaited_value;  // Of the runtime whose procedures take them.
  };

 public:
  /// Gives its units back when it is destroyed. It is false if the wait timed out.
  class [[nodiscard]] Hold {
   public:
    Hold() = default;
    Hold(Units& units, std::int64_t count) : units_(&units), count_(count), made_in_(serial()) {
      units.free -= count;
    }
    /// After a timeout.
    explicit Hold(detail::Strand& waiter) : refused_(&waiter) {}
    Hold(Hold&& other) noexcept
        : units_(std::move(other.units_)),
          count_(other.count_),
          made_in_(serial()),
          refused_(std::move(other.refused_)) {}
    ~Hold() {
      if (made_in_ != 0 && made_in_ == serial()) [[unlikely]]
        fail_as_dropped();
      if (refused_) [[unlikely]]
        fail_as_untested();
      release();
    }

    explicit operator bool() const {
      refused_.reset();
      return units_ != nullptr;
    }

    void release() {
      refused_.reset();
      if (const detail::Ref<Units> units = std::move(units_)) {
        units->free += count_;
        units->nudge();
      }
    }

   private:
    // Of the co_await expression that is being evaluated, or 0.
    [[nodiscard]] std::uint64_t serial() const {
      return units_ && units_->awaited_value->strand != nullptr ? units_->awaited_value->serial : 0;
    }

    void fail_as_dropped() const {
      detail::Strand& strand = *units_->awaited_value->strand;
      strand.runtime->end(strand, Ending::failed,
                          std::make_exception_ptr(std::logic_error(
                              fmt::format("a hold on '{}' was dropped at once, which gives the "
                                          "units back: keep the result of the "
                                          "co_await in a variable",
                                          units_->name))));
    }

    void fail_as_untested() const {
      if (refused_->ending != Ending::none) return;
      refused_->runtime->end(
          *refused_, Ending::failed,
          std::make_exception_ptr(std::logic_error("a wait for a resource timed out, and the "
                                                   "procedure went on without testing its hold")));
    }

    detail::Ref<Units> units_;
    std::int64_t count_ = 0;
    std::uint64_t made_in_ = 0;
    mutable detail::Ref<detail::Strand>
        refused_;  // The waiter, until it has learnt of its timeout.
  };

  class [[nodiscard("co_await it")]] Acquisition final : public detail::LineWait {
   public:
    Acquisition(const detail::Ref<Units>& units, std::int64_t count, Tick timeout)
        : detail::LineWait(units, timeout), count_(count) {}
    Acquisition(const Acquisition&) = default;
    Acquisition(Acquisition&&) = default;
    ~Acquisition() override {
      if (runtime_ != nullptr) runtime_->end_awaited_value();
    }

    [[nodiscard]] std::string describe() const override {
      return fmt::format("{} of the resource '{}'", count_, line<Units>().name);
    }

    [[nodiscard]] bool outlasts_its_tick() const override { return blocked(); }

    // Even a hold that is granted at once must know the runtime.
    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): co_await looks these up by name.
    [[nodiscard]] static bool await_ready() { return false; }
    bool await_suspend(std::coroutine_handle<> frame) {
      runtime_ = detail::Frame::of(frame).strand->runtime;
      if (!blocked()) return false;
      get_in_line(detail::Frame::of(frame));
      return true;
    }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

    Hold await_resume() {
      line<Units>().awaited_value = runtime_->awaited_value;
      runtime_->begin_awaited_value();
      return serve([&] { return Hold(line<Units>(), count_); },
                   [&] { return Hold(*runtime_->awaited_value->strand); });
    }

   private:
    [[nodiscard]] bool available() const override { return line<Units>().free >= count_; }

    std::int64_t count_;
    detail::Runtime* runtime_ = nullptr;
  };

  Resource(std::string name, std::int64_t capacity) : units_(new Units) {
    if (capacity < 1)
      throw std::invalid_argument(fmt::format("the resource '{}' needs a capacity from 1", name));
    units_->name = std::move(name);
    units_->capacity = units_->free = capacity;
  }

  /// const auto hold = co_await tellers.acquire();
  Acquisition acquire(std::int64_t count = 1, detail::Ticks timeout = never) const {
    if (count < 1 || count > units_->capacity) {
      throw std::invalid_argument(fmt::format("cannot take {} of the {} units of '{}'", count,
                                              units_->capacity, units_->name));
    }
    return {units_, count, timeout};
  }

  [[nodiscard]] std::int64_t free() const { return units_->free; }

  /// How many procedures are in line. It counts them.
  [[nodiscard]] std::size_t waiting() const { return units_->waits.size(); }

 private:
  detail::Ref<Units> units_;
};

}  // namespace lockstep
