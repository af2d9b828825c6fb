#include <lockstep/recorder/digest_plan.hpp>
#include <lockstep/values/numbers/random.hpp>

namespace lockstep::detail {
namespace {

// Hashing the state draws on an allowance, except for this many words a tick. A model whose clock
// never jumps usually steps every agent, which costs more than hashing them. Task agents and
// procedures cost nothing while they wait, so models with those get fewer free words.
constexpr std::int64_t free_words = 50'000;
constexpr std::int64_t free_words_among_events = 500;
constexpr Tick most_free_ticks = 100'000;
constexpr std::int64_t fixed_cost = 100;  // Of hashing a state at all, in words.

}  // namespace

// The intervals are powers of ten, so that runs of different lengths have digests at the same
// ticks.
Tick DigestPlan::next_after(Tick tick) const {
  Tick thinned = 1;
  while (thinned_for && thinned <= tick / 100 && thinned <= (*thinned_for - 1) / 1000)
    thinned *= 10;
  const Tick interval = std::max(every, thinned);
  const Tick start = tick - (tick % interval);
  return interval > never - start ? never : start + interval;
}

void History::add(const Simulation& sim, const DigestPlan& plan, const Digest* digest) {
  if (plan.every == 0) allowance_ = -1;
  if (allowance_ < 0) return;
  has_jumped_ = has_jumped_ || sim.now() > tick_ + 1;
  tick_ = sim.now();
  const StateHash state = digest != nullptr ? StateHash{digest->state} : sim.state_hash();
  if (digest == nullptr) {
    const bool is_step = plan.thinned_for && !has_jumped_ && tick_ <= most_free_ticks;
    const std::int64_t cost = static_cast<std::int64_t>(state.words) + fixed_cost;
    const bool has_events = sim.part<TaskScheduler>() != nullptr || sim.part<Runtime>() != nullptr;
    const std::int64_t unpaid = has_events ? free_words_among_events : free_words;
    allowance_ -= is_step ? std::max<std::int64_t>(cost - unpaid, 0) : cost;
  }
  add(tick_, state.hash);
}

// Only changes count, because a clock may also stop where nothing happens.
void History::add(Tick tick, std::uint64_t state) {
  if (std::exchange(state_, state) != state) sum_ += Random(state, tick).bits();
}

std::optional<std::int64_t> History::hash() const {
  return allowance_ < 0 ? std::nullopt : std::optional(static_cast<std::int64_t>(sum_));
}

}  // namespace lockstep::detail
