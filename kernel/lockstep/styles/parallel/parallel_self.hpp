// All that an agent may touch in a parallel pass. It sees the world as it was when the pass began.
// What it does to the world happens after the pass, in order of id: first everybody's messages,
// and then everybody's other changes.
#pragma once

#include <lockstep/engine/describe.hpp>
#include <lockstep/styles/parallel/lane.hpp>

namespace lockstep {

class ParallelSelf {
 public:
  ParallelSelf(const detail::RunningAgent& agent, detail::Lane& lane)
      : address(agent.address),
        random(agent.stream),
        world_(agent.world),
        post_(agent.world.post),
        slot_(agent.slot),
        lane_(lane) {}

  const Address address;
  Random& random;

  [[nodiscard]] Tick now() const { return world_.now(); }
  [[nodiscard]] std::string_view name() const { return world_.population.name(address); }
  operator detail::AgentRef() const { return {address, slot_}; }
  [[nodiscard]] bool plays(Role role) const { return role.played_by(address); }
  [[nodiscard]] bool alive(Address other) const { return world_.alive(other); }

  /// The agent, if it is alive and of this type. It is an error if this pass changes that type in
  /// place.
  template <detail::Reachable T>
  [[nodiscard]] const T* peek(Address other) const {
    return detail::peek<T>(world_, other);
  }

  /// Takes the oldest message of this type.
  template <detail::Sendable P>
  std::optional<Message<P>> receive() {
    detail::ChannelOf<P>* channel = post_.find_channel<P>();
    if (channel == nullptr || channel->size(slot_) == 0) return std::nullopt;
    return channel->take_concurrently(slot_);
  }

  // Messages. `to` is an Address or a Role.

  template <detail::Sendable P>
  void send(auto to, P payload, detail::Ticks delay = 1) {
    post([=, payload = std::move(payload)](detail::SelfBase& self) mutable {
      self.send(to, std::move(payload), delay);
    });
  }

  template <detail::Sendable P>
  void broadcast(Role role, P payload, detail::Ticks delay = 1) {
    post([=, payload = std::move(payload)](detail::SelfBase& self) {
      self.broadcast(role, payload, delay);
    });
  }

  template <detail::Sendable P>
  void reply(const Envelope& message, P payload, detail::Ticks delay = 1) {
    post([=, payload = std::move(payload)](detail::SelfBase& self) mutable {
      self.reply(message, std::move(payload), delay);
    });
  }

  [[nodiscard]] const Log& log() const { return world_.log; }
  void write_log(LogLevel level, std::string text) {
    post([level, text = std::move(text)](detail::SelfBase& self) { self.write_log(level, text); });
  }

  // Other changes.

  /// Calls `change(self)` with a full Self, even if an agent with a lower id has killed this one.
  /// It outlives the method, so it must capture the method's variables by value.
  template <class Change>
  void later(Change change) {
    static_assert(std::invocable<Change&, detail::SelfFor<Change>&>,
                  "later() takes a function of a lockstep::Self&");
    detail::require_no_procedure<std::invoke_result_t<Change&, detail::SelfFor<Change>&>>();
    lane_.changes.add<detail::SelfFor<Change>>(address, slot_, std::move(change));
  }

  template <detail::Agent T>
  void launch(T agent, detail::IsRole auto... roles) {
    later([=, agent = std::move(agent)](auto& self) mutable {
      self.sim.launch(std::move(agent), roles...);
    });
  }

  /// Before anybody's other changes, so that the parent is still alive and where it was.
  template <detail::Agent T>
  void breed(T child) {
    lane_.children.add<detail::SelfFor<T>>(
        address, slot_,
        [child = std::move(child)](auto& self) mutable { self.breed(std::move(child)); });
  }

  void kill(Address other) {
    change([other](detail::SelfBase& self) { self.kill(other); });
  }
  void die() { kill(address); }
  void enrol(Role role) {
    change([role](detail::SelfBase& self) { self.enrol(role); });
  }
  void leave(Role role) {
    change([role](detail::SelfBase& self) { self.leave(role); });
  }

 private:
  void post(auto sending) {
    lane_.messages.add<detail::SelfBase>(address, slot_, std::move(sending));
  }
  void change(auto effect) {
    lane_.changes.add<detail::SelfBase>(address, slot_, std::move(effect));
  }

  const detail::World& world_;
  detail::Post& post_;  // For its own mailbox alone.
  detail::Slot slot_;
  detail::Lane& lane_;
};

}  // namespace lockstep
