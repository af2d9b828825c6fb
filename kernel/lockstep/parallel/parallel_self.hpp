// All that an agent may touch in a parallel pass. It sees the world as it was when the pass began.
// What it does to the world happens after the pass, in order of id: first everybody's messages,
// and then everybody's other changes.
#pragma once

#include <lockstep/agents/self.hpp>
#include <lockstep/parallel/lane.hpp>

namespace lockstep {

class ParallelSelf {
 public:
  ParallelSelf(const Self& self, detail::Lane& lane)
      : address(self.address),
        random(self.random),
        sim_(self.sim),
        slot_(self.slot_),
        lane_(lane) {}

  const Address address;
  Random& random;

  [[nodiscard]] Tick now() const { return sim_.now(); }
  [[nodiscard]] std::string_view name() const { return sim_.population().name(address); }
  [[nodiscard]] bool plays(Role role) const { return role.played_by(address); }
  [[nodiscard]] bool alive(Address other) const { return sim_.alive(other); }

  /// The agent, if it is alive and of this type. It is an error if this pass changes that type in
  /// place.
  template <detail::Reachable T>
  [[nodiscard]] const T* peek(Address other) const {
    return sim_.peek<T>(other);
  }

  /// Takes the oldest message of this type.
  template <detail::Sendable P>
  std::optional<Message<P>> receive() {
    ChannelOf<P>* channel = sim_.post_.find_channel<P>();
    if (channel == nullptr || channel->size(slot_) == 0) return std::nullopt;
    return channel->take_concurrently(slot_);
  }

  // Messages. `to` is an Address or a Role.

  template <detail::Sendable P>
  void send(auto to, P payload, detail::Ticks delay = 1) {
    post([=, payload = std::move(payload)](Self& self) mutable {
      self.send(to, std::move(payload), delay);
    });
  }

  template <detail::Sendable P>
  void broadcast(Role role, P payload, detail::Ticks delay = 1) {
    post([=, payload = std::move(payload)](Self& self) { self.broadcast(role, payload, delay); });
  }

  template <detail::Sendable P>
  void reply(const Envelope& message, P payload, detail::Ticks delay = 1) {
    post([=, payload = std::move(payload)](Self& self) mutable {
      self.reply(message, std::move(payload), delay);
    });
  }

  [[nodiscard]] const Log& log() const { return sim_.log(); }
  void write_log(LogLevel level, std::string text) {
    post([level, text = std::move(text)](Self& self) { self.write_log(level, text); });
  }

  // Other changes.

  /// Calls `change(self)` with a full Self, even if an agent with a lower id has killed this one.
  /// It outlives the method, so it must capture the method's variables by value.
  void later(std::invocable<Self&> auto change) {
    lane_.changes.add(address, slot_, std::move(change));
  }

  template <Agent T>
  void launch(T agent, IsRole auto... roles) {
    later([=, agent = std::move(agent)](Self& self) mutable {
      self.sim.launch(std::move(agent), roles...);
    });
  }

  void kill(Address other) {
    later([other](Self& self) { self.sim.kill(other); });
  }

  void die() { kill(address); }

  void enrol(Role role) {
    later([role](Self& self) { self.enrol(role); });
  }

  void leave(Role role) {
    later([role](Self& self) { self.leave(role); });
  }

 private:
  friend struct Who;

  template <class Action, Referenceable... Types>
  friend class ParallelActionActivator;

  void post(auto sending) { lane_.messages.add(address, slot_, std::move(sending)); }

  Simulation& sim_;
  Slot slot_;
  detail::Lane& lane_;
};

}  // namespace lockstep
