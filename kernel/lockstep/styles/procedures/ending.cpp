// How strands end. Nothing is unwound while a procedure runs, since that may use the frames of the
// ones that it was forked from, and nothing here recurses, since trees of forks can be deep.
#include <fmt/core.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/styles/procedures/mailroom.hpp>
#include <lockstep/styles/procedures/runtime.hpp>

namespace lockstep::detail {
namespace {

Strand* last_fork(const Strand& strand) {
  const auto& relations = strand.relations_if_any;
  return relations && !relations->forks.empty() ? &relations->forks.back() : nullptr;
}

// Ids grow, so a frame's forks are those of its strand that are younger than it.
Strand* last_fork(const Frame& frame) {
  Strand* const fork = last_fork(*frame.strand);
  return fork != nullptr && fork->id > frame.id ? fork : nullptr;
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
    const Population& population = world_.population;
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
    frame->destroy();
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

void Runtime::cancel_forks(const Frame& frame) {
  while (Strand* const fork = last_fork(frame)) unwind(*fork);
}

void Runtime::cancel_forks_on_return(const Frame& frame, std::span<const std::byte> memory,
                                     std::source_location place) {
  if (last_fork(frame) == nullptr) return;
  const std::vector<std::byte> before(memory.begin(), memory.end());
  cancel_forks(frame);
  if (!std::ranges::equal(before, memory)) touched_on_return_ = place;
}

// C++ gives no notice before a coroutine that throws, or reaches its closing brace, destroys its
// variables. A return at the closing brace is known by its place, which is that of the end.
void Runtime::leave(Frame& frame, std::source_location end) {
  if (const auto place = std::exchange(touched_on_return_, {});
      place && place->line() == end.line() && place->column() == end.column()) {
    thrown = std::make_exception_ptr(std::logic_error(fmt::format(
        "a fork of '{0}' changed a variable that '{0}' had already destroyed: end '{0}' with "
        "co_return, which cancels its forks first",
        frame.name)));
  }
  cancel_forks(frame);
  frame.strand->top = frame.caller;
  if (frame.caller != nullptr) announce(frame.id, thrown ? Ending::failed : Ending::returned);
}

void Runtime::on_death(Address agent) {
  if (mailroom_) mailroom_->close(agent);
  auto entry = by_owner_.extract(agent.id);
  while (entry && !entry.mapped().empty()) {
    Strand& strand = entry.mapped().back();
    entry.mapped().pop_back();
    end(strand, Ending::cancelled);
  }
}

void Runtime::shut_down() {
  running_ = nullptr;
  settling_ = false;
  settle();
  if (mailroom_) mailroom_->close(anyone);
  while (!by_owner_.empty()) on_death({by_owner_.begin()->first});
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

}  // namespace lockstep::detail
