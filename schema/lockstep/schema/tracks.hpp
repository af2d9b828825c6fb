// Cuts all that a run has recorded into tracks: streams of values that can be laid beside those of
// another run, whatever its watchers were called.
#pragma once

#include <array>
#include <lockstep/schema/archive.hpp>

namespace lockstep::detail::schema {

struct Track {
  enum class Kind : std::uint8_t { field, environment, message, birth, death, role, metric, table };

  Kind kind;
  std::string source{};  ///< The part of the environment, or a watcher's own table.
  std::string column{};

  auto operator<=>(const Track&) const = default;
};

constexpr auto enum_names(Track::Kind /*tag*/) {
  return std::array{"field", "environment", "message", "birth", "death", "role", "metric", "table"};
}

class Tracks {
 public:
  /// Covers the ticks from `from` to `to`. The archive must outlive it.
  Tracks(const Archive& archive, std::int64_t run, std::int64_t from, std::int64_t to);

  /// The sampled columns that have values there. The other kinds can be read in any run.
  [[nodiscard]] std::vector<Track> columns() const;

  /// Rows of (tick, key, second key, name, value), ascending. A watcher's own table has no keys. A
  /// field comes from each table of samples that has it, and these may overlap.
  [[nodiscard]] std::vector<Rows> read(const Track& track) const;

  /// The keys of a part of the environment, such as y and x.
  [[nodiscard]] std::vector<std::string> keys(const Track& track) const;

 private:
  struct Origin {
    std::vector<std::string> keys;
    std::vector<std::string> statements;
  };

  void add_series(const std::string& series);

  const Archive& archive_;
  std::vector<Value> window_;
  std::map<Track, Origin> columns_;
};

/// The first tick from `from` on at which the run sampled any agents.
std::optional<std::int64_t> next_sample(const Archive& archive, std::int64_t run,
                                        std::int64_t from);

/// (id, sender, subject, payload) of the messages that reached an agent in one tick.
Rows messages_received(const Archive& archive, std::int64_t run, std::int64_t tick,
                       std::int64_t agent);

}  // namespace lockstep::detail::schema
