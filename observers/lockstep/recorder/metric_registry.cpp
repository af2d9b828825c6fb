#include <fmt/core.h>

#include <lockstep/recorder/metric_registry.hpp>

namespace lockstep::detail {

MetricRegistry::NamedEntry& MetricRegistry::find_or_add(std::string_view name, Author author,
                                                        const Measure& measure) {
  auto found = entries_.find(name);
  if (found == entries_.end()) found = entries_.emplace(name, Entry{author, measure}).first;
  Entry& entry = found->second;
  if (entry.author != author) {
    constexpr std::array names{"the model", "a `stats` watcher", "a watcher"};
    const auto [first, second] = std::minmax(entry.author, author);
    throw std::runtime_error(fmt::format(
        "{} and {} both have a metric '{}'; rename one{}",
        names.at(static_cast<std::size_t>(first)), names.at(static_cast<std::size_t>(second)), name,
        first == Author::stats || second == Author::stats ? ", as with stats:name=NAME" : ""));
  }
  entry.measure.until = std::max(entry.measure.until, measure.until);
  return *found;
}

}  // namespace lockstep::detail
