// Workers on the other ranks of a cluster. All that they need comes to them as messages, and their
// runs go back in the same way, so the ranks share no files.
#pragma once

#include <lockstep/experiments/processes/cluster.hpp>
#include <lockstep/experiments/sweeps/worker.hpp>

namespace lockstep::detail {

/// For rank 0: briefs another rank, and returns its worker.
std::unique_ptr<SweepWorker> enlist(Cluster& cluster, int rank, const Json& document,
                                    const JobRules& rules, const FileCopies& files);

/// For rank 0: lets the other ranks go, whether or not they were enlisted. They must be idle.
void dismiss(Cluster& cluster);

/// For another rank: does jobs until it is dismissed.
void serve(Cluster& cluster, const Catalog& catalog, const schema::Provenance& provenance);

}  // namespace lockstep::detail
