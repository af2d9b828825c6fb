#include "faulty.hpp"

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <lockstep/kernel.hpp>
#include <thread>
#include <unordered_set>

namespace {

using namespace lockstep;

enum class Flaw : std::uint8_t {
  none,
  counter,
  pointer_set,
  wall_clock,
  getter,
  sine,
  thread_state,
  throws,
  killed,
  killed_in_set_up,
  slow,
  ulp,
  letter,
  birth,
  role,
  getter_throws,
  skill_throws,
  procedure_throws,
  watcher_throws,
  signal_loop,
};

constexpr auto enum_names(Flaw /*tag*/) {
  return std::array{
      "none",          "counter",      "pointer_set",      "wall_clock",     "getter",
      "sine",          "thread_state", "throws",           "killed",         "killed_in_set_up",
      "slow",          "ulp",          "letter",           "birth",          "role",
      "getter_throws", "skill_throws", "procedure_throws", "watcher_throws", "signal_loop"};
}

struct Params {
  Flaw flaw = Flaw::none;
  double drift = 0;
  int unused = 0;
  static constexpr auto params =
      lockstep::params(param("flaw", &Params::flaw), param("drift", &Params::drift),
                       param("unused", &Params::unused));
};

struct Letter {
  double weight = 1;
  static constexpr auto fields = lockstep::fields(field("weight", &Letter::weight));
};

// Stands for a change to the model's code, which is in no run's inputs.
bool is_edited(const char* how) {
  const char* edit = std::getenv("LAB_EDIT");
  return edit != nullptr && std::string_view(edit) == how;
}

double first_by_pointer() {
  std::vector<std::unique_ptr<double>> items(200);
  std::unordered_set<const double*> set;
  for (double value = 0; auto& item : items)
    set.insert((item = std::make_unique<double>(++value)).get());
  double order = 0;
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): that is the flaw.
  for (const double* item : set) order = (order / 2) + *item;
  return order;
}

double sines() {
  std::uint64_t bits = 0;
  for (int i = 0; i < 100'000; ++i) bits += std::bit_cast<std::uint64_t>(std::sin(i * 0.37));
  return static_cast<double>(bits % 1000003);
}

struct Walker {
  double x = 0;
  bool lit = false;
  bool counts_looks = false;
  mutable int looks = 0;

  bool unreadable = false;

  [[nodiscard]] int seen() const {
    if (unreadable) throw std::runtime_error("unreadable");
    return looks += counts_looks ? 1 : 0;
  }

  static constexpr auto fields = lockstep::fields(
      field("x", &Walker::x), field("lit", &Walker::lit), field("seen", &Walker::seen));

  // Agent 3 goes wrong in tick 4.
  void walk(Self& self, Role walkers, Role club, const Params& params) {
    const bool now = self.now() == 4 && self.address.id == 3;
    while (const auto letter = self.receive<Letter>()) x += letter->payload.weight;
    x += self.random.normal(params.drift);
    self.send(Address{(self.address.id % 5) + 1},
              Letter{now && params.flaw == Flaw::letter ? 2.0 : 1.0});
    lit = now && is_edited("blip");
    if (!now) return;
    if (is_edited("shift")) x += 1;
    if (is_edited("halt")) self.sim.halt();
    if (params.flaw == Flaw::birth) self.sim.launch("twin", Walker{}, walkers);
    if (params.flaw == Flaw::role) self.request(club);
    if (params.flaw == Flaw::procedure_throws)
      self.spawn([] { throw std::runtime_error("stumbled"); });
    misbehave(params.flaw);
  }

  void misbehave(Flaw flaw) {
    static int counter = 0;
    if (flaw == Flaw::counter) x += ++counter;
    if (flaw == Flaw::pointer_set) x += first_by_pointer();
    if (flaw == Flaw::wall_clock) x += static_cast<double>(std::time(nullptr) % 1000);
    if (flaw == Flaw::sine) x += sines();
    if (flaw == Flaw::ulp) x = std::nextafter(x, HUGE_VAL);
    unreadable = flaw == Flaw::getter_throws;
    if (flaw == Flaw::throws) throw std::runtime_error("tripped");
    if (flaw == Flaw::killed) std::raise(SIGKILL);
    if (flaw == Flaw::slow) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
};

struct Clerk : TaskAgent {
  static constexpr auto fields = lockstep::fields();
};

struct Squeamish : Watcher {
  const char* cry = "fainted";
  void observe() const { throw std::runtime_error(cry); }
};

Procedure<> rally(Self self, Subject<Nothing> ball) {
  co_await self.sleep(4);
  while (true) {
    self.signal(ball);
    co_await self.wait(ball);
  }
}

void add_troublemakers(Simulation& sim, Flaw flaw) {
  if (flaw == Flaw::skill_throws) {
    const auto file = sim.skill("file");
    Clerk clerk;
    clerk.learn(file, [](Task&) { throw std::runtime_error("unskilled"); });
    sim.request(4, sim.launch(std::move(clerk)), file);
  }
  if (flaw == Flaw::watcher_throws) sim.watch(Squeamish{}, {.from = 5});
  if (flaw == Flaw::signal_loop) {
    sim.allow_wakeups(1000);
    sim.from_outside().spawn(rally(sim.from_outside(), sim.subject("ball")));
  }
}

void set_up(Simulation& sim, const Params& params) {
  if (params.flaw == Flaw::killed_in_set_up) std::raise(SIGKILL);
  const Role walkers = sim.role("park", "walker");
  sim.launch(5, Walker{.counts_looks = params.flaw == Flaw::getter}, walkers);
  sim.activate<&Walker::walk>(walkers, {}, walkers, sim.role("park", "member"), params);
  sim.after_tick([](Simulation& sim) { sim.report("lead", sim.peek<Walker>({3})->x); });
  add_troublemakers(sim, params.flaw);
  if (params.flaw != Flaw::thread_state) return;
  sim.activate_parallel<Walker>(
      walkers, [first = std::this_thread::get_id()](Walker& walker, ParallelSelf&) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        walker.lit = std::this_thread::get_id() != first;
      });
}

}  // namespace

Model faulty_model() { return {.name = "faulty", .set_up = set_up, .ticks = 12}; }
