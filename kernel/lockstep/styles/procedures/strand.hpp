// A strand is what a future stands for: a stack of procedures that have called each other, and that
// run or wait as one. It has no thread and no stack of its own.
#pragma once

#include <boost/intrusive/list.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <coroutine>
#include <exception>
#include <functional>
#include <lockstep/styles/procedures/frame.hpp>
#include <lockstep/styles/procedures/procedure_events.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace lockstep {

namespace detail {

class Runtime;
class Strand;
struct SignalRecord;

/// Shared within one simulation, and so within one thread.
template <class T>
using Counted = boost::intrusive_ref_counter<T, boost::thread_unsafe_counter>;
template <class T>
using Ref = boost::intrusive_ptr<T>;

/// A place in a list, which it leaves when it is destroyed. So unwinding a frame ends its waits.
template <class Tag>
using Hook =
    boost::intrusive::list_base_hook<boost::intrusive::tag<Tag>,
                                     boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;
template <class T, class Tag = T>
using HookList = boost::intrusive::list<T, boost::intrusive::base_hook<Hook<Tag>>,
                                        boost::intrusive::constant_time_size<false>>;

/// What a strand waits for. It lives in the waiting frame.
class Wait : public Hook<Wait> {
 public:
  explicit Wait(Tick timeout = never) : timeout_(timeout) {
    if (timeout < 0) throw std::invalid_argument("a wait cannot last less than 0 ticks");
  }

  Wait(const Wait&) = default;
  virtual ~Wait() = default;

  /// Such as "the signal 'go'".
  [[nodiscard]] virtual std::string describe() const = 0;

  /// Asked before a strand in line resumes, since what woke it may have been taken by now. If so,
  /// this is the tick up to which it would wait on.
  [[nodiscard]] virtual Tick blocked_until() const { return 0; }

  /// Whether it is blocked at its deadline, but would still take what came free in this tick.
  [[nodiscard]] virtual bool outlasts_its_tick() const { return false; }

  /// Takes a signal that matches, unless an evaluator rejects it. It has been taken out of its
  /// list, and goes back in if it wants more.
  virtual bool offer(SignalRecord& /*signal*/) { return false; }

  /// The agent that waits, or `outside`.
  [[nodiscard]] Address owner() const;

  /// What it waits for has happened.
  virtual void notify();

 protected:
  // Both are defined in runtime.hpp.

  /// Suspends the frame's strand, in this list if there is one, and returns the deadline.
  Tick begin(Frame& frame, HookList<Wait>* list);
  void wake();

 private:
  friend class Runtime;

  Strand* strand_ = nullptr;
  Tick timeout_;
};

/// What a wait has taken for a join, race or satisfy. It goes back unless the model gets the value.
struct Loan : Counted<Loan> {
  ~Loan() {
    if (give_back) give_back();
  }
  std::function<void()> give_back;
};

/// Marks the time from the result of a co_await to the end of that expression. A hold that is made
/// and destroyed within it was not kept. Holds share this, since they may outlive the runtime.
struct AwaitedValue : Counted<AwaitedValue> {
  Strand* strand = nullptr;  ///< Null outside such a time.
  std::uint64_t serial = 0;
};

struct Scheduled;
struct Sibling;

class Strand : public Hook<Scheduled>, public Hook<Sibling>, public Counted<Strand> {
 public:
  /// What most strands never need.
  struct Relations {
    HookList<Strand, Sibling> forks;  ///< In order of id.
    HookList<Wait> waits;             ///< For its end.
    std::vector<Ref<Loan>> loans;     ///< Those that are in its value.
    std::exception_ptr failure;
    std::string_view owner_type;
    bool failure_seen = false;
  };

  Strand() = default;
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  virtual ~Strand() = default;

  Ending ending = Ending::none;
  bool over = false;         ///< It has ended, and has also been unwound.
  bool in_line = false;      ///< What wakes it may be taken by another before it runs.
  bool forked : 1 = false;   ///< It is not meant to outlive what started it.
  bool is_wait : 1 = false;  ///< It only stands for a wait in a join, race or satisfy.
  bool overdue : 1 =
      false;  ///< Its wait has reached its deadline, and holds out to the end of the tick.
  Runtime* runtime = nullptr;
  Frame* top = nullptr;
  Wait* wait = nullptr;
  ProcedureId id = 0;
  Address owner;
  std::unique_ptr<Relations> relations_if_any;

  Relations& relations() {
    if (!relations_if_any) relations_if_any = std::make_unique<Relations>();
    return *relations_if_any;
  }

  /// Of a strand that has no frames because it combines others.
  [[nodiscard]] virtual std::string_view rule_name() const { return {}; }

  /// Whether it is a wait that has timed out or been refused.
  [[nodiscard]] virtual bool came_back_empty() const { return false; }
  /// Lets go of what it holds, once it is over.
  virtual void release() {}

  /// The model has seen its value, so what that took stays taken.
  void keep_loans() const {
    if (!relations_if_any) return;
    for (const Ref<Loan>& loan : relations_if_any->loans) loan->give_back = nullptr;
  }

  /// Why it has no value. Asking counts as awaiting the failure.
  std::exception_ptr take_failure();
};

inline Address Wait::owner() const { return strand_ != nullptr ? strand_->owner : outside; }

}  // namespace detail

/// Thrown by awaiting the future of a procedure that was cancelled.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the procedure that it awaited was cancelled") {}
};

}  // namespace lockstep
