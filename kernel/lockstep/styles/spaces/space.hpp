// What all spaces share: they hold agents, know a few numbers about each, and lose their dead.
#pragma once

#include <lockstep/engine/describe.hpp>

namespace lockstep::detail {

/// A self whose changes take effect after its pass, as a ParallelSelf's do.
template <class S>
concept Deferring = requires(S& self) { self.later([](auto& /*self*/) {}); };

/// An agent whose place a method changes at once, which a parallel pass must not.
struct MovedAgent : AgentRef {
  MovedAgent(Address address) : AgentRef(address) {}
  MovedAgent(const SelfBase& self) : AgentRef(self) {}
};

/// Has a method of a space called after the pass, with the agent and these values.
template <class S, class... Values>
void defer(Deferring auto& self, const S& space, auto method, Values... values) {
  self.later([&space, method, values...](SelfBase& me) { method(me.edit(space), me, values...); });
}

/// Stands for every type in a query, whose visitor then gets no agent.
struct AnyAgent;

class Space : public AgentFeature, public Part {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool contains(AgentRef agent) const { return holds(slot_of(agent)); }

  /// Does nothing if the agent is not here.
  void remove(MovedAgent agent) { dismiss(slot_of(agent)); }

  [[nodiscard]] bool holds_any(AgentRun run) const override;
  void read_attribute(std::size_t index, AgentRun run, Column& out, bool nulls) const override;
  void on_dying(Address /*agent*/, Slot slot) final { dismiss(slot); }

  [[nodiscard]] std::vector<Attribute> columns() const override;
  void read(std::span<Column> out) const override;
  void hash(Hasher& hasher) const override;

 protected:
  using AgentFeature::AgentFeature;

  [[nodiscard]] bool holds(Slot slot) const {
    return slot < members_.size() && members_[slot] != outside;
  }

  /// Hands the agents that a query finds to its visitor, if they are of type T.
  template <class T>
  class Finder;

  [[nodiscard]] virtual double attribute(std::size_t index, Slot slot) const = 0;

  /// Forgets an agent that is no longer counted in size().
  virtual void evict(Slot slot) = 0;

  /// no_slot if it is dead.
  [[nodiscard]] Slot slot_of(AgentRef agent) const {
    return agent.slot != no_slot ? agent.slot : look_up(agent.address);
  }

  /// The slot of an agent that must be here.
  Slot member(AgentRef agent) const {
    const Slot slot = slot_of(agent);
    if (!holds(slot)) [[unlikely]]
      refuse_stranger(agent.address);
    return slot;
  }

  [[nodiscard]] Address address_of(Slot slot) const { return members_[slot]; }

  [[gnu::always_inline]] void prefetch_member(Slot slot) const {
    __builtin_prefetch(members_.data() + slot);
  }

  /// Makes the agent a member. `records` is the derived space's own array by slot.
  void admit(Address agent, Slot slot, auto& records) {
    if (agent <= outside) refuse_stranger(agent);
    if (slot >= members_.size()) members_.resize(slot + Chunk::size);
    if (slot >= records.size()) records.resize(members_.size());
    members_[slot] = agent;
    ++size_;
  }

  /// Comes before each change.
  void touch() {
    require_sole_access();
    ++version_;
  }

  [[nodiscard]] std::uint64_t version() const { return version_; }

  /// Visits the members' addresses and slots in order of id.
  void for_each_member(auto visit) const {
    for (const AgentRun run : world().population.everyone()) {
      for (std::uint32_t i = 0; i < run.count; ++i) {
        if (holds(run.slot + i)) visit(run.address(i), run.slot + i);
      }
    }
  }

 private:
  void dismiss(Slot slot) {
    if (!holds(slot)) return;
    touch();
    --size_;
    evict(slot);
    members_[slot] = outside;
  }

  [[nodiscard]] Slot look_up(Address agent) const;
  [[noreturn]] void refuse_stranger(Address agent) const;
  [[noreturn]] void refuse_change_in_query() const;

  std::vector<Address> members_;  // By slot; `outside` where there is none.
  std::size_t size_ = 0;
  std::uint64_t version_ = 0;
};

template <class T>
class Space::Finder {
 public:
  static constexpr bool typed = !std::same_as<T, AnyAgent>;

  explicit Finder(const Space& space) : space_(space), population_(space.world().population) {
    if constexpr (typed) {
      static_assert(Referenceable<T>, "a query can only show a type that declares `fields`");
      type_ = &type_of<T>();
    }
  }

  [[nodiscard]] bool wants(Slot slot) const {
    return !typed || &population_.chunk(slot).type == type_;
  }

  /// Comes before the first show().
  void require_steady() const {
    if constexpr (typed) space_.world().require_steady(*type_);
  }

  /// `found` is what the space can tell of the agent.
  [[gnu::always_inline]] void show(Slot slot, const auto& found, auto& visit) const {
    if (!wants(slot)) return;
    if constexpr (!typed) {
      visit(found);
    } else if constexpr (std::invocable<decltype(visit), const T&, decltype(found)>) {
      visit(population_.chunk(slot).template agent<T>(slot), found);
    } else {
      visit(population_.chunk(slot).template agent<T>(slot));
    }
    if (space_.version_ != version_) [[unlikely]]
      space_.refuse_change_in_query();
  }

 private:
  const Space& space_;
  const Population& population_;
  const AgentType* type_ = nullptr;
  const std::uint64_t version_ = space_.version_;
};

}  // namespace lockstep::detail
