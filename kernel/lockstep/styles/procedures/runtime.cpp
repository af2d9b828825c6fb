// Starting and running strands. ending.cpp has how they end.
#include <fmt/format.h>

#include <lockstep/styles/procedures/mailroom.hpp>
#include <lockstep/styles/procedures/runtime.hpp>

namespace lockstep::detail {

void Wait::notify() { wake(); }

Runtime::Runtime(Engine& engine)
    : signals(engine.world.post, engine.world.journal), world_(engine.world) {}

Runtime::~Runtime() = default;

Mailroom& Runtime::mailroom() {
  if (!mailroom_) mailroom_ = std::make_unique<Mailroom>(world_.post);
  return *mailroom_;
}

void Runtime::start(Strand& strand, Frame* frame, Address owner, bool fork, Strand* parent) {
  intrusive_ptr_add_ref(&strand);  // Until it is over.
  ++live_;
  if (parent == nullptr) parent = running_;
  strand.runtime = this;
  strand.id = ++last_id_;
  strand.forked = fork;
  strand.owner = owner;
  if (frame != nullptr) {
    *frame = {frame->start, &strand, {.caller = nullptr}, strand.id, frame->name};
    strand.top = frame;
    ready_.push_back(strand);
  }
  const ProcedureId parent_id = parent == nullptr        ? 0
                                : parent->top != nullptr ? parent->top->id
                                                         : parent->id;
  announce(
      {strand.id, parent_id, strand.owner, frame != nullptr ? frame->name : strand.rule_name()});

  if (fork && parent != nullptr && parent->owner == owner) {
    parent->relations().forks.push_back(strand);
  } else if (world_.alive(owner)) {
    by_owner_[owner.id].push_back(strand);
  } else {
    end(strand, Ending::cancelled);
  }
}

void Runtime::require_lasting(std::uintptr_t borrowed, const char* name) const {
  if (!world_.transient_stack.holds(borrowed)) return;
  throw std::logic_error(fmt::format(
      "the procedure '{}' refers to a local variable or a temporary that is gone before it runs: "
      "take or capture that by value",
      name));
}

void Runtime::hash_events(Digest& digest) const {
  digest.add("event:", "signals", signals.sent());
  digest.add("event:", "wakeups", wakeups_);
}

void Runtime::call(Frame& caller, Frame& callee) {
  Strand& strand = *caller.strand;
  callee = {callee.start, &strand, {.caller = &caller}, ++last_id_, callee.name};
  strand.top = &callee;
  announce({callee.id, caller.id, strand.owner, callee.name});
}

Runtime::Queue& Runtime::timer_for(Tick deadline) {
  if (deadline == journal_.now) return ready_;
  auto timer = timers_.lower_bound(deadline);
  if (timer == timers_.end() || timer->first != deadline) {
    if (spare_timer_) spare_timer_.key() = deadline;
    timer = spare_timer_ ? timers_.insert(timer, std::move(spare_timer_))
                         : timers_.try_emplace(timer, deadline);
  }
  recent_deadline_ = deadline;
  return *(recent_timer_ = &timer->second);
}

void Runtime::take_first_timer() const {
  spare_timer_ = timers_.extract(timers_.begin());
  recent_deadline_ = -1;
}

Tick Runtime::next_due() const {
  if (!ready_.empty() || signals.active()) return journal_.now;
  // A timer whose waits have all ended must not keep the run alive.
  while (!timers_.empty() && timers_.begin()->second.empty()) take_first_timer();
  return timers_.empty() ? never : timers_.begin()->first;
}

void Runtime::end_tick() {
  if (!timers_.empty() && timers_.begin()->first == journal_.now) {
    take_first_timer();
    ready_.splice(ready_.end(), spare_timer_.mapped());
  }
  signals.let_in();
  std::int64_t beyond_limit =
      -std::min(most_wakeups, never / 2) - (100 * static_cast<std::int64_t>(live_));
  do {
    while (!ready_.empty()) {
      Strand& strand = ready_.front();
      ready_.pop_front();
      if (!ready_.empty()) {  // Fetch the next frame while this one runs.
        __builtin_prefetch(ready_.front().top);
        __builtin_prefetch(ready_.front().wait);
      }
      if (++beyond_limit > 0) [[unlikely]]
        note_suspect(strand, beyond_limit);
      resume(strand);
    }
  } while (signals.process_next() || give_up_one());
  if (!unseen_failures_.empty()) check_failures(false);
}

// A few more turns of the loop show who is in it.
void Runtime::note_suspect(const Strand& strand, std::int64_t beyond_limit) {
  if (beyond_limit == 1) suspects_.clear();
  if (suspects_.size() < 8) {
    suspects_.insert(fmt::format("{} of agent {}, after {}", strand.top->name, strand.owner.id,
                                 strand.wait != nullptr ? strand.wait->describe() : "its start"));
  }
  if (beyond_limit < 100) return;
  throw std::runtime_error(fmt::format(
      "procedures have woken over {} times without time passing, which looks like a loop: {}. "
      "Let one of them sleep or, if this is meant, call sim.allow_wakeups()",
      most_wakeups, fmt::join(suspects_, "; ")));
}

// Whether a strand at its deadline is to wait for the others of this tick, which may free what it
// wants. Its wake-up is hashed now, so that the digest is the same as if it had not waited.
bool Runtime::hold_out(Strand& strand) {
  if (ready_.empty() && !signals.has_unprocessed()) return false;
  if (!strand.overdue) wakeups_.add(journal_.now, strand.id);
  strand.overdue = true;
  overdue_.push_back(strand);
  return true;
}

bool Runtime::give_up_one() {
  if (overdue_.empty()) return false;
  wake(overdue_.front());
  return true;
}

void Runtime::resume(Strand& strand) {
  if (strand.in_line) {
    const Tick deadline = strand.wait->blocked_until();
    if (deadline == never) return;
    if (deadline > journal_.now) return set_timer(strand, deadline);
    if (deadline == journal_.now && strand.wait->outlasts_its_tick() && hold_out(strand)) return;
    strand.in_line = false;
  }
  strand.wait = nullptr;
  if (!strand.overdue) wakeups_.add(journal_.now, strand.id);
  strand.overdue = false;
  running_ = &strand;
  const Acting acting(world_.actor_trace, strand.owner);
  do {
    Frame* const frame = strand.top;
    frame->resume();
    end_awaited_value();
    if (strand.wait != nullptr) break;
    if (strand.top == frame) {
      thrown =
          std::make_exception_ptr(std::logic_error("it awaited something that is not Lockstep's"));
    }
    if (strand.top == frame || strand.top == nullptr) {
      const std::exception_ptr failure = std::exchange(thrown, nullptr);
      end(strand, failure ? Ending::failed : Ending::returned, failure);
    }
    // An exception travels on even through a strand that has been cancelled: it is not to be lost.
  } while (strand.ending == Ending::none || thrown);
  running_ = nullptr;
  if (!ending_.empty()) settle();
}

void Runtime::announce(const ProcedureView& procedure) const {
  listeners_.tell(&ProcedureListener::on_start, procedure);
}

void Runtime::announce(ProcedureId procedure, Ending ending) const {
  listeners_.tell(&ProcedureListener::on_end, procedure, ending);
}

void Runtime::for_each(
    const std::function<void(const ProcedureView&, const std::string&)>& visit) const {
  std::vector<std::pair<const Strand*, ProcedureId>> found;
  for (const auto& [owner, family] : by_owner_) {
    for (const Strand& strand : family) found.emplace_back(&strand, 0);
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Strand& strand = *found[i].first;
    if (!strand.relations_if_any) continue;
    for (const Strand& fork : strand.relations_if_any->forks) found.emplace_back(&fork, strand.id);
  }
  std::ranges::sort(found, {}, [](const auto& entry) { return entry.first->id; });

  for (const auto& [strand, parent] : found) {
    if (strand->top == nullptr) visit({strand->id, parent, strand->owner, strand->rule_name()}, "");
    for (const Frame* frame = strand->top; frame != nullptr; frame = frame->caller) {
      visit({frame->id, frame->caller != nullptr ? frame->caller->id : parent, strand->owner,
             frame->name},
            frame != strand->top      ? ""
            : strand->wait != nullptr ? strand->wait->describe()
                                      : "its start");
    }
  }
}

}  // namespace lockstep::detail
