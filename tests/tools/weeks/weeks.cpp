// One project in two weeks: this file is built with WEEK set to 1 and to 2. The parameter `change`
// says what the second week's edit does, and `trouble` what goes wrong in both.
#include <dlfcn.h>

#include <cmath>
#include <cstdlib>
#include <lockstep/program.hpp>
#include <thread>

extern "C" double weekly_rate();

namespace {

using namespace lockstep;

enum class Change : std::uint8_t { none, shift, crash, blip, late, no_metric };
constexpr auto enum_names(Change /*tag*/) {
  return std::array{"none", "shift", "crash", "blip", "late", "no_metric"};
}

enum class Trouble : std::uint8_t {
  none,
  exit,
  exit_at_once,
  abort,
  overflow,
  hang,
  hang_in_set_up,
  exit_in_set_up,
  exit_in_procedure,
  sometimes,
  nan,
  clash,
  cache,
  rand,
  table,
  local,
  environment,
  abort_at_the_end,
  slow,
};
constexpr auto enum_names(Trouble /*tag*/) {
  return std::array{"none",
                    "exit",
                    "exit_at_once",
                    "abort",
                    "overflow",
                    "hang",
                    "hang_in_set_up",
                    "exit_in_set_up",
                    "exit_in_procedure",
                    "sometimes",
                    "nan",
                    "clash",
                    "cache",
                    "rand",
                    "table",
                    "local",
                    "environment",
                    "abort_at_the_end",
                    "slow"};
}

struct Net {
  int degree = 2;
  double rewiring = 0.5;
  static constexpr auto params =
      lockstep::params(param("degree", &Net::degree), param("rewiring", &Net::rewiring));
};

struct Params {
  Change change = Change::none;
  Trouble trouble = Trouble::none;
  int cells = 10;
  float share = 0;
  double nudge = 0;
  Net net{.rewiring = 0.25};
  std::string prices;
  int only_this_week = 0;

  static constexpr auto params = lockstep::params(
      param("change", &Params::change), param("trouble", &Params::trouble),
      param("cells", &Params::cells), param("share", &Params::share),
      param("nudge", &Params::nudge), param("net", &Params::net), param("prices", &Params::prices));
};

struct Extended : Params {
  static constexpr auto params =
      std::tuple_cat(Params::params, lockstep::params(param("added", &Params::only_this_week)));
};

bool is_changed(const Params& params, Change change) {
  return WEEK == 2 && params.change == change;
}

// NOLINTNEXTLINE(misc-no-recursion): that is the trouble.
int descend(int depth) {
  const volatile int here = depth;
  return here < 0 ? 0 : descend(depth + 1) + here;
}

void sleep_ms(int count) { std::this_thread::sleep_for(std::chrono::milliseconds(count)); }

struct Cell {
  double mass = 0;
  bool lit = false;
  static constexpr auto fields =
      lockstep::fields(field("mass", &Cell::mass), field("lit", &Cell::lit));

  void grow(Self& self, const Params& params) {
    mass += self.random.uniform() + params.nudge;
    lit = ((is_changed(params, Change::blip) || std::getenv("WEEKS_BLIP") != nullptr) &&
           self.now() == 3) ||
          (is_changed(params, Change::late) && self.now() >= 18);
    if (params.trouble == Trouble::nan) mass = self.now() == 2 ? std::nan("") : 1;
    if (params.trouble == Trouble::slow && self.address.id == 1) sleep_ms(30);
    if (self.now() == 5 && self.address.id == 7) go_wrong(self, params);
  }

  void go_wrong(Self& self, const Params& params) {
    const bool is_unlucky = self.sim.seed() % 3 == 0;
    if (params.trouble == Trouble::exit) std::exit(0);
    if (params.trouble == Trouble::exit_at_once) std::_Exit(0);
    if (params.trouble == Trouble::abort || (is_changed(params, Change::crash) && is_unlucky))
      std::abort();
    if (params.trouble == Trouble::overflow) mass = descend(0);
    if (params.trouble == Trouble::sometimes && is_unlucky) throw std::runtime_error("unlucky");
    if (params.trouble == Trouble::clash) self.sim.report("cell.count", 0);
    if (params.trouble == Trouble::exit_in_procedure) self.spawn([] { std::exit(0); });
    while (params.trouble == Trouble::hang && is_unlucky) sleep_ms(100);
  }
};

// Has a field of the same name.
struct Shadow {
  double mass = 0;
  static constexpr auto fields = lockstep::fields(field("mass", &Shadow::mass));
};

std::vector<int> table(4);  // NOLINT(bugprone-throwing-static-initialization)

// But for the environment, only one arm of a sweep over `cells` touches the state.
double state_kept_between_runs(const Params& params) {
  static thread_local int local = 0;
  if (params.trouble == Trouble::environment) {
    if (std::getenv("WEEKS_SEEN") != nullptr) std::abort();
    return setenv("WEEKS_SEEN", "", 1);
  }
  if (params.cells != 2) return 0;
  if (params.trouble == Trouble::cache) {
    static const std::vector<double> cached{params.nudge};
    return cached[0];
  }
  if (params.trouble == Trouble::table) return ++table[2];
  if (params.trouble == Trouble::local) return ++local;
  return params.trouble == Trouble::rand ? std::rand() + drand48() : 0;
}

struct Doomed {
  std::shared_ptr<void> fuse{nullptr, [](void*) { std::abort(); }};
};

template <class P>
void set_up(Simulation& sim, const P& params) {
  if (params.trouble == Trouble::exit_in_set_up) std::exit(0);
  while (params.trouble == Trouble::hang_in_set_up) sleep_ms(100);
  if (params.trouble == Trouble::abort_at_the_end) sim.launch(Doomed{});
  const Role cells = sim.role("dish", "cell");
  sim.launch<Cell>(params.cells, cells);
  sim.launch(Shadow{params.nudge}, sim.role("dish", "shadow"));
  sim.activate<&Cell::grow>(cells, {}, static_cast<const Params&>(params));
  const double level = (is_changed(params, Change::shift) ? 200 : 100) + params.only_this_week;
  sim.report("level", sim.random().normal(level + state_kept_between_runs(params), 1));
  if (!is_changed(params, Change::no_metric)) sim.report("constant", params.net.degree);
  if (params.prices.empty()) return;
  // Half of the runs end before they come to the file.
  const auto read_price = [&params](Simulation& sim) {
    sim.seed() % 2 == 0 ? sim.halt() : sim.report("price", std::stod(sim.read_file(params.prices)));
  };
  sim.activate(read_price, {.from = 15, .to = 15});
}

void set_up_rated(Simulation& sim) { sim.report("rate", weekly_rate()); }

void set_up_plugged(Simulation& sim) {
  void* const rate = dlsym(dlopen("./plug-in.so", RTLD_NOW), "weekly_rate");
  sim.report("rate", reinterpret_cast<double (*)()>(rate)());
}

}  // namespace

int main(int argc, char** argv) {
  using Growing = std::conditional_t<WEEK == 1, Params, Extended>;
  return lockstep::main(argc, argv,
                        {.models = {{.name = "dish", .set_up = set_up<Params>, .ticks = 20},
                                    {.name = "growing", .set_up = set_up<Growing>, .ticks = 20},
                                    {.name = "plugged", .set_up = set_up_plugged},
                                    {.name = "rated", .set_up = set_up_rated}}});
}
