// What can be seen of one run over some ticks, from its record or from a rerun, and how two such
// views differ.
#pragma once

#include <functional>
#include <lockstep/core/id_set.hpp>
#include <lockstep/core/identity.hpp>
#include <lockstep/schema/tracks.hpp>

namespace lockstep::detail {

using schema::Track;

/// A value of a track.
struct Entry {
  Tick tick = 0;
  std::array<std::int64_t, 2> key{};  ///< An agent; a message and its sender; or a feature's keys.
  std::string name{};                 ///< Of a metric or a role.
  schema::Value value{};

  [[nodiscard]] auto place() const { return std::tie(tick, key, name); }
};

/// Gives a track's next entry, if it has one. Entries ascend by place.
using Cursor = std::function<bool(Entry&)>;

struct ReceivedMessage {
  std::int64_t id = 0;
  Address sender;
  std::string subject;
  std::string payload;  ///< JSON.
};

class Evidence {
 public:
  /// In ascending order.
  [[nodiscard]] virtual std::vector<Track> tracks() const = 0;
  [[nodiscard]] virtual Cursor read(const Track& track) const = 0;

  /// What the keys of a part of the environment are called.
  [[nodiscard]] virtual std::vector<std::string> keys(const Track& track) const = 0;

  /// True if an entry that the track lacks did not exist. False if it may only have gone
  /// unrecorded.
  [[nodiscard]] virtual bool is_complete(const Track& track) const = 0;

  /// What reached the agent just before the state at this tick. Empty if that is not known.
  [[nodiscard]] virtual std::optional<std::vector<ReceivedMessage>> received(Address agent,
                                                                             Tick tick) const = 0;

 protected:
  ~Evidence() = default;
};

/// Two numbers agree if they are within either bound. With neither, they must have the same bits.
struct Tolerance {
  double absolute = 0;
  double relative = 0;  ///< A share of the larger magnitude.

  /// Numbers inside lists and payloads are held to the bounds too.
  [[nodiscard]] bool accepts(const schema::Value& a, const schema::Value& b) const;
};

/// The first difference in a track.
struct Finding {
  Track track;
  Entry entry;  ///< Its value is unused.
  std::optional<schema::Value> a;
  std::optional<schema::Value> b;  ///< Empty in a run that has no such entry.
  std::vector<std::string> keys{};
  std::int64_t differing = 0;  ///< At its tick.

  /// The agent that the difference concerns. For a message, that is its sender.
  [[nodiscard]] std::optional<Address> agent() const;
};

struct SearchOptions {
  Tolerance tolerance{};
  bool same_watchers = false;  ///< Then every track counts as complete.
  std::function<bool(const Track&)> wanted = [](const Track&) { return true; };
};

struct Findings {
  std::vector<Finding> first;  ///< Those of the earliest tick that has any.
  std::int64_t values_compared = 0;
  std::map<Track, Tick> last_within;  ///< Where values last differed, but within the tolerance.
  IdSet agents_compared;
  IdSet agents_differing;
};

/// Whether the track holds agents' fields or the environment, as opposed to events.
bool is_state(const Track& track);

/// Whether a difference in the track can show in one of these parts of the digest.
bool concerns(const Track& track, const std::vector<std::string>& parts);

/// Whether the track holds what goes into this part of the digest.
bool shows(const Track& track, const std::string& part);

/// Lays the tracks that both have side by side.
Findings find_differences(const Evidence& a, const Evidence& b, const SearchOptions& options);

}  // namespace lockstep::detail
