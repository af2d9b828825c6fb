// The only file that sees oneTBB.
#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/parallel/workers.hpp>
#include <optional>

namespace lockstep::detail {

struct Workers::Arena {
  explicit Arena(int count) : threads(count) {
    if (count > cores()) allowance.emplace(tbb::global_control::max_allowed_parallelism, count);
  }

  std::optional<tbb::global_control> allowance;
  tbb::task_arena threads;
  tbb::affinity_partitioner same_thread_as_before;
};

Workers::Workers() = default;
Workers::~Workers() = default;

int Workers::cores() { return tbb::info::default_concurrency(); }

void Workers::set_count(int count) {
  if (count < 1 || count > most) {
    throw InputError(fmt::format("a run can have from 1 to {} threads, not {}", most, count));
  }
  if (std::exchange(count_, count) != count) arena_.reset();
}

void Workers::run(std::size_t jobs, const std::function<void(std::size_t)>& job) {
  if (jobs == 1) return job(0);
  if (!arena_) arena_ = std::make_unique<Arena>(count_);
  arena_->threads.execute(
      [&] { tbb::parallel_for(std::size_t{0}, jobs, job, arena_->same_thread_as_before); });
}

}  // namespace lockstep::detail
