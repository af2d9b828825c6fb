// A constant that is made when it is first needed. Use it in place of a function's `static const`.
//
// A sweep compares the program's static memory before and after a run, to see whether the model has
// changed a global. The mark tells it that the word after it is not one of those.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace lockstep::detail {

inline constexpr std::uint64_t constant_mark = 0x4c6b5374'436f6e73;

template <class T>
class Constant {
 public:
  const T& get(T (*make)()) {
    const T* const value = value_.load(std::memory_order_acquire);
    return value != nullptr ? *value : first(make);
  }

 private:
  [[gnu::noinline]] const T& first(T (*make)()) {
    auto made = std::make_unique<const T>(make());
    const T* earlier = nullptr;
    return value_.compare_exchange_strong(earlier, made.get()) ? *made.release() : *earlier;
  }

  [[maybe_unused]] std::uint64_t mark_ = constant_mark;
  std::atomic<const T*> value_{};
};

}  // namespace lockstep::detail
