// How something that holds state joins a simulation: the organisation, the post, a space, the task
// agents or the procedures. The world and the engine put these questions to a list of parts, in the
// order in which they were made. A part answers only those that concern it.
#pragma once

#include <algorithm>
#include <functional>
#include <lockstep/core/identity.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <lockstep/world/common/digest.hpp>
#include <string>
#include <vector>

namespace lockstep {

struct MessageView;

namespace detail {

using MessageVisitor = std::function<void(const MessageView&)>;

class Part {
 public:
  Part() = default;
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;
  virtual ~Part() = default;

  /// Whether an agent's child could be given a place at or beside its own.
  [[nodiscard]] virtual bool has_room_for_child(Slot /*parent*/) const { return true; }
  /// Gives the child that place. Any choice is drawn from `random`.
  virtual void place_child(Slot /*parent*/, Address /*child*/, Slot /*slot*/, Random& /*random*/) {}

  /// Forgets an agent that is dying, and can still be looked up. It runs none of the model's code.
  virtual void on_dying(Address /*agent*/, Slot /*slot*/) {}
  /// The agent is gone from every part, so the model's code may run again.
  virtual void on_death(Address /*agent*/) {}

  /// The first tick from now on at which it has something to do, or `never`.
  [[nodiscard]] virtual Tick next_due() const { return never; }
  /// Its work in a tick, before the activators and after them.
  virtual void begin_tick() {}
  virtual void end_tick() {}

  /// Adds the hashes of its events so far.
  virtual void hash_events(Digest& /*digest*/) const {}

  /// Visits the messages that it is still carrying.
  virtual void for_each_pending(const MessageVisitor& /*visit*/) const {}
  /// A tick has failed: forgets the messages whose ids are above this.
  virtual void recall_after(std::int64_t /*last_kept*/) {}

  /// Nothing is due any more. If it has work that can now never be done, it says what.
  [[nodiscard]] virtual std::string deadlock() const { return {}; }
  /// The run is over. It throws a failure that it has kept back.
  virtual void finish() {}
  /// Adds a sentence for each thing that it has seen which is allowed, but is often a mistake.
  virtual void remark(std::vector<std::string>& /*remarks*/) const {}
  /// The simulation is about to be destroyed: ends what would run the model's code later.
  virtual void shut_down() {}
};

/// The parts of a world, in order. A question that comes with each tick or death is put only to the
/// parts whose type answers it.
class Parts {
 public:
  using List = std::vector<Part*>;

  /// The part must outlive the world's agents.
  template <class P>
  void add(P& part) {
    const auto enter = [&]<class Owner, class Method>(List& list, Method Owner::* /*answer*/) {
      if (!std::same_as<Owner, Part>) list.push_back(&part);
    };
    all_.push_back(&part);
    enter(children_, &P::place_child);
    enter(dying_, &P::on_dying);
    enter(death_, &P::on_death);
    enter(due_, &P::next_due);
    enter(begin_, &P::begin_tick);
    enter(end_, &P::end_tick);
  }

  [[nodiscard]] bool have_room_for_child(Slot parent) const {
    return std::ranges::all_of(children_,
                               [=](const Part* part) { return part->has_room_for_child(parent); });
  }
  void place_child(Slot parent, Address child, Slot slot, Random& random) {
    for (Part* part : children_) part->place_child(parent, child, slot, random);
  }
  void on_dying(Address agent, Slot slot) { ask(dying_, &Part::on_dying, agent, slot); }
  void on_death(Address agent) { ask(death_, &Part::on_death, agent); }
  void begin_tick() { ask(begin_, &Part::begin_tick); }
  void end_tick() { ask(end_, &Part::end_tick); }
  [[nodiscard]] Tick next_due() const {
    Tick due = never;
    for (const Part* part : due_) due = std::min(due, part->next_due());
    return due;
  }

  /// Any other question.
  void tell_all(auto question, const auto&... arguments) { ask(all_, question, arguments...); }
  void ask_all(auto question, auto&&... arguments) const {
    for (const Part* part : all_) std::invoke(question, *part, arguments...);
  }

 private:
  // By index, because the model's code may add a part meanwhile.
  static void ask(const List& list, auto question, const auto&... arguments) {
    for (std::size_t i = 0; i < list.size(); ++i) std::invoke(question, *list[i], arguments...);
  }

  List all_, children_, dying_, death_, due_, begin_, end_;
};

}  // namespace detail
}  // namespace lockstep
