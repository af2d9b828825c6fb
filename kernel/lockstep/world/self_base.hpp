// What an agent can do in the world alone: its random numbers, its roles and its mail. Self adds
// the simulation and the agent styles to it.
#pragma once

#include <lockstep/world/post/skill.hpp>
#include <lockstep/world/world.hpp>
#include <optional>

namespace lockstep {

class Self;

namespace detail {

/// The lower layers know Self by name alone. Their templates make one through this alias, which
/// puts that off until a model instantiates them.
template <class Dependent>
using SelfFor = std::conditional_t<true, Self, Dependent>;

class SelfBase {
 public:
  explicit SelfBase(const RunningAgent& agent)
      : address(agent.address), random(agent), world_(agent.world) {}

  const Address address;
  OwnRandom random;

  [[nodiscard]] Tick now() const { return world_.now(); }
  [[nodiscard]] std::string_view name() const { return world_.population.name(address); }
  [[nodiscard]] bool alive() const { return random.occupancy_.alive(); }
  operator AgentRef() const { return {address, alive() ? slot() : no_slot}; }

  /// The calling method runs on to its end, but the agent can no longer send, receive or join.
  void die() { world().kill(address, slot()); }
  Outcome kill(Address other) { return world().kill(other); }

  // Groups and roles.

  Outcome found(Group group, Gatekeeper gatekeeper = {}, Group::Options options = {}) {
    return world().organisation.found(address, group, std::move(gatekeeper), options);
  }
  Outcome join(Group group, std::string_view credentials = {}) {
    return world().organisation.join(address, group, credentials);
  }
  Outcome request(Role role, std::string_view credentials = {}) {
    return world().organisation.request(address, role, credentials);
  }
  /// Founds or joins the role's group as need be, and requests the role.
  Outcome enrol(Role role, std::string_view credentials = {}) {
    return world().organisation.enrol(address, role, credentials);
  }
  Outcome leave(Role role) { return world().organisation.leave(address, role); }
  Outcome leave(Group group) { return world().organisation.leave(address, group); }
  [[nodiscard]] bool plays(Role role) const { return role.played_by(address); }

  // Sending. A message arrives `delay` ticks later, before that tick's activators run.

  template <Sendable P>
  Receipt send(Address receiver, P payload, Ticks delay = 1) {
    return send_to(receiver, std::move(payload), delay, 0);
  }

  /// To one random other player of the role.
  template <Sendable P>
  Receipt send(Role role, P payload, Ticks delay = 1) {
    Post& post = world().post;
    const Tick due = post.due_after(delay);
    if (const Outcome refusal = reaches(role); refusal != Outcome::ok) return {refusal};
    const Address receiver = other_player(role);
    return {Outcome::ok, post.send(address, receiver, std::move(payload), due), receiver};
  }

  /// To every other player of the role. The receipt has the last of their consecutive ids.
  template <Sendable P>
  Receipt broadcast(Role role, const P& payload, Ticks delay = 1) {
    Post& post = world().post;
    const Tick due = post.due_after(delay);
    if (const Outcome refusal = reaches(role); refusal != Outcome::ok) return {refusal};
    for (const Address player : role.players()) {
      if (player != address) post.send(address, player, payload, due);
    }
    return {Outcome::ok, post.last_id()};
  }

  template <Sendable P>
  Receipt reply(const Envelope& message, P payload, Ticks delay = 1) {
    return send_to(message.sender, std::move(payload), delay, message.id);
  }

  /// Sends a request, to an agent or a role. The Answer comes as a reply.
  template <class A, class R>
  Receipt ask(auto to, Skill<A, R> skill, Given<A> arguments = {}, Ticks delay = 1) {
    return send(to, Request{{&skill.record(), pack<A>(std::move(arguments))}}, delay);
  }

  /// Lets an agent that is not a task agent serve a request that it has received.
  template <class A, class R>
  Receipt answer(const Envelope& request, Skill<A, R> skill, Given<R> result = {},
                 Ticks delay = 1) {
    return reply(request, Answer{{&skill.record(), pack<R>(std::move(result))}}, delay);
  }

  /// What would become of a message to this role.
  [[nodiscard]] Outcome reaches(Role role) const {
    if (!alive()) return Outcome::dead_address;
    if (role.size() > 1) return Outcome::ok;
    if (!role.exists()) return Organisation::absence(role);
    return plays(role) ? Outcome::no_recipient : Outcome::ok;
  }

  // Receiving. What is not taken stays in the mailbox, in order.

  /// Takes the oldest message of this type.
  template <Sendable P>
  std::optional<Message<P>> receive() {
    ChannelOf<P>& channel = world().post.channel_of<P>();
    const Slot owner = slot();
    if (channel.size(owner) == 0) return std::nullopt;
    return channel.take(owner, channel.first(owner));
  }

  /// Takes the oldest message of this type for which `wanted(envelope, payload)` holds.
  template <Sendable P>
  std::optional<Message<P>> receive(std::predicate<const Envelope&, const P&> auto wanted) {
    ChannelOf<P>& channel = world().post.channel_of<P>();
    const Slot owner = slot();
    if (channel.size(owner) == 0) return std::nullopt;
    for (Place before = 0, place = channel.first(owner); place != 0;
         before = std::exchange(place, channel.next(place))) {
      if (wanted(channel.envelope(place), channel.payload(place))) {
        return channel.take(owner, place, before);
      }
    }
    return std::nullopt;
  }

  /// Takes the oldest message of any of these types, and passes it to `handle`. False if none.
  template <Sendable... Ps>
  bool receive_any(auto handle) {
    const auto oldest = std::min({arrival<Ps>()...});
    if (std::get<0>(oldest) == never) return false;
    return ((arrival<Ps>() == oldest && (handle(*receive<Ps>()), true)) || ...);
  }

  [[nodiscard]] std::size_t unread() const { return world_.post.unread(slot()); }
  template <Sendable P>
  [[nodiscard]] std::size_t unread() const {
    const Channel* const channel = world_.post.find_channel<P>();
    return channel == nullptr ? 0 : channel->size(slot());
  }

  [[nodiscard]] const Log& log() const { return world_.log; }
  void write_log(LogLevel level, std::string_view text) const {
    world_.write_log(level, address, text);
  }

  /// For a change that a parallel pass has put off: the feature that the pass saw as const.
  template <std::derived_from<Feature> F>
  F& edit(const F& feature) {
    return world().environment.edit(feature);
  }

 protected:
  /// Every change passes here.
  World& world() {
    world_.journal.gate.require_open();
    return world_;
  }
  /// no_slot, whose mailbox is empty, once the agent is gone.
  [[nodiscard]] Slot slot() const { return random.occupancy_.slot(); }

 private:
  template <Sendable P>
  Receipt send_to(Address receiver, P payload, Tick delay, MessageId reply_to) {
    Post& post = world().post;
    const Tick due = post.due_after(delay);
    if (!alive() || !world_.alive(receiver)) return {Outcome::dead_address};
    return {Outcome::ok, post.send(address, receiver, std::move(payload), due, reply_to), receiver};
  }

  [[nodiscard]] Address other_player(Role role) const {
    while (true) {
      const Address player = role.player(random.below(role.size()));
      if (player != address) return player;
    }
  }

  // Sorts the oldest unread message of a type among those of other types.
  template <Sendable P>
  std::tuple<Tick, Address, MessageId> arrival() {
    const Channel& channel = world().post.channel_of<P>();
    if (channel.size(slot()) == 0) return {never, outside, 0};
    return channel.envelope(channel.first(slot())).order();
  }

  World& world_;
};

}  // namespace detail
}  // namespace lockstep
