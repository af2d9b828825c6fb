// The threads of one simulation.
#pragma once

#include <functional>
#include <memory>

namespace lockstep::detail {

class Workers {
 public:
  static constexpr int most = 1024;

  /// How many threads this process can run at once.
  static int cores();

  Workers();
  ~Workers();

  void set_count(int count);
  [[nodiscard]] int count() const { return count_; }

  /// Calls `job(0)` to `job(jobs - 1)` on the threads, and waits for them. A job must not throw.
  void run(std::size_t jobs, const std::function<void(std::size_t)>& job);

 private:
  struct Arena;

  int count_ = 1;
  std::unique_ptr<Arena> arena_;  // Made when first needed, so most runs start no threads.
};

}  // namespace lockstep::detail
