// Takes the rows of one run. Rows count only once they are committed together with their tick's
// digest. So the file holds whole ticks, whenever the process ends.
#pragma once

#include <lockstep/schema/values/batch.hpp>
#include <lockstep/schema/values/records.hpp>

namespace lockstep::detail::schema {

class RunSink {
 public:
  RunSink() = default;
  RunSink(const RunSink&) = delete;
  RunSink& operator=(const RunSink&) = delete;
  virtual ~RunSink() = default;

  [[nodiscard]] virtual std::int64_t run() const = 0;

  /// The name that the file has now.
  [[nodiscard]] virtual std::string file() const = 0;

  /// Whether anybody can be looking at the run while it is written.
  [[nodiscard]] virtual bool has_readers() const = 0;

  /// A new layout gets its table or columns first.
  virtual void append(const TableLayout& table, const Batch& batch) = 0;

  /// Rows appended from now on belong to a tick that is not yet whole.
  virtual void open_tick() = 0;
  /// Keeps or discards the rows of the open tick, if there is one.
  virtual void close_tick(bool keep) = 0;

  virtual void commit(const TickDigest& reached, double seconds) = 0;

  /// Replaces the stored experiment, as of the next commit.
  virtual void amend(const std::string& experiment) = 0;

  /// Makes the messages that were delivered or dropped in this tick pending again.
  virtual void undeliver(std::int64_t tick) = 0;

  /// Discards what is not committed, and stores the final status.
  virtual void end(const std::string& status, const Failure& failure, double time) = 0;
};

}  // namespace lockstep::detail::schema
