// Watchers and parallel passes are given no means to change the world. But C++ lets them capture a
// reference that has, so every way to a change passes this gate, which is closed while they run.
#pragma once

#include <cstdint>
#include <functional>
#include <lockstep/values/numbers/random.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep::detail {

class Gate {
 public:
  enum class Closure : std::uint8_t { none, for_watcher, for_evaluator, for_parallel_pass };

  [[nodiscard]] bool is_open() const { return closure_ == Closure::none; }
  [[nodiscard]] bool is_parallel() const { return closure_ == Closure::for_parallel_pass; }

  /// Comes before a change to `what`.
  void require_open(std::string_view what = "the simulation") const {
    if (!is_open()) [[unlikely]]
      refuse(what);
  }

  /// Comes before a change that cannot show in results, such as to a cache or the log.
  void require_one_thread() const {
    if (is_parallel()) require_open();
  }

  /// A model may keep a reference to this stream, so closed() checks that it is left alone.
  void guard(const Random& stream) { stream_ = &stream; }

  /// Does the work with the gate closed.
  void closed(Closure closure, auto work) {
    const Closure outer = std::exchange(closure_, closure);
    const Random before = *stream_;
    try {
      work();
      if (*stream_ != before) [[unlikely]]
        refuse("sim.random()");
      if (!loans_.empty()) [[unlikely]]
        check_loans(outer);
    } catch (...) {
      closure_ = outer;
      loans_.clear();
      throw;
    }
    closure_ = outer;
  }

  /// For a non-const accessor that is called while the gate is closed. A watcher may well use it
  /// only to read, so it fails only if `hash` gives another result once the watcher is done.
  void lend(std::string_view what, const void* value, std::function<std::uint64_t()> hash);

 private:
  struct Loan {
    std::string_view what;
    const void* value;
    std::function<std::uint64_t()> hash;
    std::uint64_t before;
  };

  [[noreturn]] void refuse(std::string_view what) const;
  void check_loans(Closure outer);

  Closure closure_ = Closure::none;
  const Random* stream_ = nullptr;
  std::vector<Loan> loans_;
};

}  // namespace lockstep::detail
