// A stretch of a parallel pass that one thread runs, and what its agents have put off until after.
#pragma once

#include <exception>
#include <lockstep/world/self_base.hpp>
#include <memory_resource>
#include <vector>

namespace lockstep::detail {

/// Functions of an agent's Self, in the order in which they were added.
class Effects {
 public:
  struct Effect {
    AgentCall apply;
    void (*destroy)(void* function);
    void* function;
    Address author;
    Slot slot;
  };

  Effects() = default;
  Effects(const Effects&) = delete;
  Effects& operator=(const Effects&) = delete;
  ~Effects() { clear(); }

  /// The function gets an S, which is a Self or its base.
  template <class S, class F>
  void add(Address author, Slot slot, F function) {
    const auto apply = [](void* held, const RunningAgent& running) {
      S self(running);
      (*static_cast<F*>(held))(self);
    };
    effects_.push_back({apply, [](void* held) { std::destroy_at(static_cast<F*>(held)); },
                        new (memory_.allocate(sizeof(F), alignof(F))) F(std::move(function)),
                        author, slot});
  }

  [[nodiscard]] const std::vector<Effect>& all() const { return effects_; }

  void clear() {
    for (const Effect& effect : effects_) effect.destroy(effect.function);
    effects_.clear();
    memory_.release();
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<Effect> effects_;
};

// On cache lines of its own, as its neighbours are written by other threads.
struct alignas(128) Lane {
  std::vector<AgentRun> runs;
  Effects updates;   ///< The next values of its agents.
  Effects messages;  ///< And lines for the log.
  Effects children;
  Effects changes;
  std::exception_ptr error;
};

}  // namespace lockstep::detail
