// A scheduler holds activators. The simulation has one of its own, and an agent becomes one by
// deriving from this class. Such an agent may define `void live(Self&)`, which is then called each
// tick in place of the standard loop, and executes the activators as it sees fit.
#pragma once

#include <lockstep/engine/activator.hpp>
#include <memory>
#include <queue>
#include <vector>

namespace lockstep {

namespace detail {
class Engine;
}  // namespace detail

class Scheduler {
 public:
  /// Activators take their turns in the order in which they were added.
  template <std::derived_from<Activator> A>
  A& add(A activator) {
    activator.keeps_to_schedule_ = requires {
      requires std::same_as<decltype(&A::next_turn), decltype(&Activator::next_turn)>;
    };
    auto& list = activator.schedule().observing ? observing_ : acting_;
    if (&list == &acting_) awake_.push_back(acting_.size());
    return static_cast<A&>(*list.emplace_back(std::make_unique<A>(std::move(activator))));
  }

  /// Refreshes every frozen activator.
  void update();

  /// The standard loop: executes each activator whose turn it is.
  void execute_due(std::same_as<Self> auto& self) { take_turns(self, self); }

 private:
  friend class detail::Engine;

  using Alarm = std::pair<Tick, std::size_t>;

  void take_turns(Self& self, const detail::SelfBase& agent);
  [[nodiscard]] Tick next_turn(Tick now) const;
  [[nodiscard]] bool may_sleep(std::size_t index, Tick now, Tick turn) const;
  void remark(std::vector<std::string>& remarks) const;
  void wake(Tick now);
  void put_to_sleep(Tick now);

  /// Executes the observing activators. When closing, also those whose window is still open.
  void take_observing_turns(Self& self, Tick now, bool closing);

  std::vector<std::unique_ptr<Activator>> acting_;
  std::vector<std::unique_ptr<Activator>> observing_;

  // Indices into acting_. One whose turn is far off sleeps, so that it costs nothing a tick.
  std::vector<std::size_t> awake_;  // Ascending.
  mutable std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> asleep_;
};

}  // namespace lockstep
