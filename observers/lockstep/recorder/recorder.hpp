// Records one simulation: the watchers' tables, the model's metrics and files, and the digests.
// Make it after the model's set-up, attach watchers, open() it, run the simulation, and close() it.
#pragma once

#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <lockstep/recorder/digest_plan.hpp>
#include <lockstep/recorder/metric_registry.hpp>
#include <lockstep/recorder/table.hpp>
#include <lockstep/recorder/writer_thread.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <lockstep/schema/spool.hpp>
#include <lockstep/simulation.hpp>
#include <set>

namespace lockstep {

enum class Status : std::uint8_t { finished, failed, interrupted };

constexpr auto enum_names(Status /*tag*/) {
  return std::array{"finished", "failed", "interrupted"};
}

struct RunResult {
  std::int64_t run = 0;
  Status status = Status::finished;
  std::string error;
  schema::TickDigest last_commit;  ///< The last that is on disk.
  std::string file{};              ///< The database, by the name that it has now.
};

namespace detail {

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace detail

class Recorder {
 public:
  using Clock = std::chrono::steady_clock;

  /// Finds the digest at a tick that the simulation has gone past, if it can.
  using DigestAt = std::function<std::optional<Digest>(Tick)>;

  /// Seconds count from `started`.
  Recorder(Simulation& sim, detail::DigestPlan digests, Clock::time_point started = Clock::now());
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// A table that SQL sees under `name`, with `run` and `tick` before these columns.
  Table& table(std::string name, const std::vector<TableColumn>& columns,
               schema::Destination destination = schema::Destination::series);

  /// Those that watchers have asked for so far.
  [[nodiscard]] std::set<std::string> series_names() const;

  /// Adds a row to `metrics`.
  void metric(Tick tick, std::string_view name, std::int64_t value);
  void metric(Tick tick, std::string_view name, double value);

  /// Says how the metrics of those two calls are taken.
  void describe_watchers(detail::Measure measure) { watchers_measure_ = std::move(measure); }

  // For `stats`, which looks each name up only once.
  detail::MetricRegistry& metric_registry() { return metric_registry_; }
  void metric(Tick tick, detail::MetricRegistry::NamedEntry& named, Metric::Value value);

  /// By name.
  [[nodiscard]] schema::NamedValues final_metrics() const;

  /// Notes that the samples show a part of the digest, such as Ant.x.
  void note_sampled(std::string part) { sampled_.insert(std::move(part)); }

  /// A hash of every state so far, unless that has become too dear.
  [[nodiscard]] std::optional<std::int64_t> history() const { return history_.hash(); }

  /// The rows so far stay even if this tick fails. That is right for deliveries alone, which are
  /// then stored as pending.
  void keep_rows();

  /// Adds the run to the file, and returns its id. Nothing is written before this.
  std::int64_t open(schema::Store store, const schema::RunInputs& inputs);
  std::int64_t open(const std::filesystem::path& file, const schema::RunInputs& inputs) {
    return open(schema::Store(file), inputs);
  }
  std::int64_t open(schema::Spool& spool, const schema::RunInputs& inputs);

  // To go on with a stored run, in place of open(): catch_up() before the watchers are attached,
  // follow() after, run the simulation to the run's last tick, and take_over(). The watchers see
  // all of it, so they go on as if there had been no break.

  /// Drops the rows that the file has: those before this tick.
  void catch_up(Tick tick) { catching_up_to_ = tick; }
  void follow();
  void take_over(std::unique_ptr<schema::RunWriter> store, const schema::Provenance& provenance);

  /// Between ticks: commits all so far, and waits until others can read it.
  void commit();

  /// Replaces the stored experiment, in the next commit.
  void amend(std::string experiment) { amendment_ = std::move(experiment); }

  /// Finishes the simulation and the record. The result is `failed` if either cannot be done.
  /// `context` comes before an error that arises in it.
  RunResult close(Status status = Status::finished, const std::string& error = {},
                  const std::string& context = {});

  /// Ends the record at the last whole tick, after the simulation has thrown.
  RunResult fail(const std::string& error, const DigestAt& digest_at = {});

 private:
  friend class Table;
  struct TickCollector;

  [[nodiscard]] bool is_stored(Tick tick, schema::Destination destination) const {
    return whole_tick_ < catching_up_to_ &&
           (tick < catching_up_to_ || destination == schema::Destination::events);
  }

  [[nodiscard]] std::vector<const schema::TableLayout*> layouts() const;
  std::int64_t start_writing(std::unique_ptr<schema::RunSink> store);
  void end_tick();
  void store_new_files();
  void store_final_metrics();
  void store_sampled_parts();
  void store_model_metrics(std::span<const Metric> metrics);
  void note(const Digest& digest);
  void keep_digest();
  void ship(bool tick_failed = false, bool commit = false);
  RunResult end(Status status, std::string error);

  Simulation& sim_;
  detail::DigestPlan digest_plan_;
  detail::History history_;
  Clock::time_point started_;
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
  Tick catching_up_to_ = -1;
  Tick whole_tick_ = -1;
  Tick next_digest_ = 0;
  Tick kept_digest_tick_ = -1;
  schema::TickDigest digested_;
  std::string amendment_;
  bool tick_ended_ = false;
  std::unique_ptr<schema::RunSink> store_;
  std::unique_ptr<WriterThread> writer_;
};

}  // namespace lockstep
