// What watchers can learn of task agents.
#pragma once

#include <array>
#include <lockstep/world/post/message.hpp>
#include <optional>

namespace lockstep {

namespace detail {

struct SkillRecord;

}  // namespace detail

enum class TaskState : std::uint8_t { idle, waiting_for_answer, busy };

constexpr auto enum_names(TaskState /*tag*/) {
  return std::array{"idle", "waiting-for-answer", "busy"};
}

/// A task, as far as it has come.
struct TaskView {
  MessageId id = 0;      ///< Its request's.
  MessageId parent = 0;  ///< 0 unless it is a subtask.
  Address agent;
  const detail::SkillRecord* skill = nullptr;
  Tick requested = 0;              ///< The request reached the agent.
  std::optional<Tick> started{};   ///< The agent took it.
  std::optional<Tick> finished{};  ///< The answer left.
};

/// A watcher that also derives from this hears what task agents do.
class TaskListener {
 public:
  virtual void on_task(const TaskView& /*task*/) {}
  virtual void on_state(Address /*agent*/, TaskState /*state*/) {}

 protected:
  ~TaskListener() = default;
};

}  // namespace lockstep
