// Compiles as it is. Each macro adds one mistake, which must then stop the compiler.
#include <lockstep/spaces.hpp>

namespace {

using namespace lockstep;

struct Params {
  double beta = 0;
  double gamma = 0;
  static constexpr auto params = lockstep::params(
#ifdef ONE_MEMBER_TWICE
      param("delta", &Params::beta),
#endif
      param("beta", &Params::beta), param("gamma", &Params::gamma));
};

struct Walker {
  int steps = 0;
  int* pointer = nullptr;

  void walk() { ++steps; }
  void stay() { steps = 0; }
  int take() { return steps++; }
  [[nodiscard]] Walker next() const { return *this; }
  void dig(Self& /*self*/, Layer<int>& mud, const Params& /*params*/) { mud[{}] = ++steps; }
  void tune(Self& /*self*/, Params& params) const { params.beta = steps; }
  void stride(ParallelSelf& /*self*/, const Layer<int>& mud) { steps += mud[{}]; }
  void trample(ParallelSelf& /*self*/, Layer<int>& mud) { mud[{}] = ++steps; }
  void climb(const Layer<int>& mud) { steps += mud[{}]; }

#if defined(POINTER_FIELD)
  static constexpr auto fields = lockstep::fields(field("p", &Walker::pointer));
#elif defined(MUTATING_GETTER)
  static constexpr auto fields = lockstep::fields(field("take", &Walker::take));
#elif !defined(UNREFERENCEABLE)
  static constexpr auto fields = lockstep::fields(field("steps", &Walker::steps));
#endif
};

struct Egg {
#if defined(PROCEDURE_AS_HOOK)
  Procedure<> activate(Self self) { co_await self.sleep(1); }
#elif defined(MISSPELT_HOOK)
  void activte(Self& self);
#elif defined(HOOK_WITH_CONTEXT)
  void activate(Self& self, int warmth);
#elif defined(PRIVATE_HOOK)
 private:
  void end(Self& self);
#endif
};

struct Errand {
  static void start(Task& /*task*/) {}
#if defined(MISSPELT_PART)
  void on_anwser(Task& task, const Reply& reply);
#elif defined(PROCEDURE_AS_PART)
  Procedure<> on_answer(Task& task, const Reply& reply);
#endif
};

#ifdef PRIVATE_LISTENER
struct Onlooker : Watcher, private MessageListener {
#else
struct Onlooker final : Watcher, MessageListener {
#endif
  int looks = 0;

#if defined(ACTING_WATCHER)
  void observe(Self& self) { self.sim.halt(); }
#elif defined(MISSPELT_OBSERVE)
  void obsreve();
#elif defined(CHANGING_WATCHER)
void observe() { sim().halt(); }
#else
void observe() { ++looks; }
#endif
};

#ifdef SELF_BY_REFERENCE
[[maybe_unused]] Procedure<> listen(Self& self, std::string word) {
#else
[[maybe_unused]] Procedure<> listen(Self self, std::string word) {
#endif
#if defined(OWNING_EVALUATOR)
  co_await self.wait(any_subject, [word](const auto& s) { return s.subject() == word; });
#elif defined(REAL_TICKS)
  co_await self.sleep(0.9);
#elif defined(REAL_TIMEOUT)
co_await self.wait(any_subject, {.timeout = self.random.exponential()});
#elif defined(UNAWAITED_RACE)
self.race(self.sleep(1), self.sleep(2));
#elif defined(UNAWAITED_SLEEP)
self.sleep(1);
#elif defined(COPIED_RANDOM)
[](Random random) { return random.bits(); }(self.random);
#endif
  co_await self.wait(any_subject, [&](const auto& s) { return s.subject() == word; });
}

struct Word {
#ifdef PAYLOAD_WITHOUT_FIELDS
  int letters = 0;
#endif
};

#ifdef MUTABLE_PARAMS
void set_up(Simulation& sim, Params& params) {
#else
void set_up(Simulation& sim, const Params& params) {
#endif
  const Role role = sim.role("group", "walker");
  auto& mud = sim.add<Layer<int>>("mud");
  [[maybe_unused]] auto& grid = sim.add<Grid>("grid");
  sim.activate<&Walker::dig>(role, mud, params);
  sim.activate_parallel<&Walker::stride>(role, mud);
  sim.from_outside().send(sim.launch(Egg{}), Word{});
  sim.watch(Onlooker{});
  TaskAgent().learn(sim.skill("errand"), Errand{});

#if defined(TWO_METHODS)
  sim.activate<&Walker::walk, &Walker::stay>(role);
#elif defined(LOST_NEXT_VALUE)
  sim.activate<&Walker::next>(role);
#elif defined(TOO_FEW_ARGUMENTS)
sim.activate<&Walker::dig>(role, mud);
#elif defined(TOO_MANY_ARGUMENTS)
sim.activate<&Walker::tune>(role, params, mud);
#elif defined(SWAPPED_ARGUMENTS)
sim.activate<&Walker::dig>(role, params, mud);
#elif defined(CHANGED_COPY)
sim.activate<&Walker::tune>(role, params);
#elif defined(NO_SELF)
sim.activate<&Walker::climb>(role, mud);
#elif defined(PARALLEL_METHOD)
sim.activate<&Walker::stride>(role, mud);
#elif defined(SERIAL_METHOD)
sim.activate_parallel<&Walker::dig>(role, mud, params);
#elif defined(PARALLEL_WRITER)
sim.activate_parallel<&Walker::trample>(role, mud);
#elif defined(COPIED_AGENT)
sim.activate<Walker>(role, [](Walker walker) { walker.walk(); });
#elif defined(COPIED_AGENT_AUTO)
sim.activate<Walker>(role, [](auto walker, auto&) { walker.walk(); });
#elif defined(PROCEDURE_AS_EVENT)
sim.after_tick([](Simulation&) -> Procedure<> { co_return; });
#elif defined(UNWATCHING_WATCHER)
sim.launch(Onlooker{});
#elif defined(REAL_EVENT)
sim.activate([](Simulation&) {}, {.from = params.beta});
#elif defined(REAL_REACH)
grid.for_each_neighbour(outside, 1.5, [](auto) {});
#elif defined(MUTATING_VISITOR)
grid.for_each_neighbour<Walker>(outside, 1, [](auto& other, const auto&) { other.steps = 0; });
#endif
}

[[maybe_unused]] Model model() { return {.name = "walk", .set_up = set_up}; }

}  // namespace
