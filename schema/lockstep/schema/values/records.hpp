// What is stored about a run, as plain data.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace lockstep::detail::schema {

/// The request cannot be met, and the file is as it was. Any other exception is a storage failure.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The name of a database that keeps nothing.
inline constexpr const char* no_database = ":memory:";

enum class FileKind : std::uint8_t {
  lasting,
  scratch,    ///< A temporary file of one process, which is never synced.
  discarded,  ///< No file at all. A run gets its id, and its rows go nowhere.
};

/// One SQL value.
using Value = std::variant<std::monostate, std::int64_t, double, std::string>;
using NamedValues = std::vector<std::pair<std::string, Value>>;

struct Provenance {
  std::string lockstep_version{};
  std::string git_commit{};
  bool git_dirty = false;
  std::string build_id{};
  std::string compiler{};
  std::string compiler_flags{};
  std::string host{};
  std::string command_line{};
  std::string libraries{};  ///< JSON.
  std::string working_folder{};
};

/// Seconds since 1970.
inline double wall_time() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// Where a run stands in a sweep.
struct SweepPlace {
  std::string arm;
  std::int64_t replicate = 0;
  std::string digest;
  std::string study{};        ///< The sweep's label, if the run has its point's instead.
  std::int64_t last_try = 0;  ///< The latest run that had failed at this place before.
};

/// The runs that a sweep means to make of one arm.
struct PlannedArm {
  std::string arm;
  std::string study;
  std::string experiment;
  std::string replaces{};  ///< The name that it had before a file changed.
};

/// What kind of failure a run has had. Code decides by this, never by an error's text.
enum class ErrorKind : std::uint8_t {
  none,
  set_up,
  model,  ///< The model threw during a tick.
  deadlock,
  input,  ///< A request among the experiment's inputs could not be sent.
  watcher,
  divergence,  ///< A replay departed from the stored digests.
  storage,
  timeout,
  crash,  ///< The process died.
};

/// As `runs.error_kind` has them.
constexpr auto enum_names(ErrorKind /*tag*/) {
  return std::array{"",        "set-up",     "model",   "deadlock", "input",
                    "watcher", "divergence", "storage", "timeout",  "crash"};
}

struct Failure {
  ErrorKind kind = ErrorKind::none;
  std::string message{};
};

/// How a stored run has ended.
struct Ending {
  std::int64_t run = 0;
  std::string status;
  std::string error;
};

/// What is known of a run before it starts.
struct RunInputs {
  std::string model;
  std::string label{};
  std::int64_t seed = 0;
  std::string experiment = "{}";
  bool reproducible = true;
  NamedValues params{};
  Provenance provenance{};
  std::string replay_of{};
  std::optional<std::int64_t> id{};  ///< If one has been reserved.
  std::optional<SweepPlace> sweep{};
  std::string experiment_file{};
  double started_at = wall_time();
};

/// A whole tick and its digest.
struct TickDigest {
  std::int64_t tick = -1;  ///< -1 before tick 0 is whole.
  std::string digest{};    ///< Empty if unknown.
  std::string parts{};
};

}  // namespace lockstep::detail::schema
