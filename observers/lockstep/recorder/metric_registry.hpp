// The last value of each of a run's metrics, and whether the model or a watcher reports it.
#pragma once

#include <lockstep/api/simulation.hpp>
#include <map>

namespace lockstep::detail {

/// How a metric is taken. Values of one name are pooled over runs only if this is the same.
struct Measure {
  std::string watcher{};  ///< Empty for the model, and for `stats` under its usual name.
  Tick until = never;     ///< The last tick that the watcher observes.
};

class MetricRegistry {
 public:
  enum class Author : std::uint8_t { model, stats, other_watcher };

  struct Entry {
    Author author;
    Measure measure;
    Tick tick = -1;                        ///< When it was last stored.
    std::optional<Metric::Value> value{};  ///< Empty if it has no final value.
  };

  using Entries = std::map<std::string, Entry, std::less<>>;
  using NamedEntry = Entries::value_type;

  /// It is an error if the name belongs to another author.
  NamedEntry& find_or_add(std::string_view name, Author author, const Measure& measure);

  [[nodiscard]] const Entries& entries() const { return entries_; }

 private:
  Entries entries_;
};

}  // namespace lockstep::detail
