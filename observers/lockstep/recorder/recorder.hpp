// Collects the rows of one run: the watchers' tables, the model's metrics and files, and the
// digests. It hands them to a WriterThread. Whoever owns the run opens and ends its record.
#pragma once

#include <chrono>
#include <deque>
#include <lockstep/api/simulation.hpp>
#include <lockstep/recorder/digest_plan.hpp>
#include <lockstep/recorder/metric_registry.hpp>
#include <lockstep/recorder/table.hpp>
#include <lockstep/recorder/writer_thread.hpp>
#include <set>

namespace lockstep {

namespace detail {

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace detail

class Recorder {
 public:
  using Clock = std::chrono::steady_clock;

  /// Seconds count from `started`. A run that is resumed gives its last stored tick, and the rows
  /// that the file already has are then dropped.
  Recorder(Simulation& sim, detail::DigestPlan digests, Clock::time_point started, Tick resumed_at);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// A table that SQL sees under `name`, with `run` and `tick` before these columns.
  Table& table(std::string name, const std::vector<detail::TableColumn>& columns,
               detail::schema::Destination destination = detail::schema::Destination::series);

  /// The names of the series that watchers have asked for so far.
  [[nodiscard]] std::set<std::string> series_names() const;

  /// Adds a row to `metrics`.
  void metric(Tick tick, std::string_view name, std::int64_t value);
  void metric(Tick tick, std::string_view name, double value);

  /// Sets the Measure of the metrics that watchers add through the two calls above.
  void describe_watchers(detail::Measure measure) { watchers_measure_ = std::move(measure); }

  // For `stats`, which looks each name up only once.
  detail::MetricRegistry& metric_registry() { return metric_registry_; }
  void metric(Tick tick, detail::MetricRegistry::NamedEntry& named, detail::Metric::Value value);

  /// The last value of each metric, in order of name.
  [[nodiscard]] detail::schema::NamedValues final_metrics() const;

  /// Notes that the samples show a part of the digest, such as Ant.x.
  void note_sampled(std::string part) { sampled_.insert(std::move(part)); }

  /// A hash of every state so far. Empty if hashing them has become too slow.
  [[nodiscard]] std::optional<std::int64_t> history() const { return history_.hash(); }

  /// Keeps the rows so far, even if this tick fails. Use it only for delivered messages: after a
  /// failure, those are stored as pending.
  void keep_rows();

  // The rest is for the owner of the run.

  [[nodiscard]] std::vector<const detail::schema::TableLayout*> layouts() const;

  /// Rows wait in memory while there is no writer.
  void send_to(detail::WriterThread* writer) { writer_ = writer; }

  /// Adds the tick's metrics, digest and files, and marks its rows as whole.
  void end_tick();

  /// Drops the rows of a tick that has failed.
  void discard_tick();

  /// -1 before tick 0 is whole.
  [[nodiscard]] Tick whole_tick() const { return whole_tick_; }

  /// Whether the digest of that tick has been taken.
  [[nodiscard]] bool has_digest() const { return digested_.tick == whole_tick_; }

  /// Between ticks: takes that digest, if need be.
  void take_digest();

  /// Supplies that digest after a failed tick has spoilt the state. Empty means unknown.
  void set_digest(const std::optional<detail::Digest>& digest);

  /// Replaces the stored experiment, in the next commit.
  void amend(std::string experiment) { amendment_ = std::move(experiment); }

  /// Between ticks: sends all rows so far as a commit.
  void commit();

  void store_model_metrics(std::span<const detail::Metric> metrics);
  void store_final_metrics();

  /// Adds the rows that describe the run as a whole, and sends the last commit.
  void commit_last_rows();

 private:
  friend class Table;

  [[nodiscard]] bool is_stored(Tick tick, detail::schema::Destination destination) const {
    return whole_tick_ < resumed_at_ &&
           (tick < resumed_at_ || destination == detail::schema::Destination::events);
  }

  void store_new_files();
  void store_sampled_parts();
  void note(const detail::Digest& digest);
  void keep_digest();
  void ship(bool tick_failed = false, bool commit = false);

  Simulation& sim_;
  detail::DigestPlan digest_plan_;
  detail::History history_;
  Clock::time_point started_;
  Tick resumed_at_;
  std::deque<Table> tables_;
  std::map<std::string, std::string>
      series_names_;  // As SQL compares them, and as they are spelled.
  Table& metrics_;
  Table& fingerprints_;
  detail::MetricRegistry metric_registry_;
  detail::Measure watchers_measure_;
  std::set<std::string> sampled_;
  Table* files_ = nullptr;
  std::set<std::string> stored_files_;
  Tick whole_tick_ = -1;
  Tick next_digest_ = 0;
  Tick kept_digest_tick_ = -1;
  detail::schema::TickDigest digested_;
  std::string amendment_;
  bool tick_ended_ = false;
  detail::WriterThread* writer_ = nullptr;
};

}  // namespace lockstep
