#include <fmt/core.h>

#include <lockstep/experiments/running/resume.hpp>

namespace lockstep::detail {

void require_resumable(const StoredRun& run) {
  const std::string status = run.text("status");
  if (status == "finished") throw InputError(run.name() + " has finished");
  const schema::ErrorKind kind = run.error_kind();
  if (status == "failed" && kind != schema::ErrorKind::storage &&
      kind != schema::ErrorKind::timeout) {
    throw InputError(
        fmt::format("{} has failed, and would again: {}", run.name(), run.text("error")));
  }
}

std::string catch_up_with(RunController& run, const DigestCheck& check, Tick last,
                          const std::string& name) {
  std::string how;
  try {
    for (const Tick tick : check.ticks()) run.catch_up(tick);
    run.catch_up(last);
    if (run.sim().now() >= last) return "";
    how = fmt::format("it halts at tick {}", run.sim().now());
  } catch (const RunError& error) {
    how = error.what();
  }
  return check.divergence ? check.departure
                          : fmt::format("this program does not reproduce {}: {}", name, how);
}

}  // namespace lockstep::detail
