// A counted resource, such as a bank's tellers, that procedures take first come, first served.
#pragma once

#include <fmt/core.h>

#include <lockstep/procedures/line.hpp>

namespace lockstep {

/// A handle: its copies share the units.
class Resource {
  struct Units : Line {
    std::string name;
    std::int64_t capacity = 0;
    std::int64_t free = 0;
  };

 public:
  /// Gives its units back when it is destroyed. It is false if the wait timed out.
  class [[nodiscard]] Hold {
   public:
    Hold() = default;
    Hold(Units& units, std::int64_t count) : units_(&units), count_(count) { units.free -= count; }
    Hold(Hold&&) = default;
    ~Hold() { release(); }

    explicit operator bool() const { return units_ != nullptr; }

    void release() {
      if (const Ref<Units> units = std::move(units_)) {
        units->free += count_;
        units->nudge();
      }
    }

   private:
    Ref<Units> units_;
    std::int64_t count_ = 0;
  };

  class [[nodiscard("co_await it")]] Acquisition final : public LineWait {
   public:
    Acquisition(const Ref<Units>& units, std::int64_t count, Tick timeout)
        : LineWait(units, timeout), count_(count) {}

    [[nodiscard]] std::string describe() const override {
      return fmt::format("{} of the resource '{}'", count_, line<Units>().name);
    }

    Hold await_resume() {
      return serve([&] { return Hold(line<Units>(), count_); });
    }

   private:
    [[nodiscard]] bool available() const override { return line<Units>().free >= count_; }

    std::int64_t count_;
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
  Ref<Units> units_;
};

}  // namespace lockstep
