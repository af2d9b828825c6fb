// Lets a caller add aggregate functions of numbers to SQL.
#pragma once

#include <memory>
#include <span>

struct sqlite3;

namespace lockstep::detail::schema {

/// The state of one aggregate over one group of rows.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// Gets one row's arguments. A row with a NULL among them is skipped, and text is an error.
  /// An exception fails the statement.
  virtual void add(std::span<const double> arguments) = 0;

  /// Called once, after at least one add(). NaN becomes NULL.
  virtual double result() = 0;
};

struct Aggregate {
  const char* name;
  int arguments;  ///< 1 or 2.
  std::unique_ptr<Accumulator> (*start)();
};

void add_aggregate(sqlite3* db, const Aggregate& aggregate);

}  // namespace lockstep::detail::schema
