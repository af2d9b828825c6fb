// How strands end. Nothing is unwound while a procedure runs, since that may use the frames of the
// ones that it was forked from, and nothing here recurses, since trees of forks can be deep.
#include <lockstep/core/errors.hpp>
#include <lockstep/procedures/mailroom.hpp>
#include <lockstep/procedures/runtime.hpp>
#include <lockstep/simulation.hpp>

namespace lockstep {
namespace {

Strand* last_fork(const Strand& strand) {
  const auto& relations = strand.relations_if_any;
  return relations && !relations->forks.empty() ? &relations->forks.back() : nullptr;
}

}  // namespace

std::exception_ptr Strand::take_failure() {
  if (ending != Ending::failed) return std::make_exception_ptr(Cancelled());
  relations().failure_seen = true;
  return relations().failure;
}

void Runtime::end(Strand& strand, Ending ending, std::exception_ptr failure) {
  if (strand.over) return;
  if (strand.ending == Ending::none) {
    strand.ending = ending;
    ending_.emplace_back(&strand);
  }
  if (failure) {
    const Population& population = sim_.population();
    strand.ending = Ending::failed;
    strand.relations().failure = std::move(failure);
    const Slot slot = population.find(strand.owner);
    strand.relations().owner_type = slot == no_slot ? "dead" : population.chunk(slot).type.name;
    unseen_failures_.emplace_back(&strand);
  }
  if (running_ == nullptr) settle();
}

void Runtime::settle() {
  if (std::exchange(settling_, true)) return;
  while (!ending_.empty()) {
    const Ref<Strand> strand = std::move(ending_.front());
    ending_.pop_front();
    if (!strand->over) unwind(*strand);
  }
  settling_ = false;
}

// Forks go first, the youngest before the others, as they may use their parent's variables.
void Runtime::unwind(Strand& root) {
  std::vector<Strand*> parents;
  for (Strand* strand = &root;;) {
    if (strand->ending == Ending::none) strand->ending = Ending::cancelled;
    if (Strand* const fork = last_fork(*strand)) {
      parents.push_back(std::exchange(strand, fork));
      continue;
    }
    conclude(*strand);
    if (parents.empty()) return;
    strand = parents.back();
    parents.pop_back();
  }
}

void Runtime::conclude(Strand& strand) {
  const Ref<Strand> kept(&strand, false);  // The reference that start() took.
  strand.wait = nullptr;
  while (Frame* const frame = strand.top) {
    strand.top = frame->caller;
    if (frame->caller != nullptr) announce(frame->id, Ending::cancelled);
    frame->handle().destroy();
  }
  strand.release();
  strand.Hook<Scheduled>::unlink();
  strand.Hook<Sibling>::unlink();
  strand.over = true;
  --live_;
  announce(strand.id, strand.ending);
  if (!strand.relations_if_any) return;
  for (HookList<Wait>& waits = strand.relations().waits; !waits.empty();) {
    Wait& wait = waits.front();
    waits.pop_front();
    wait.notify();
  }
}

void Runtime::leave(Frame& frame) {
  // Ids grow, so a frame's forks are those that are younger than it.
  for (Strand* fork = nullptr; (fork = last_fork(*frame.strand)) != nullptr && fork->id > frame.id;)
    unwind(*fork);
  frame.strand->top = frame.caller;
  if (frame.caller != nullptr) announce(frame.id, thrown ? Ending::failed : Ending::returned);
}

void Runtime::dismiss(Address agent) {
  if (mailroom_) mailroom_->forget(agent);
  auto entry = by_owner_.extract(agent.id);
  while (entry && !entry.mapped().empty()) {
    Strand& strand = entry.mapped().back();
    entry.mapped().pop_back();
    end(strand, Ending::cancelled);
  }
}

void Runtime::cancel_all() {
  running_ = nullptr;
  settling_ = false;
  settle();
  while (!by_owner_.empty()) dismiss({by_owner_.begin()->first});
}

void Runtime::check_failures(bool run_is_over) {
  std::erase_if(unseen_failures_,
                [](const Ref<Strand>& strand) { return strand->relations().failure_seen; });
  for (const Ref<Strand>& strand : unseen_failures_) {
    if (!run_is_over && strand->use_count() > 1) continue;  // Its future may yet be awaited.
    try {
      std::rethrow_exception(strand->take_failure());
    } catch (...) {
      blame(strand->owner, strand->relations().owner_type);
    }
  }
}

}  // namespace lockstep
