// What a run can be told to do, and the queue in which those commands wait.
#pragma once

#include <deque>
#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/experiments/running/run_result.hpp>
#include <mutex>
#include <variant>

namespace lockstep::detail {

/// Runs up to this tick or the experiment's limit. A halt or a pause stops it earlier.
struct RunTo {
  Tick tick = never;
};

/// Adds a request to the stored experiment. The request is sent when the run goes on.
struct AddInput {
  UserInput input;
};

/// Commits all ticks so far, and waits until other programs can read them.
struct CommitTicks {};

/// Ends the run, and leaves the stored experiment as it is.
struct EndRun {
  Status status = Status::finished;
};

/// Ends the run, and makes the present tick the stored experiment's limit.
struct EndHere {
  Status status = Status::finished;
};

using RunCommand = std::variant<RunTo, AddInput, CommitTicks, EndRun, EndHere>;

/// Safe on any thread.
class RunQueue {
 public:
  /// Returns false, and drops the command, if the queue is closed.
  bool push(RunCommand command) {
    const std::scoped_lock lock(mutex_);
    if (is_open_) commands_.push_back(std::move(command));
    return is_open_;
  }

  std::optional<RunCommand> pop() {
    const std::scoped_lock lock(mutex_);
    if (commands_.empty()) return std::nullopt;
    RunCommand command = std::move(commands_.front());
    commands_.pop_front();
    return command;
  }

  /// Drops the commands that are waiting, and all later ones.
  void close() {
    const std::scoped_lock lock(mutex_);
    is_open_ = false;
    commands_.clear();
  }

 private:
  std::mutex mutex_;
  std::deque<RunCommand> commands_;
  bool is_open_ = true;
};

}  // namespace lockstep::detail
