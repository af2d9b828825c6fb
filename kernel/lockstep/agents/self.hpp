// An agent's view of the world while its code runs: who it is, its random numbers, its place in
// the organisation, its mail and its procedures.
#pragma once

#include <lockstep/signals/signal.hpp>
#include <lockstep/simulation.hpp>
#include <optional>
#include <tuple>

namespace lockstep {

class Sleep;

template <class T>
concept NotAGroup = !std::same_as<std::remove_cvref_t<T>, Group>;

class Self {
 public:
  Self(Simulation& sim, Address address, Slot slot, Random& random, const Life& life)
      : sim(sim), address(address), random(random), slot_(slot), life_(life) {}

  Simulation& sim;
  const Address address;
  Random& random;

  [[nodiscard]] Tick now() const { return sim.now(); }
  [[nodiscard]] std::string_view name() const { return sim.population().name(address); }
  [[nodiscard]] bool alive() const { return life_ != Life::dead; }

  /// The calling method runs on to its end, but the agent can no longer send, receive or join.
  void die() { sim.kill(address, slot_); }

  // Groups and roles.

  Outcome found(Group group, Gatekeeper gatekeeper = {}) {
    return sim.organisation_.found(address, group, std::move(gatekeeper));
  }

  Outcome join(Group group) { return sim.organisation_.join(address, group); }

  Outcome request(Role role, std::string_view credentials = {}) {
    return sim.organisation_.request(address, role, credentials);
  }

  /// Founds or joins the role's group as need be, and requests the role.
  Outcome enrol(Role role, std::string_view credentials = {}) {
    return sim.organisation_.enrol(address, role, credentials);
  }

  Outcome leave(Role role) { return sim.organisation_.leave(address, role); }
  Outcome leave(Group group) { return sim.organisation_.leave(address, group); }
  [[nodiscard]] bool plays(Role role) const { return role.played_by(address); }

  // Sending. A message arrives `delay` ticks later, before that tick's activators run.

  template <detail::Sendable P>
  Receipt send(Address receiver, P payload, detail::Ticks delay = 1) {
    return send_to(receiver, std::move(payload), delay, 0);
  }

  /// To one random other player of the role.
  template <detail::Sendable P>
  Receipt send(Role role, P payload, detail::Ticks delay = 1) {
    const Tick due = sim.post_.due_after(delay);
    if (const Outcome refusal = reaches(role); refusal != Outcome::ok) return {refusal};
    const Address receiver = other_player(role);
    return {Outcome::ok, sim.post_.send(address, receiver, std::move(payload), due), receiver};
  }

  /// To every other player of the role. The receipt has the last of their consecutive ids.
  template <detail::Sendable P>
  Receipt broadcast(Role role, const P& payload, detail::Ticks delay = 1) {
    const Tick due = sim.post_.due_after(delay);
    if (const Outcome refusal = reaches(role); refusal != Outcome::ok) return {refusal};
    for (const Address player : role.players()) {
      if (player != address) sim.post_.send(address, player, payload, due);
    }
    return {Outcome::ok, sim.post_.last_id()};
  }

  template <detail::Sendable P>
  Receipt reply(const Envelope& message, P payload, detail::Ticks delay = 1) {
    return send_to(message.sender, std::move(payload), delay, message.id);
  }

  /// Sends a request, to an agent or a role. The Answer comes as a reply.
  template <class A, class R>
  Receipt ask(auto to, Skill<A, R> skill, std::type_identity_t<A> arguments = {},
              detail::Ticks delay = 1) {
    return send(to, Request{{&skill.record(), pack(std::move(arguments))}}, delay);
  }

