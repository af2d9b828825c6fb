// Runs a simulation's procedures. Every frame is resumed from one loop and never from another
// frame, so the machine's stack stays flat however deep the calls go.
#pragma once

#include <deque>
#include <functional>
#include <lockstep/engine/engine.hpp>
#include <lockstep/styles/procedures/strand.hpp>
#include <lockstep/styles/procedures/switchboard.hpp>
#include <map>
#include <optional>
#include <set>
#include <source_location>
#include <unordered_map>

namespace lockstep::detail {

class Mailroom;

class Runtime final : public Part {
 public:
  explicit Runtime(Engine& engine);
  ~Runtime() override;

  Switchboard signals;
  Mailroom& mailroom();

  /// In one tick, besides 100 for each procedure that is alive at its start.
  std::int64_t most_wakeups = 5'000'000;

  [[nodiscard]] Tick next_due() const override;
  /// Runs procedures and processes signals, until all wait and no signal is left.
  /// It throws if they never stop waking each other.
  void end_tick() override;
  void on_death(Address agent) override;
  void hash_events(Digest& digest) const override;
  void for_each_pending(const MessageVisitor& visit) const override {
    signals.for_each_pending(visit);
  }
  void recall_after(MessageId last_kept) override { signals.recall_after(last_kept); }
  void finish() override { check_failures(true); }
  void shut_down() override;

  /// Visits each procedure that has not ended, with what it waits for unless it has called another.
  void for_each(
      const std::function<void(const ProcedureView&, const std::string& waiting_for)>& visit) const;

  /// Strands that have not ended.
  [[nodiscard]] std::size_t live() const { return live_; }

  // For futures and procedures.

  /// Starts a strand, with this frame or none. A fork ends with `parent` or else the running
  /// procedure, if that has the same owner.
  void start(Strand& strand, Frame* frame, Address owner, bool fork, Strand* parent = nullptr);

  /// Decides how a strand ends. It is unwound as soon as no procedure is running.
  void end(Strand& strand, Ending ending, std::exception_ptr failure = nullptr);

  void call(Frame& caller, Frame& callee);
  /// Unwinds the forks that a frame has made, which may use its variables.
  void cancel_forks(const Frame& frame);
  /// The same, where the variables may be gone. `memory` is all of the frame.
  void cancel_forks_on_return(const Frame& frame, std::span<const std::byte> memory,
                              std::source_location place);
  /// A frame has destroyed its variables, at the end of its function.
  void leave(Frame& frame, std::source_location end);
  /// Throws if the procedure was given an address that will dangle by the time that it runs.
  void require_lasting(std::uintptr_t borrowed, const char* name) const;

  /// The running procedure gets the result of a co_await, and has come to the end of that
  /// expression.
  void begin_awaited_value() {
    awaited_value->strand = running_;
    ++awaited_value->serial;
  }
  void end_awaited_value() const { awaited_value->strand = nullptr; }
  const Ref<AwaitedValue> awaited_value{new AwaitedValue};

  /// An exception on its way from a frame to its caller.
  std::exception_ptr thrown;

  // For waits.

  Tick suspend(Strand& strand, Wait& wait) {
    strand.wait = &wait;
    wait.strand_ = &strand;
    if (wait.timeout_ >= never - journal_.now) return never;
    set_timer(strand, journal_.now + wait.timeout_);
    return journal_.now + wait.timeout_;
  }

  void wake(Strand& strand) {
    strand.Hook<Scheduled>::unlink();
    ready_.push_back(strand);
  }

 private:
  using Queue = HookList<Strand, Scheduled>;
  using Family = HookList<Strand, Sibling>;

  void set_timer(Strand& strand, Tick deadline) {
    // Many procedures in a row often sleep until the same tick.
    (deadline == recent_deadline_ ? *recent_timer_ : timer_for(deadline)).push_back(strand);
  }
  Queue& timer_for(Tick deadline);
  void take_first_timer() const;
  void resume(Strand& strand);
  void note_suspect(const Strand& strand, std::int64_t beyond_limit);
  /// Throws a failure that nobody has awaited, if nobody can any more.
  void check_failures(bool run_is_over);
  bool hold_out(Strand& strand);
  bool give_up_one();
  void settle();
  void unwind(Strand& root);
  void conclude(Strand& strand);
  void announce(const ProcedureView& procedure) const;
  void announce(ProcedureId procedure, Ending ending) const;

  World& world_;
  Journal& journal_ = world_.journal;
  Listeners<ProcedureListener> listeners_ = journal_.listeners<ProcedureListener>();
  Hasher wakeups_;
  Queue ready_;
  Queue overdue_;
  mutable std::map<Tick, Queue> timers_;
  mutable std::map<Tick, Queue>::node_type spare_timer_;
  mutable Tick recent_deadline_ = -1;
  Queue* recent_timer_ = nullptr;
  std::unordered_map<std::int64_t, Family> by_owner_;
  std::deque<Ref<Strand>> ending_;
  std::vector<Ref<Strand>> unseen_failures_;
  std::unique_ptr<Mailroom> mailroom_;
  std::set<std::string> suspects_;
  std::optional<std::source_location> touched_on_return_;
  Strand* running_ = nullptr;
  bool settling_ = false;
  ProcedureId last_id_ = 0;
  std::size_t live_ = 0;
};

inline Tick Wait::begin(Frame& frame, HookList<Wait>* list) {
  if (list != nullptr) list->push_back(*this);
  return frame.strand->runtime->suspend(*frame.strand, *this);
}

inline void Wait::wake() { strand_->runtime->wake(*strand_); }

}  // namespace lockstep::detail
