// Takes the batches of one table of one run at a time, inside the caller's write transaction.
#pragma once

#include <lockstep/schema/values/batch.hpp>

namespace lockstep::detail::schema {

class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  /// Comes before the first rows of each run.
  virtual void start(std::int64_t run) = 0;

  virtual void append(const Batch& batch) = 0;

  /// Rows appended from now on can be taken back, until keep() or flush().
  virtual void mark() {}
  virtual void keep() {}
  virtual void take_back() {}

  /// Stores the rows that it has held in memory. Comes before each commit.
  virtual void flush() {}
};

}  // namespace lockstep::detail::schema
