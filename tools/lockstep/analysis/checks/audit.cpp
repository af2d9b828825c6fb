#include <fmt/format.h>
#include <malloc.h>
#include <sys/personality.h>

#include <fstream>
#include <lockstep/analysis/checks/audit.hpp>
#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/experiments/stored/divergence.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

struct Tracer final : Watcher, TickListener {
  explicit Tracer(std::ostream& out) : out(out) {}
  void on_tick_done() override {
    out << sim().now() << ' ' << parts_as_json(sim().digest()) << '\n';
  }

  std::ostream& out;
};

// Leaves holes of every small size in a random order, so that later blocks come in another order
// and at other addresses. The blocks between them are returned.
std::vector<std::vector<char>> scatter_heap() {
  Random random(1);
  std::vector<std::vector<char>> blocks(100'000);
  for (std::vector<char>& block : blocks)
    block.resize(1 + random.below(std::uint64_t{16} << random.below(8)));
  random.shuffle(blocks);
  blocks.resize(blocks.size() / 2);
  mallopt(M_PERTURB, 0xa5);  // New memory is no longer zero.
  return blocks;
}

// Returns the run's error, if it fails.
std::string run_plainly(const Experiment& experiment, int threads, std::ostream* trace) {
  Trial trial(experiment);
  trial.sim.use_threads(threads);
  try {
    trial.set_up_silently();
    require_reproducible(trial.sim);
    if (trace != nullptr) trial.sim.launch(Tracer(*trace));
    trial.sim.start();
    trial.run_to(never);
    trial.sim.finish();
  } catch (const InputError&) {
    throw;
  } catch (...) {
    return current_cause();
  }
  return "";
}

// Each stored digest reads every field once more, whichever of them the watchers read.
std::string run_watched(Experiment experiment, const std::string& db, std::ostream& trace) {
  experiment.fingerprint_every = 1;
  std::ostream nowhere(nullptr);
  const auto quieten = [](Simulation& sim) {
    sim.log().console = false;
    sim.pace({});
  };
  RunController run(
      std::move(experiment),
      {.db = db, .console = &nowhere, .before_set_up = quieten, .after_set_up = quieten});
  run.set_up();
  run.sim().launch(Tracer(trace));
  run.open();
  run.run_to_end();
  return run.result().error;
}

constexpr std::string_view end_mark = "end ";

Tick tick_of(const std::string& line) { return std::stoll(line); }
bool is_tick(const std::string& line) { return !line.empty() && !line.starts_with(end_mark); }

}  // namespace

std::string_view meaning_of(Factor factor) {
  return std::array{"",
                    "the same again, a second later",
                    "another heap layout",
                    "4 threads, not 1",
                    "watchers on, not off",
                    "after another run in the same process",
                    "FMA hidden from libm"}
      .at(static_cast<std::size_t>(factor));
}

std::string_view suspects_of(Factor factor) {
  return std::array{
      "",
      "the wall clock, std::random_device, the process id or a file that changes",
      "a container that is ordered or hashed by pointer, an address used as a number, or "
      "uninitialised memory",
      "a variable that agents share and change in a parallel pass, or thread_local state",
      "a getter that changes something",
      "a static or global variable, or std::rand",
      "std::sin, exp, log or pow, in place of those of lockstep::maths"}
      .at(static_cast<std::size_t>(factor));
}

bool can_vary(Factor factor) {
#ifdef __x86_64__
  return factor != Factor::fma || __builtin_cpu_supports("fma");
#else
  return factor != Factor::fma;
#endif
}

void prepare_process(Factor factor) {
  // Otherwise every process would have another heap layout. Some sandboxes refuse this.
  if (factor != Factor::heap) personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
  if (factor == Factor::fma) setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2", 1);
}

void write_trace(Experiment experiment, Factor factor, const std::string& file) {
  std::ofstream trace(file);
  trace << std::unitbuf;  // So that a crash shows at its tick.
  const auto blocks = factor == Factor::heap ? scatter_heap() : std::vector<std::vector<char>>();
  if (factor == Factor::earlier_run) run_plainly(experiment, 1, nullptr);
  const std::string error =
      factor == Factor::watchers
          ? run_watched(std::move(experiment), file + ".db", trace)
          : run_plainly(experiment, factor == Factor::threads ? 4 : 1, &trace);
  trace << end_mark << json_string(error) << '\n';
  if (!trace) throw std::runtime_error("cannot write " + file);
}

std::optional<Departure> compare_traces(const std::string& baseline, const std::string& other) {
  std::ifstream left(baseline);
  std::ifstream right(other);
  for (Tick last = -1;;) {
    std::string a;
    std::string b;
    std::getline(left, a);
    std::getline(right, b);
    if (is_tick(a) && a == b) {
      last = tick_of(a);
    } else if (is_tick(a) && is_tick(b) && tick_of(a) == tick_of(b) && b.ends_with('}')) {
      const auto parts = differing_keys(a.substr(a.find(' ')), b.substr(b.find(' ')));
      return Departure{tick_of(a), fmt::format("in {}", fmt::join(parts, ", ")), parts};
    } else if (is_tick(a) && is_tick(b)) {
      return Departure{std::min(tick_of(a), tick_of(b)), "in when things are due"};
    } else if (b.empty()) {
      return Departure{last + 1, "as it crashes"};
    } else if (is_tick(a) || is_tick(b) ||
               error_in_trace(baseline).empty() != error_in_trace(other).empty()) {
      const std::string error = error_in_trace(other);
      return Departure{last + 1, error.empty() ? "in when it ends" : "as it fails: " + error};
    } else {
      return std::nullopt;
    }
  }
}

std::string error_in_trace(const std::string& file) {
  std::ifstream trace(file);
  for (std::string line; std::getline(trace, line);) {
    if (line.starts_with(end_mark)) return Json::parse(line.substr(end_mark.size()));
  }
  return "";
}

}  // namespace lockstep::detail
