// Writes one run into a file. Rows count only once they are committed with their checkpoint, so
// the file holds whole ticks whenever the process ends.
#pragma once

#include <lockstep/schema/store.hpp>
#include <lockstep/schema/values/batch.hpp>
#include <lockstep/schema/values/records.hpp>
#include <memory>
#include <span>

namespace lockstep::schema {

class RunWriter {
 public:
  /// Adds the run as running, and makes its tables. If one is refused, nothing is added.
  RunWriter(Store store, const RunInputs& inputs, std::span<const TableLayout* const> tables);

  /// Takes over a run that has not finished, and stands at this tick. It is refused if another
  /// process is writing it. The file stays as it is until reopen().
  RunWriter(Store store, std::int64_t run, std::int64_t tick);

  RunWriter(const RunWriter&) = delete;
  RunWriter& operator=(const RunWriter&) = delete;
  ~RunWriter();

  [[nodiscard]] std::int64_t run() const;

  /// The name that the file has now.
  [[nodiscard]] std::string file() const;

  /// Whether anybody can be looking at the run while it is written.
  [[nodiscard]] bool has_readers() const;

  /// As of the next commit, the run is running again and has no rows of its last tick.
  void reopen(const std::string& command_line);

  /// A new layout gets its table or columns first.
  void append(const TableLayout& table, const Batch& batch);

  /// Rows appended from now on belong to a tick that is not yet whole.
  void open_tick();
  /// Keeps or discards the rows of the open tick, if there is one.
  void close_tick(bool keep);

  void commit(const Checkpoint& checkpoint, double seconds);

  /// Replaces the stored experiment, as of the next commit.
  void amend(const std::string& experiment);

  /// Makes the messages that were delivered or dropped in this tick pending again.
  void undeliver(std::int64_t tick);

  /// Discards what is not committed, and stores the final status. It is on disk on return.
  void end(const std::string& status, const std::string& error);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::schema
