// An agent's view of the world while its code runs. SelfBase has its address, random numbers, roles
// and mail. This adds the simulation, and its procedures and signals.
//
// A copy may be kept. Once the agent is gone, it is not alive() and does nothing.
#pragma once

#include <lockstep/api/simulation.hpp>
#include <lockstep/styles/procedures/combination.hpp>
#include <lockstep/styles/procedures/signal_waits.hpp>
#include <lockstep/styles/procedures/waits.hpp>

namespace lockstep {

class Self : public detail::SelfBase {
 public:
  explicit Self(const detail::RunningAgent& agent) : SelfBase(agent), sim(agent.world.sim()) {}

  Simulation& sim;

  /// Launches a child with this agent's roles and groups, at its place in each space. On a grid
  /// that holds one agent a cell, it gets a random empty cell beside that, or is not born.
  template <detail::Agent T>
  std::optional<Address> breed(T child) {
    detail::World& world = this->world();
    if (!alive()) throw std::logic_error("a dead agent cannot breed: call breed() before die()");
    if (!world.parts.have_room_for_child(slot())) return std::nullopt;
    return sim.launch_placed(std::move(child), {}, [&](detail::AgentRef newborn) {
      world.organisation.inherit(slot(), newborn.address, newborn.slot);
      if (world.population.life_at(newborn.slot) == detail::Life::alive)
        world.parts.place_child(slot(), newborn.address, newborn.slot, random);
    });
  }

  // Procedures. A step is a procedure, a wait or a function, and each of these five starts its
  // steps and returns a Future. They end if the agent dies.

  /// Independent of the procedure that calls this.
  template <class Step>
  auto spawn(Step&& step) {
    return detail::start_step(sim.runtime(), std::forward<Step>(step), address, false);
  }

  /// Ends with the procedure that calls this, as the three below do. They also take futures.
  template <class Step>
  auto fork(Step&& step) {
    return detail::start_step(sim.runtime(), std::forward<Step>(step), address, true);
  }

  using SelfBase::join;

  /// All steps, with their values in order. A failure cancels the rest.
  template <class... Steps>
    requires(!(std::same_as<std::remove_cvref_t<Steps>, Group> || ...))
  [[nodiscard("co_await it")]] auto join(Steps&&... steps) {
    return detail::combine<detail::Rule::join>(sim.runtime(), address,
                                               std::forward<Steps>(steps)...);
  }

  /// The first to end decides, and the rest are cancelled.
  template <class... Steps>
  [[nodiscard("co_await it")]] auto race(Steps&&... steps) {
    return detail::combine<detail::Rule::race>(sim.runtime(), address,
                                               std::forward<Steps>(steps)...);
  }

  /// The first to succeed decides. It fails if all do.
  template <class... Steps>
  [[nodiscard("co_await it")]] auto satisfy(Steps&&... steps) {
    return detail::combine<detail::Rule::satisfy>(sim.runtime(), address,
                                                  std::forward<Steps>(steps)...);
  }

  // Signals.

  template <class P>
  void signal(Subject<P> subject, detail::Given<P> payload = {}, Receivers&& receivers = {}) {
    if (!alive()) return;
    sim.runtime().signals.send(*subject.record(), address, detail::pack<P>(std::move(payload)),
                               std::move(receivers));
  }

  template <class P, std::predicate<const Signal<P>&> Evaluator>
  auto queue(Subject<P> subject, Evaluator evaluator, const Match& match = {}) {
    if (match.timeout != never) throw std::invalid_argument("give a queue's timeout to its next()");
    return SignalQueue<P>(topic(subject, match), std::move(evaluator));
  }

  template <class P>
  auto queue(Subject<P> subject, const Match& match = {}) {
    return queue(subject, detail::EverySignal{}, match);
  }

  // Waits, for co_await.

  static detail::Sleep sleep(detail::Ticks ticks) { return detail::Sleep(ticks); }

  template <class P, std::predicate<const Signal<P>&> Evaluator>
  [[gnu::always_inline]] auto wait(Subject<P> subject, Evaluator&& evaluator,
                                   const Match& match = {}) {
    detail::require_safe_temporary<Evaluator, true>();
    return detail::SignalWait<P, std::decay_t<Evaluator>>(topic(subject, match), match.timeout,
                                                          std::forward<Evaluator>(evaluator));
  }

  template <class P>
  [[gnu::always_inline]] auto wait(Subject<P> subject, const Match& match = {}) {
    return wait(subject, detail::EverySignal{}, match);
  }

  /// For the oldest message of this type. It gives an optional, which is empty after a timeout.
  template <detail::Sendable P>
  auto message(detail::Ticks timeout = never) {
    return detail::MailWait<P>(
        sim.runtime().mailroom().line_for(*this, world().post.channel_of<P>()), timeout);
  }

  /// Sends a request now, and waits for its result: empty if it was refused or timed out.
  template <class A, class R, class Arguments = A>
  auto call(auto to, Skill<A, R> skill, Arguments&& arguments = {}, detail::Ticks timeout = never) {
    detail::require_safe_temporary<Arguments>();
    const Receipt receipt = ask(to, skill, std::forward<Arguments>(arguments));
    return detail::AnswerWait<R>(sim.runtime().mailroom().line_for_answer(receipt), timeout,
                                 receipt, skill.record());
  }

 private:
  template <class P>
  [[gnu::always_inline]] auto topic(Subject<P> subject, const Match& match) {
    return sim.runtime().signals.topics.get(subject.record(), match.from, match.to);
  }
};

}  // namespace lockstep
