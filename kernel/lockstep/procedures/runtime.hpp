// Runs a simulation's procedures. Every frame is resumed from one loop and never from another
// frame, so the machine's stack stays flat however deep the calls go.
#pragma once

#include <deque>
#include <functional>
#include <lockstep/procedures/strand.hpp>
#include <lockstep/signals/switchboard.hpp>
#include <map>
#include <set>
#include <unordered_map>

namespace lockstep {

class Mailroom;

class Runtime {
 public:
  Runtime(Simulation& sim, Post& post, Journal& journal);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  Switchboard signals;
  Mailroom& mailroom();

  /// In one tick, besides 100 for each procedure that is alive at its start.
  std::int64_t most_wakeups = 5'000'000;

  // For the simulation.

  [[nodiscard]] Tick next_due() const;

  /// Runs procedures and processes signals, until all wait and no signal is left.
  /// It throws if they never stop waking each other.
  void run_tick();

  /// Cancels a dead agent's procedures.
  void dismiss(Address agent);
  void cancel_all();

  /// Throws a failure that nobody has awaited, if nobody can any more.
  void check_failures(bool run_is_over);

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
  void leave(Frame& frame);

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

  void set_timer(Strand& strand, Tick deadline);
  void resume(Strand& strand);
  void note_suspect(const Strand& strand, std::int64_t beyond_limit);
  void settle();
  void unwind(Strand& root);
  void conclude(Strand& strand);
  void announce(const ProcedureView& procedure) const;
  void announce(ProcedureId procedure, Ending ending) const;

  Simulation& sim_;
  Post& post_;
  Journal& journal_;
  Queue ready_;
  mutable std::map<Tick, Queue> timers_;
  mutable std::map<Tick, Queue>::node_type spare_timer_;
  std::unordered_map<std::int64_t, Family> by_owner_;
  std::deque<Ref<Strand>> ending_;
  std::vector<Ref<Strand>> unseen_failures_;
  std::unique_ptr<Mailroom> mailroom_;
  std::set<std::string> suspects_;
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

}  // namespace lockstep
