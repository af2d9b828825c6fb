// Defines what Self and Simulation declare for procedures and signals.
#pragma once

#include <lockstep/procedures/combination.hpp>
#include <lockstep/procedures/waits.hpp>
#include <lockstep/signals/signal_waits.hpp>

namespace lockstep {

template <SkillValue P>
Subject<P> Simulation::subject(std::string_view name) {
  return Subject<P>(runtime().signals.subject(name, codec_of<P>));
}

template <class Step>
auto Self::spawn(Step&& step) {
  require_safe_temporary<Step, std::invocable<Step&>>();
  return start(sim.runtime(), detail::as_procedure(std::forward<Step>(step)), address, false);
}

template <class Step>
auto Self::fork(Step&& step) {
  require_safe_temporary<Step, std::invocable<Step&>>();
  return start(sim.runtime(), detail::as_procedure(std::forward<Step>(step)), address, true);
}

template <NotAGroup... Steps>
auto Self::join(Steps&&... steps) {
  return detail::combine<Rule::join>(sim.runtime(), address, std::forward<Steps>(steps)...);
}

template <class... Steps>
auto Self::race(Steps&&... steps) {
  return detail::combine<Rule::race>(sim.runtime(), address, std::forward<Steps>(steps)...);
}

template <class... Steps>
auto Self::satisfy(Steps&&... steps) {
  return detail::combine<Rule::satisfy>(sim.runtime(), address, std::forward<Steps>(steps)...);
}

inline Sleep Self::sleep(detail::Ticks ticks) { return Sleep(ticks); }

template <class P>
void Self::signal(Subject<P> subject, std::type_identity_t<P> payload, Receivers&& receivers) {
  if (!alive()) return;
  sim.runtime().signals.send(*subject.record(), address, pack(std::move(payload)),
                             std::move(receivers));
}

template <class P, std::predicate<const Signal<P>&> Evaluator>
[[gnu::always_inline]] inline auto Self::wait(Subject<P> subject, Evaluator&& evaluator,
                                              const Match& match) {
  require_safe_temporary<Evaluator, true>();
  return SignalWait<P, std::decay_t<Evaluator>>(
      sim.runtime().signals.topics.get(subject.record(), match.from, match.to), match.timeout,
      std::forward<Evaluator>(evaluator));
}

template <class P>
[[gnu::always_inline]] inline auto Self::wait(Subject<P> subject, const Match& match) {
  return wait(subject, EverySignal{}, match);
}

template <class P, std::predicate<const Signal<P>&> Evaluator>
auto Self::queue(Subject<P> subject, Evaluator evaluator, const Match& match) {
  if (match.timeout != never) throw std::invalid_argument("give a queue's timeout to its next()");
  return SignalQueue<P>(sim.runtime().signals.topics.get(subject.record(), match.from, match.to),
                        std::move(evaluator));
}

template <class P>
auto Self::queue(Subject<P> subject, const Match& match) {
  return queue(subject, EverySignal{}, match);
}

template <detail::Sendable P>
auto Self::message(detail::Ticks timeout) {
  const Channel& channel = sim.post_.channel_of<P>();
  return MailWait<P>(alive() ? sim.runtime().mailroom().line_for(address, channel) : new Line,
                     timeout, *this);
}

template <class A, class R, class Arguments>
auto Self::call(auto to, Skill<A, R> skill, Arguments&& arguments, detail::Ticks timeout) {
  require_safe_temporary<Arguments>();
  const Ref<Mailroom::Pigeonhole> pigeonhole(new Mailroom::Pigeonhole);
  const Receipt receipt = ask(to, skill, std::forward<Arguments>(arguments));
  if (receipt) sim.runtime().mailroom().expect_answer(receipt.id, pigeonhole);
  return AnswerWait<R>(pigeonhole, timeout, receipt, skill.record());
}

}  // namespace lockstep
