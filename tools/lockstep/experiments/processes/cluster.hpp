// The ranks of an MPI job. MPI lives in a module that is loaded only under mpirun, so that no other
// command pays for it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep::detail {

class Cluster {
 public:
  /// Null unless this process is one of several ranks. If a launcher has started several copies
  /// that cannot reach each other, each must have its own share of the work.
  static std::unique_ptr<Cluster> join(bool has_own_share);

  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  virtual ~Cluster() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// A message is less than 2 GiB. Those between two ranks keep their order.
  virtual void send(int to, std::string_view message) = 0;
  virtual std::optional<std::string> try_receive(int from) = 0;

  /// Waits without keeping a core busy, as MPI's own waiting would.
  std::string receive(int from);

  /// Ends every rank at once.
  virtual void abort(int code) = 0;
};

}  // namespace lockstep::detail

/// What the module exports.
extern "C" lockstep::detail::Cluster* lockstep_join_cluster();
