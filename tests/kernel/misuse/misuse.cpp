// Compiles as it is. Each macro turns on one mistake, which must then stop the compiler.
#include <lockstep/spaces.hpp>

namespace {

struct Walker {
  int steps = 0;
  int* pointer = nullptr;

  void walk() { ++steps; }
#ifdef PARALLEL_WRITER
  void stride(lockstep::ParallelSelf& /*self*/, lockstep::Layer<int>& mud) { mud[{}] = ++steps; }
#else
  void stride(lockstep::ParallelSelf& /*self*/, const lockstep::Layer<int>& mud) {
    steps += mud[{}];
  }
#endif
#ifdef LOST_NEXT_VALUE
  [[nodiscard]] Walker rest() const { return {}; }
#else
  void rest() { steps = 0; }
#endif
#ifdef PROCEDURE_AS_HOOK
  lockstep::Procedure<> activate(lockstep::Self self) { co_await self.sleep(1); }
#endif
  int take() { return steps++; }

#if defined(POINTER_FIELD)
  static constexpr auto fields = lockstep::fields(lockstep::field("p", &Walker::pointer));
#elif defined(MUTATING_GETTER)
  static constexpr auto fields = lockstep::fields(lockstep::field("take", &Walker::take));
#elif !defined(UNREFERENCEABLE)
  static constexpr auto fields = lockstep::fields(lockstep::field("steps", &Walker::steps));
#endif
};

#ifdef PRIVATE_LISTENER
struct Onlooker : lockstep::Watcher, private lockstep::MessageListener {
#else
struct Onlooker final : lockstep::Watcher, lockstep::MessageListener {
#endif
  int looks = 0;

#ifdef ACTING_WATCHER
  void observe(lockstep::Self& self) { self.sim.halt(); }
#else
  void observe() { ++looks; }
#endif
};

#ifdef SELF_BY_REFERENCE
[[maybe_unused]] lockstep::Procedure<> listen(lockstep::Self& self, std::string word) {
#else
[[maybe_unused]] lockstep::Procedure<> listen(lockstep::Self self, std::string word) {
#endif
#ifdef OWNING_EVALUATOR
  co_await self.wait(lockstep::any_subject, [word](const auto& s) { return s.subject() == word; });
#else
  co_await self.wait(lockstep::any_subject, [&](const auto& s) { return s.subject() == word; });
#endif
}

[[maybe_unused]] lockstep::Procedure<> nap(lockstep::Self self) {
#if defined(REAL_TICKS)
  co_await self.sleep(self.random.exponential());
#elif defined(UNAWAITED_RACE)
  self.race(self.sleep(1), self.sleep(2));
#endif
  co_await self.sleep(1);
}

struct Word {
#ifdef PAYLOAD_WITHOUT_FIELDS
  int letters = 0;
#endif
};

#ifdef MUTABLE_PARAMS
void set_up(lockstep::Simulation& sim, lockstep::NoParams& /*params*/) {
#else
void set_up(lockstep::Simulation& sim, const lockstep::NoParams& /*params*/) {
#endif
  sim.activate<&Walker::rest>(sim.role("group", "walker"));
  const lockstep::Address walker = sim.launch(Walker{});
  sim.from_outside().send(walker, Word{});
#ifdef MUTATING_VISITOR
  sim.add<lockstep::Grid>("grid").for_each_neighbour<Walker>(
      walker, 1, [](auto& other, const auto&) { other.steps = 0; });
#endif
  sim.activate<&Walker::walk>(sim.role("group", "walker"));
  sim.activate_parallel<&Walker::stride>(sim.role("group", "walker"), {},
                                         sim.add<lockstep::Layer<int>>("mud"));
  sim.watch(Onlooker{});
}

[[maybe_unused]] lockstep::Model model() { return {.name = "walk", .set_up = set_up}; }

}  // namespace
