// Checks a simulation, as it runs, against the digests of a stored run.
#pragma once

#include <lockstep/experiments/stored/divergence.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>
#include <lockstep/recorder/digest_plan.hpp>

namespace lockstep::detail {

class DigestCheck {
 public:
  /// Copies the digests, so that the file is not held open for reading. With `name_parts`, the file
  /// is opened again after a difference, to say which parts differ.
  explicit DigestCheck(const StoredRun& run, bool name_parts = true);
  DigestCheck(const DigestCheck&) = delete;
  DigestCheck& operator=(const DigestCheck&) = delete;

  /// Call it before the simulation starts. A tick whose digest differs then fails, so none of its
  /// rows is kept.
  void attach(Simulation& sim);

  /// The clock must be made to stop at each of these, as the stored run's did.
  [[nodiscard]] std::vector<Tick> ticks() const;

  /// Notes a divergence, and throws it.
  [[noreturn]] void depart(Tick tick, const std::string& how,
                           Divergence::Reason reason = Divergence::Reason::length,
                           const std::vector<std::string>& parts = {});

  std::size_t checked = 0;
  std::optional<Divergence> divergence;
  std::string departure;  ///< The divergence in words.

 private:
  struct Listener;
  struct Stored {
    Tick tick;
    std::uint64_t digest;
    std::optional<std::int64_t> history;
  };

  void check(const Simulation& sim);

  std::string name_;
  std::string file_;
  std::int64_t run_;
  bool name_parts_;
  std::vector<Stored> stored_;
  History history_;
};

}  // namespace lockstep::detail
