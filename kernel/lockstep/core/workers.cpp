// The only file that sees oneTBB.
#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/core/workers.hpp>
#include <optional>

#ifdef LOCKSTEP_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace lockstep::detail {
namespace {

// ThreadSanitizer cannot see into oneTBB, and so not that one point of a run comes after another.
// These tell it, and leave the jobs unordered among themselves.
#ifdef LOCKSTEP_THREAD_SANITIZER
void reach(void* point) { __tsan_release(point); }
void follow(void* point) { __tsan_acquire(point); }
#else
void reach(void* /*point*/) {}
void follow(void* /*point*/) {}
#endif

}  // namespace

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
  void* const start = &count_;
  void* const end = &arena_;
  const auto between = [&](std::size_t index) {
    follow(start);
    job(index);
    reach(end);
  };
  reach(start);
  arena_->threads.execute(
      [&] { tbb::parallel_for(std::size_t{0}, jobs, between, arena_->same_thread_as_before); });
  follow(end);
}

}  // namespace lockstep::detail
