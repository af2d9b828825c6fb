// What is stored about a run, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace lockstep::schema {

/// The request cannot be met, and the file is as it was. Any other exception is a storage failure.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The name of a database that keeps nothing.
inline constexpr const char* no_database = ":memory:";

enum class FileKind : std::uint8_t {
  lasting,
  /// A file of one process, whose runs are merged elsewhere. It survives the end of the process
  /// but not a power cut, and so is never synced.
  scratch,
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
};

/// Where a run stands in a sweep.
struct SweepPlace {
  std::string arm;
  std::int64_t replicate = 0;
  std::string digest;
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
};

/// A whole tick and its digest.
struct Checkpoint {
  std::int64_t tick = -1;  ///< -1 before tick 0 is whole.
  std::string digest{};    ///< Empty if unknown.
  std::string parts{};
};

}  // namespace lockstep::schema
