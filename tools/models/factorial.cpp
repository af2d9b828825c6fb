// One agent computes n! by subcontracting every product.
#include <deque>
#include <lockstep/kernel.hpp>

namespace lockstep::models {
namespace {

enum class Strategy : std::uint8_t { serial, parallel, contract_net };
constexpr auto enum_names(Strategy /*tag*/) {
  return std::array{"serial", "parallel", "contract-net"};
}

struct Params {
  int n = 5;
  int multipliers = 1;
  Strategy strategy = Strategy::serial;
  static constexpr auto params = lockstep::params(
      param<&Params::n>("The argument; 21! would overflow 64 bits").range(0, 20),
      param<&Params::multipliers>("How many agents can multiply").range(1, 100'000),
      param<&Params::strategy>("One product at a time, side by side, or by the best bid"));
};

struct Pair {
  std::int64_t a = 1, b = 1;
  static constexpr auto fields = lockstep::fields<&Pair::a, &Pair::b>();
};

using Multiply = Skill<Pair, std::int64_t>;

std::int64_t times(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    throw std::overflow_error("the product overflows 64 bits");
  return product;
}

struct Multiplier : TaskAgent {
  Multiply multiply;
  int products = 0;
  static constexpr auto fields = lockstep::fields<&Multiplier::products>();

  void activate() {
    learn(multiply, [this](Task&, Pair pair) {
      ++products;
      return times(pair.a, pair.b);
    });
    bid(multiply, [this](Task&) { return products; });  // The least worn wins.
  }
};

struct Factorial {
  Multiply multiply;
  Role multipliers;
  Strategy strategy;
  std::deque<std::int64_t> factors{};
  std::size_t asked = 0;

  void start(Task& task, int n) {
    if (n < 0 || n > 20) throw std::out_of_range("n must be from 0 to 20");
    for (int factor = 1; factor <= std::max(n, 1); ++factor) factors.push_back(factor);
    subcontract(task);
  }

  void on_answer(Task& task, const Reply& reply) {
    factors.push_front(reply.result(multiply));
    subcontract(task);
  }

  void subcontract(Task& task) {
    while (factors.size() >= 2 && (strategy == Strategy::parallel || task.outstanding() == 0)) {
      const Pair pair{factors[0], factors[1]};
      factors.erase(factors.begin(), factors.begin() + 2);
      if (strategy == Strategy::contract_net) {
        task.contract(multipliers, multiply, pair, {.timeout = 5});
      } else {
        task.ask(multipliers.player(asked++ % multipliers.size()), multiply, pair);
      }
    }
  }

  std::int64_t finish(Task& task) const {
    task.self.sim.report("result", factors.front());
    return factors.front();
  }
};

struct Calculator : TaskAgent {
  static constexpr auto fields = lockstep::fields();
};

void set_up(Simulation& sim, const Params& params) {
  const auto factorial = sim.skill<int, std::int64_t>("factorial");
  const Multiply multiply = sim.skill<Pair, std::int64_t>("multiply");
  const Role multipliers = sim.role("arithmetic", "multiplier");

  Calculator calculator;
  calculator.learn(factorial, Factorial{multiply, multipliers, params.strategy});
  const Address address =
      sim.launch("calculator", std::move(calculator), sim.role("arithmetic", "calculator"));
  for (int i = 1; i <= params.multipliers; ++i) {
    sim.launch(fmt::format("multiplier-{}", i), Multiplier{{}, multiply}, multipliers);
  }
  sim.request(0, address, factorial, params.n);
}

}  // namespace

Model factorial() {
  return {.name = "factorial",
          .summary = "One task agent computes n! by subcontracting every product",
          .set_up = set_up,
          .watchers = {"messages", "population", "tasks"},
          .fingerprint_every = 100};
}

}  // namespace lockstep::models
