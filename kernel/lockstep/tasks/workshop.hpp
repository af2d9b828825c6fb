// Runs the task agents' cycle, as one activator among the model's others. It visits only agents
// to whom something has happened, so its cost follows events and not agents or cycles.
#pragma once

#include <lockstep/scheduling/activator.hpp>
#include <lockstep/tasks/task_agent.hpp>
#include <map>
#include <queue>

namespace lockstep {

class Workshop final : public Activator, public Doorbell {
 public:
  Workshop(Simulation& sim, Post& post, Journal& journal);

  /// Names a skill. One name always has the same types.
  const SkillRecord& skill(std::string_view name, const ValueCodec& arguments,
                           const ValueCodec& result);

  /// A skill that has been named. Any other is an InputError.
  [[nodiscard]] const SkillRecord& find_skill(std::string_view name) const;

  void enlist(TaskAgent& agent, Address address, Slot slot);
  void dismiss(Slot slot);
  void set_alarm(Tick deadline, Address agent, MessageId subtask);

  void execute(Self& scheduler) override;
  [[nodiscard]] Tick next_turn(Tick now) const override;

  /// Tasks that have been taken, and whose exit hook has not run.
  [[nodiscard]] std::int64_t pending() const { return pending_; }

  /// The task agent at this address, or null.
  [[nodiscard]] const TaskAgent* agent(Address address) const { return find(address); }

  /// Who waits for whom, a line each.
  [[nodiscard]] std::string describe_waits() const;

 private:
  struct Alarm {
    Tick deadline;
    Address agent;
    MessageId subtask;

    auto operator<=>(const Alarm&) const = default;
  };

  bool ring(Slot receiver, const Channel& channel, Place place) override;
  static bool note_answer(TaskAgent& requester, MessageId subtask);

  [[nodiscard]] TaskAgent* at(Slot slot) const {
    return slot < agents_.size() ? agents_[slot] : nullptr;
  }
  [[nodiscard]] TaskAgent* find(Address address) const {
    return at(sim_.population().find(address));
  }
  [[nodiscard]] TaskAgent::Waited* unanswered(const Alarm& alarm) const;
  void wake(TaskAgent& agent);
  void announce_queued();

  void visit(TaskAgent& agent, std::span<const Alarm> alarms);
  void take_any(Task& task, TaskAgent& agent);
  void take_request(Task& task, TaskAgent& agent, const Message<Request>& request);
  void take_answer(Task& task, TaskAgent& agent);
  [[nodiscard]] std::pair<Place, Place> awaited_answer(TaskAgent& agent) const;
  void settle(Task& task, TaskAgent& agent, TaskAgent::Waited& waited, Answer* answer);
  void award(Task& task, TaskAgent& agent, TaskAgent::Contract contract);
  void finish(Task& task, TaskAgent& agent);

  void set_state(TaskAgent& agent, TaskState state);

  void tell(const TaskAgent& agent, std::optional<Tick> finished) const {
    if (journal_.task_listeners.empty()) return;
    TaskView task = agent.task();
    task.finished = finished;
    journal_.task_listeners.tell(&TaskListener::on_task, task);
  }

  Simulation& sim_;
  Post& post_;
  Journal& journal_;
  ChannelOf<Request>& requests_;
  ChannelOf<Answer>& answers_;
  std::map<std::string, SkillRecord, std::less<>> skills_;
  std::vector<TaskAgent*> agents_;  // By slot.
  std::vector<std::pair<Address, Slot>> ready_;
  std::vector<std::pair<Address, Slot>> visiting_;
  mutable std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> alarms_;
  IdSet timed_out_;  // Subtasks whose answer is to be discarded.
  std::vector<std::pair<const TaskAgent*, TaskView>> arrived_;  // Requests of this cycle.
  std::int64_t pending_ = 0;
};

}  // namespace lockstep
