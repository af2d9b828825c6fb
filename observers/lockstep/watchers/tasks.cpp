// The `tasks` watcher: each task's progress, each change of a task agent's state, and the number of
// pending tasks.
#include <lockstep/watchers/watcher_type.hpp>

namespace lockstep::detail {
namespace {

class Tasks final : public Watcher, public TaskListener {
 public:
  explicit Tasks(const Watching& watching)
      : window_(watching.schedule),
        tasks_(watching.recorder.table("tasks",
                                       {{"task", ValueType::integer},
                                        {"parent", ValueType::integer},
                                        {"agent", ValueType::address},
                                        {"skill", ValueType::text},
                                        {"requested", ValueType::integer},
                                        {"started", ValueType::integer},
                                        {"finished", ValueType::integer}},
                                       schema::Destination::events)),
        states_(watching.recorder.table("task_states",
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

 private:
  Schedule window_;
  Table& tasks_;
  Table& states_;
};

struct Backlog : Watcher {
  Recorder& recorder;

  void observe() const {
    const TaskScheduler* const tasks = sim().part<TaskScheduler>();
    recorder.metric(sim().now(), "tasks.pending", tasks != nullptr ? tasks->pending() : 0);
  }
};

void attach(Watching& watching) {
  watching.listen_once(Tasks(watching));
  watching.watch(Backlog{{}, watching.recorder});
}

}  // namespace

WatcherType tasks_watcher() {
  return {"tasks", "Task agents' work, in tasks, task_states and the metric tasks.pending", attach};
}

}  // namespace lockstep::detail
