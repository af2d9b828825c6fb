// Runs on their way from a sweep's worker to the database. The worker's batches are kept as they
// are, so that SQLite handles each row only once. The file has no name: however its processes end,
// nothing is left behind.
#pragma once

#include <functional>
#include <lockstep/schema/file/posix.hpp>
#include <lockstep/schema/run_sink.hpp>
#include <memory>

namespace lockstep::detail::schema {

class Spool {
 public:
  using Tables = std::span<const TableLayout* const>;

  /// In TMPDIR. Child processes share it, and one of them writes at a time.
  Spool();

  /// The run must have its id. The spool must outlive the result.
  [[nodiscard]] std::unique_ptr<RunSink> add_run(const RunInputs& inputs, Tables tables);

  /// Ends a run whose writer has died, at its last commit. The run starts at `offset`. If it has no
  /// commit, it is removed, and the result is false.
  bool end_run_at(std::int64_t offset, const std::string& status, const Failure& failure);

  /// Plays each run to the sink that `open` returns for it, which may be null. `ended` comes after.
  void play(const std::function<std::unique_ptr<RunSink>(const RunInputs&, Tables)>& open,
            const std::function<void(const Ending&)>& ended) const;

  // The spool as raw bytes.

  [[nodiscard]] std::int64_t size() const { return file_.facts().st_size; }
  void truncate(std::int64_t size);
  void append(std::string_view bytes);

  /// Fills `bytes`, and cuts it short at the end of the file.
  void read(std::int64_t offset, std::string& bytes) const;

 private:
  Descriptor file_;
};

}  // namespace lockstep::detail::schema