  /// Lets an agent that is not a task agent serve a request that it has received.
  template <class A, class R>
  Receipt answer(const Envelope& request, Skill<A, R> skill, std::type_identity_t<R> result = {},
                 detail::Ticks delay = 1) {
    return reply(request, Answer{{&skill.record(), pack(std::move(result))}}, delay);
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
  template <detail::Sendable P>
  std::optional<Message<P>> receive() {
    ChannelOf<P>& channel = sim.post_.channel_of<P>();
    if (channel.size(slot_) == 0) return std::nullopt;
    return channel.take(slot_, channel.first(slot_));
  }

  /// Takes the oldest message of this type for which `wanted(envelope, payload)` holds.
  template <detail::Sendable P>
  std::optional<Message<P>> receive(std::predicate<const Envelope&, const P&> auto wanted) {
    ChannelOf<P>& channel = sim.post_.channel_of<P>();
    if (channel.size(slot_) == 0) return std::nullopt;
    for (Place before = 0, place = channel.first(slot_); place != 0;
         before = std::exchange(place, channel.next(place))) {
      if (wanted(channel.envelope(place), channel.payload(place))) {
        return channel.take(slot_, place, before);
      }
    }
    return std::nullopt;
  }

  /// Takes the oldest message of any of these types, and passes it to `handle`. False if none.
  template <detail::Sendable... Ps>
  bool receive_any(auto handle) {
    const auto oldest = std::min({arrival<Ps>()...});
    if (std::get<0>(oldest) == never) return false;
    return ((arrival<Ps>() == oldest && (handle(*receive<Ps>()), true)) || ...);
  }

  [[nodiscard]] std::size_t unread() const { return sim.post_.unread(slot_); }

  template <detail::Sendable P>
  [[nodiscard]] std::size_t unread() const {
    return sim.post_.channel_of<P>().size(slot_);
  }

  // Procedures, defined in self_procedures.hpp. A step is a procedure, a wait or a function, and
  // each of these five starts its steps and returns a Future. They end if the agent dies.

  /// Independent of the procedure that calls this.
  template <class Step>
  auto spawn(Step&& step);

  /// Ends with the procedure that calls this, as the three below do. They also take futures.
  template <class Step>
  auto fork(Step&& step);

  /// All steps, with their values in order. A failure cancels the rest.
  template <NotAGroup... Steps>
  [[nodiscard("co_await it")]] auto join(Steps&&... steps);

  /// The first to end decides, and the rest are cancelled.
  template <class... Steps>
  [[nodiscard("co_await it")]] auto race(Steps&&... steps);

  /// The first to succeed decides. It fails if all do.
  template <class... Steps>
  [[nodiscard("co_await it")]] auto satisfy(Steps&&... steps);

  // Signals.

  template <class P>
  void signal(Subject<P> subject, std::type_identity_t<P> payload = {}, Receivers&& receivers = {});

  template <class P>
  auto queue(Subject<P> subject, const Match& match = {});

  template <class P, std::predicate<const Signal<P>&> Evaluator>
  auto queue(Subject<P> subject, Evaluator evaluator, const Match& match = {});

  // Waits, for co_await.

  static Sleep sleep(detail::Ticks ticks);

  template <class P>
  auto wait(Subject<P> subject, const Match& match = {});

  template <class P, std::predicate<const Signal<P>&> Evaluator>
  auto wait(Subject<P> subject, Evaluator&& evaluator, const Match& match = {});

  /// For the oldest message of this type. It gives an optional, which is empty after a timeout.
  template <detail::Sendable P>
  auto message(detail::Ticks timeout = never);

  /// Sends a request now, and waits for its result: empty if it was refused or timed out.
  template <class A, class R, class Arguments = A>
  auto call(auto to, Skill<A, R> skill, Arguments&& arguments = {}, detail::Ticks timeout = never);

  [[nodiscard]] const Log& log() const { return sim.log(); }
  void write_log(LogLevel level, std::string_view text) const {
    log().write(level, now(), address, text);
  }

 private:
  friend class ParallelSelf;
  friend struct Who;

  template <detail::Sendable P>
  Receipt send_to(Address receiver, P payload, Tick delay, MessageId reply_to) {
    const Tick due = sim.post_.due_after(delay);
    if (!alive() || !sim.alive(receiver)) return {Outcome::dead_address};
    return {Outcome::ok, sim.post_.send(address, receiver, std::move(payload), due, reply_to),
            receiver};
  }

  Address other_player(Role role) {
    while (true) {
      const Address player = role.player(random.below(role.size()));
      if (player != address) return player;
    }
  }

  // Sorts the oldest unread message of a type among those of other types.
  template <detail::Sendable P>
  std::tuple<Tick, Address, MessageId> arrival() {
    const Channel& channel = sim.post_.channel_of<P>();
    if (channel.size(slot_) == 0) return {never, outside, 0};
    return channel.envelope(channel.first(slot_)).order();
  }

  Slot slot_;
  const Life& life_;
};

inline Self Simulation::self_of(Address agent, Slot slot) {
  Chunk& chunk = population_.chunk(slot);
  return {*this, agent, slot, chunk.random(slot), chunk.life(slot)};
}

}  // namespace lockstep
