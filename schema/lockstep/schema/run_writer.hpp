// Writes one run into a file. A run that has ended is on disk.
#pragma once

#include <lockstep/schema/run_sink.hpp>
#include <lockstep/schema/store.hpp>
#include <memory>
#include <span>

namespace lockstep::detail::schema {

class RunWriter final : public RunSink {
 public:
  /// Adds the run as running, and makes its tables. If one is refused, nothing is added.
  /// Inside a transaction of the store, the whole run becomes a part of that.
  RunWriter(Store store, const RunInputs& inputs, std::span<const TableLayout* const> tables);

  /// Takes over a run that has not finished, and stands at this tick. It is refused if another
  /// process is writing it. The file stays as it is until reopen().
  RunWriter(Store store, std::int64_t run, std::int64_t tick);

  ~RunWriter() override;

  /// As of the next commit, the run is running again and has no rows of its last tick. If this is
  /// another build, the run becomes that build's.
  void reopen(const Provenance& provenance);

  [[nodiscard]] std::int64_t run() const override;
  [[nodiscard]] std::string file() const override;
  [[nodiscard]] bool has_readers() const override;
  void append(const TableLayout& table, const Batch& batch) override;
  void open_tick() override;
  void close_tick(bool keep) override;
  void commit(const TickDigest& reached, double seconds) override;
  void amend(const std::string& experiment) override;
  void undeliver(std::int64_t tick) override;
  void end(const std::string& status, const Failure& failure, double time) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::detail::schema
