// Runs the task agents' cycle, which takes its turn among the model's activators. When a message
// arrives for a task agent, that agent is marked as awake. The cycle visits only those, so its cost
// follows events, and not agents or cycles.
#pragma once

#include <lockstep/styles/tasks/task_agent.hpp>
#include <queue>

namespace lockstep::detail {

class TaskScheduler final : public Part, private ArrivalHandler {
 public:
  explicit TaskScheduler(Engine& engine);

  /// Names a skill. One name always has the same types.
  const SkillRecord& skill(std::string_view name, const ValueCodec& arguments,
                           const ValueCodec& result);
  /// A skill that has been named. Any other is an InputError.
  [[nodiscard]] const SkillRecord& find_skill(std::string_view name) const;

  void enlist(TaskAgent& agent, World::Newborn newborn);

  /// Tasks that have been taken, and whose exit hook has not run.
  [[nodiscard]] std::int64_t pending() const { return pending_; }
  /// The task agent at this address, or null.
  [[nodiscard]] const TaskAgent* agent(Address address) const { return find(address); }

  // For Task.

  SubtaskReceipt ask(TaskAgent& agent, Recipient to, const SkillRecord& skill, Boxed arguments,
                     SubtaskOptions options);
  SubtaskReceipt call_for_bids(TaskAgent& agent, Role bidders, const SkillRecord& skill,
                               Boxed arguments, SubtaskOptions options);

  void on_dying(Address address, Slot slot) override;
  void hash_events(Digest& digest) const override { digest.add("event:", "task_states", states_); }
  /// Who waits for whom, a line each.
  [[nodiscard]] std::string deadlock() const override;
  void remark(std::vector<std::string>& remarks) const override;

 private:
  class Cycle;

  struct Alarm {
    Tick deadline;
    Address agent;
    MessageId subtask;

    auto operator<=>(const Alarm&) const = default;
  };

  // Who is to be visited, in task_scheduler.cpp.

  bool on_arrival(Slot receiver, const Channel& channel, Place place) override;
  static bool note_answer(TaskAgent& requester, MessageId subtask);
  [[nodiscard]] TaskAgent* at(Slot slot) const {
    return slot < agents_.size() ? agents_[slot] : nullptr;
  }
  [[nodiscard]] TaskAgent* find(Address address) const {
    return at(world_.population.find(address));
  }
  [[nodiscard]] TaskAgent::Awaited* unanswered(const Alarm& alarm) const;
  void wake(TaskAgent& agent);
  [[nodiscard]] Tick next_cycle() const;
  void run_cycle();
  void announce_queued();

  // A visit, in cycle.cpp.

  void visit(const Turn& turn, std::span<const Alarm> alarms);
  Channel* mail_for(const TaskAgent& agent);
  void take_any(const Turn& turn);
  void take_request(const Turn& turn, const Message<Request>& request);
  void take_answer(const Turn& turn);
  [[nodiscard]] std::pair<Place, Place> awaited_answer(TaskAgent& agent) const;
  void finish_task(const Turn& turn);
  void set_state(TaskAgent& agent, TaskState state);
  void tell(const TaskAgent& agent, std::optional<Tick> finished) const;

  // Subtasks, in subtasks.cpp.

  /// Sends a request that the task then waits for, as a part of a contract if one is given.
  Receipt send(TaskAgent& agent, Recipient to, const SkillRecord& skill, Boxed arguments,
               SubtaskOptions options, std::uint32_t contract = TaskAgent::no_contract);
  static SubtaskReceipt note_refusal(TaskAgent& agent, Receipt receipt, Recipient to,
                                     Subtask subtask);
  void settle(const Turn& turn, TaskAgent::Awaited& awaited, Answer* answer);
  void award(const Turn& turn, TaskAgent::Contract contract);
  static void time_out(const Turn& turn, const Subtask& subtask, Outcome cause = Outcome::ok);
  static void time_out_refusals(const Turn& turn);

  World& world_;
  Listeners<TaskListener> listeners_ = world_.journal.listeners<TaskListener>();
  ChannelOf<Request>& requests_ = world_.post.channel_of<Request>();
  ChannelOf<Answer>& answers_ = world_.post.channel_of<Answer>();
  std::map<std::string, SkillRecord, std::less<>> skills_;
  std::vector<TaskAgent*> agents_;  // By slot.
  std::vector<std::pair<Address, Slot>> ready_;
  std::vector<std::pair<Address, Slot>> visiting_;
  mutable std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> alarms_;
  IdSet timed_out_;  // Subtasks whose answer is to be discarded.
  std::vector<std::pair<const TaskAgent*, TaskView>> arrived_;  // Requests of this cycle.
  std::map<std::string_view, std::int64_t> discarded_;          // By type.
  std::int64_t pending_ = 0;
  Hasher states_;
};

}  // namespace lockstep::detail
