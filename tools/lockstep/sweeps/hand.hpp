// A hand takes some of a sweep's jobs, and brings back a file with the runs that it has done.
#pragma once

#include <lockstep/processes/child.hpp>
#include <lockstep/sweeps/survey.hpp>

namespace lockstep {

class Hand {
 public:
  Hand() = default;
  Hand(const Hand&) = delete;
  Hand& operator=(const Hand&) = delete;
  virtual ~Hand() = default;

  /// The jobs ascend by id. The runs are to arrive in `file`.
  virtual void assign(const std::vector<Job>& jobs, const std::string& file) = 0;

  /// Once the file is there: how many of the first jobs it holds.
  virtual std::optional<std::size_t> collect() = 0;

  /// Has the present run end at a whole tick.
  virtual void interrupt(int signal) = 0;
};

/// Does the jobs in a child process, and stops after a moment so that they are shared out evenly.
/// If the child dies, the run that it was at is in the file as crashed.
class LocalHand final : public Hand {
 public:
  LocalHand(const Plan& plan, schema::Provenance provenance)
      : plan_(plan), provenance_(std::move(provenance)) {}

  void assign(const std::vector<Job>& jobs, const std::string& file) override;
  std::optional<std::size_t> collect() override;
  void interrupt(int signal) override;

 private:
  [[nodiscard]] std::size_t work() const;
  [[nodiscard]] std::size_t salvage(const std::string& crash) const;

  const Plan& plan_;
  schema::Provenance provenance_;
  std::vector<Job> jobs_;
  std::string file_;
  std::optional<Child> child_;
};

}  // namespace lockstep
