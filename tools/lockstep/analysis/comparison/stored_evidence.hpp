// The evidence that a run's watchers have stored.
#pragma once

#include <lockstep/analysis/comparison/evidence.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>

namespace lockstep::detail {

class StoredEvidence final : public Evidence {
 public:
  /// Covers the ticks from `from` to `to`. The run must outlive it.
  StoredEvidence(const StoredRun& run, Tick from, Tick to);

  [[nodiscard]] std::vector<Track> tracks() const override;
  [[nodiscard]] Cursor read(const Track& track) const override;
  [[nodiscard]] std::vector<std::string> keys(const Track& track) const override {
    return tracks_.keys(track);
  }
  [[nodiscard]] bool is_complete(const Track& track) const override;
  [[nodiscard]] std::optional<std::vector<ReceivedMessage>> received(Address agent,
                                                                     Tick tick) const override;

 private:
  enum class Coverage : std::uint8_t { none, some, all };

  [[nodiscard]] Coverage coverage_by(std::string_view watcher_type) const;
  [[nodiscard]] Coverage coverage_of(Track::Kind kind) const;

  const StoredRun& run_;
  Tick from_;
  Tick to_;
  schema::Tracks tracks_;
};

bool have_same_watchers(const StoredRun& a, const StoredRun& b);

}  // namespace lockstep::detail
