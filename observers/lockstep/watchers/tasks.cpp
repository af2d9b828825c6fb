// The `tasks` watcher: each task's progress, each change of a task agent's state, and the number of
// pending tasks.
#include <lockstep/watchers/watcher_type.hpp>

namespace lockstep {
namespace {

class Tasks final : public Watcher, public TaskListener {
 public:
  explicit Tasks(const Watching& watching)
      : recorder_(watching.recorder),
        window_(watching.schedule),
        tasks_(recorder_.table("tasks",
                               {{"task", ValueType::integer},
                                {"parent", ValueType::integer},
                                {"agent", ValueType::address},
                                {"skill", ValueType::text},
                                {"requested", ValueType::integer},
                                {"started", ValueType::integer},
                                {"finished", ValueType::integer}},
                               schema::Destination::events)),
        states_(recorder_.table("task_states",
                                {{"agent", ValueType::address}, {"state", ValueType::text}},
                                schema::Destination::builtin_series)) {}

  void on_task(const TaskView& task) override {
    if (!window_.covers(task.requested)) return;
    tasks_.add(task.id, task.parent != 0 ? std::optional(task.parent) : std::nullopt, task.agent,
               task.skill->name, task.requested, task.started, task.finished);
  }

  void on_state(Address agent, TaskState state) override {
    if (window_.covers(sim().now())) states_.add(agent, state);
  }

  void observe() {
    const Workshop* const workshop = sim().tasks();
    recorder_.metric(sim().now(), "tasks.pending", workshop != nullptr ? workshop->pending() : 0);
  }

 private:
  Recorder& recorder_;
  Schedule window_;
  Table& tasks_;
  Table& states_;
};

void attach(Watching& watching) { watching.watch_once(Tasks(watching)); }

}  // namespace

WatcherType tasks_watcher() {
  return {"tasks", "Task agents' work, in tasks, task_states and the metric tasks.pending", attach};
}

}  // namespace lockstep
