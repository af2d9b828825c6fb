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
  int take() { return steps++; }

#if defined(POINTER_FIELD)
  static constexpr auto fields = lockstep::fields(lockstep::field("p", &Walker::pointer));
#elif defined(MUTATING_GETTER)
  static constexpr auto fields = lockstep::fields(lockstep::field("take", &Walker::take));
#elif !defined(UNREFERENCEABLE)
  static constexpr auto fields = lockstep::fields(lockstep::field("steps", &Walker::steps));
#endif
};

struct Onlooker : lockstep::Watcher {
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

[[maybe_unused]] void set_up(lockstep::Simulation& sim) {
  sim.activate<&Walker::walk>(sim.role("group", "walker"));
  sim.activate_parallel<&Walker::stride>(sim.role("group", "walker"), {},
                                         sim.add<lockstep::Layer<int>>("mud"));
  sim.watch(Onlooker{});
}

}  // namespace
