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
  explicit MovedAgent(Address address, Slot slot) : AgentRef(address, slot) {}
};

/// Has a method of a space called after the pass, with the agent and these values.
template <class S, class... Values>
void defer(Deferring auto& self, const S& space, auto method, Values... values) {
  self.later([&space, method, values...](SelfBase& me) { method(me.edit(space), me, values...); });
}

template <class Make>
auto made_by(Make& make, [[maybe_unused]] std::int64_t index) {
  if constexpr (std::invocable<Make&, int>) {
    return make(static_cast<int>(index));
  } else if constexpr (std::invocable<Make&>) {
    return make();
  } else {
    return make;
  }
}

/// Calls a visitor or a condition with the agent, and with what the space knows if it takes that.
[[gnu::always_inline]] inline decltype(auto) show_to(auto& visit, const auto& agent,
                                                     const auto& found) {
  if constexpr (std::invocable<decltype(visit), decltype(agent), decltype(found)>) {
    return visit(agent, found);
  } else {
    return visit(agent);
  }
}

/// Stands for every type in a query, whose visitor then gets no agent.
struct AnyAgent;

class Space : public AgentFeature, public Part {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool contains(AgentRef agent) const { return holds(slot_of(agent)); }

  /// Does nothing if the agent is not here.
  void remove(MovedAgent agent) { dismiss(slot_of(agent)); }

  /// Launches agents at random places, and returns their role. `make` is a prototype, or a function
  /// that makes one, from its index or from nothing. The role is by default the type's own. If that
  /// is new, its group is named after the space.
  template <class Make>
  Role fill(std::same_as<Simulation> auto& sim, std::int64_t count, Make make, Role role = {}) {
    using T = decltype(made_by(make, 0));
    if (!role) role = sim.template own_role_or<T>(name());
    sim.template declare<T>();
    if (count < 0)
      throw std::invalid_argument("'" + name() + "' cannot be filled with fewer than 0 agents");
    for (std::int64_t index = 0; index < count; ++index) {
      sim.launch_placed(made_by(make, index), {&role, 1},
                        [&](AgentRef agent) { place_at_random(agent, sim.random()); });
    }
    return role;
  }

  /// Throws unless the model has agents of this very type. A base class would silently find none.
  template <class T>
  void require_known() const {
    if constexpr (!std::same_as<T, AnyAgent>) {
      if (!holds_only(&type_of<T>())) require_declared(type_of<T>());
    }
  }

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

  virtual void place_at_random(AgentRef agent, Random& random) = 0;
  /// Forgets an agent that is no longer counted in size().
  virtual void evict(Slot slot) = 0;

  /// no_slot if it is dead.
  [[nodiscard]] Slot slot_of(AgentRef agent) const {
    return agent.slot != no_slot ? agent.slot : look_up(agent.address);
  }

  /// The same, for a change. An address that no agent has ever had is an error.
  [[nodiscard]] Slot slot_of(std::same_as<MovedAgent> auto agent) const {
    const Slot slot = slot_of(static_cast<AgentRef>(agent));
    if (slot == no_slot && !world().was_born(agent.address)) [[unlikely]]
      refuse_stranger(agent.address);
    return slot;
  }

  /// The slot of an agent that must be here.
  Slot member(AgentRef agent) const {
    const Slot slot = slot_of(agent);
    if (!holds(slot)) [[unlikely]]
      refuse_stranger(agent.address);
    return slot;
  }

  [[nodiscard]] bool holds_only(const AgentType* type) const { return type == only_type_; }
  [[noreturn]] void refuse_stranger(Address agent) const;

  [[nodiscard]] Address address_of(Slot slot) const { return members_[slot]; }

  [[gnu::always_inline]] void prefetch_member(Slot slot) const {
    __builtin_prefetch(members_.data() + slot);
  }

  /// Makes the agent a member. `records` is the derived space's own array by slot.
  void admit(Address agent, Slot slot, auto& records) {
    if (agent <= outside) refuse_stranger(agent);
    if (slot >= members_.size()) members_.resize(slot + Chunk::size);
    if (slot >= records.size()) records.resize(members_.size());
    const AgentType* const type = world().population.type_at(slot);
    only_type_ = size_ == 0 || only_type_ == type ? type : nullptr;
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

  void require_declared(const AgentType& type) const;
  [[nodiscard]] Slot look_up(Address agent) const;
  [[noreturn]] void refuse_change_in_query() const;

  std::vector<Address> members_;  // By slot; `outside` where there is none.
  std::size_t size_ = 0;
  const AgentType* only_type_ = nullptr;  // Null if it may hold several.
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

  [[nodiscard]] bool wants(Slot slot) const { return !typed || population_.type_at(slot) == type_; }

  /// Null for AnyAgent.
  [[nodiscard]] const AgentType* type() const { return type_; }

  /// Comes before the first show().
  void require_steady() const {
    if constexpr (typed) space_.world().require_steady(*type_);
  }

  /// `found` is what the space can tell of the agent.
  [[gnu::always_inline]] void show(Slot slot, const auto& found, auto& visit) const {
    if (!wants(slot)) return;
    if constexpr (!typed) {
      visit(found);
    } else {
      show_to(visit, population_.agent<T>(slot), found);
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
