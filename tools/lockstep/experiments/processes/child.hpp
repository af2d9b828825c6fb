// Does work in a copy of this process, so that a model which crashes, or keeps state in a global,
// harms nothing else. The caller must have no other threads at work.
#pragma once

#include <sys/types.h>

#include <functional>
#include <lockstep/experiments/processes/model_position.hpp>
#include <lockstep/experiments/processes/shared.hpp>
#include <optional>
#include <string>

namespace lockstep::detail {

/// Describes a status from waitpid.
std::string cause_of_death(int status);

class Child {
 public:
  struct End {
    std::string result;        ///< What the work returned.
    std::string crash;         ///< How the process died, if the work did not return.
    bool exited_well = false;  ///< Whether it ended with code 0, as after an exec.
    bool timed_out = false;
    ModelPosition position{};  ///< Where it died. Not set if the work threw.
  };

  /// What the work prints goes to standard error. The child dies with its parent.
  explicit Child(const std::function<std::string()>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Waits this long at most for it to end.
  std::optional<End> poll(int milliseconds = 0);
  End wait();

  void signal(int number) const;

  /// In a child that repeats another: prints nothing, and leaves no core dump.
  static void keep_quiet();

  /// In a child: sets a timer that ends the child as timed out. Each call restarts it, and 0 stops
  /// it.
  static void allow_seconds(double seconds);

 private:
  Shared<ModelPosition> position_;
  pid_t id_ = 0;
  int pipe_ = -1;
  std::string received_;
};

/// Calls `work(0)` to `work(count - 1)`, each in a child and `jobs` at a time, and passes their
/// ends to `take` in that order.
void in_children(std::size_t count, int jobs, const std::function<std::string(std::size_t)>& work,
                 const std::function<void(std::size_t, Child::End)>& take);

}  // namespace lockstep::detail
