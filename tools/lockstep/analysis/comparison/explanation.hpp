// Takes a comparison from digests down to the agent, the field and the message.
#pragma once

#include <lockstep/analysis/comparison/comparison.hpp>
#include <lockstep/analysis/comparison/evidence.hpp>
#include <lockstep/experiments/definition/catalog.hpp>

namespace lockstep::detail {

struct Explanation {
  enum class Source : std::uint8_t { none, record, rerun };

  /// How many of the agents that could be seen differ at a tick.
  struct Spread {
    Tick tick;
    std::size_t differing;
    std::size_t compared;
  };

  Source source = Source::none;
  std::vector<Finding> findings;

  /// What the first finding's agent had just received in each run, where that is known.
  std::array<std::optional<std::vector<ReceivedMessage>>, 2> received;
  std::vector<Spread> spread;
  std::int64_t values_compared = 0;
  std::vector<std::string> unseen;  ///< What could not be seen, and why.
};

constexpr auto enum_names(Explanation::Source /*tag*/) {
  return std::array{"none", "record", "rerun"};
}

/// Adds the mail of the first finding's agent.
void note_received(const Evidence& a, const Evidence& b, Tick tick, Explanation& explanation);

/// Also looks between the digests, and so may move the divergence, or find one.
/// Reruns take at most `patience` seconds in all.
Explanation explain(const StoredRun& a, const StoredRun& b, Comparison& comparison,
                    const Catalog& catalog, double patience);

/// Replaces the verdict of the digests by that of the recorded values.
Explanation compare_within(const Tolerance& tolerance, const StoredRun& a, const StoredRun& b,
                           Comparison& comparison);

}  // namespace lockstep::detail
