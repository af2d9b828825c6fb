// Knows which part of the machine's stack holds the variables of the model's code that is running.
// They will be gone by the time that anything started now runs, so a pointer to one would dangle.
#pragma once

#include <cstdint>
#include <utility>

namespace lockstep::detail {

class TransientStack {
 public:
  /// Does the work. All that it puts on the stack is transient.
  [[gnu::noinline]] void during(auto&& work) {
    struct Restore {
      std::uintptr_t& base;
      std::uintptr_t outer;
      ~Restore() { base = outer; }
    } const restore{base_, base_};
    if (base_ == 0) base_ = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    work();
  }

  [[nodiscard]] bool holds(std::uintptr_t address) const {
    return address < base_ && may_hold(address);
  }

  /// False for an address that is below the stack, which grows downwards.
  [[gnu::noinline]] static bool may_hold(std::uintptr_t address) {
    return address >= reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  }

 private:
  std::uintptr_t base_ = 0;
};

}  // namespace lockstep::detail
