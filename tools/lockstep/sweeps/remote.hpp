// Hands on the other ranks of a cluster. All that they need comes to them as messages, and their
// runs go back in the same way, so the ranks share no files.
#pragma once

#include <lockstep/processes/cluster.hpp>
#include <lockstep/sweeps/hand.hpp>

namespace lockstep {

/// Contents by path.
using FileCopies = std::map<std::string, std::string>;

/// Takes a file from the copies if it is there.
InputFiles::Source preferring(FileCopies copies, InputFiles::Source otherwise);

/// For rank 0: briefs another rank, and returns its hand.
std::unique_ptr<Hand> enlist(Cluster& cluster, int rank, const Json& document,
                             const FileCopies& files);

/// For rank 0: lets the other ranks go, whether or not they were enlisted. They must be idle.
void dismiss(Cluster& cluster);

/// For another rank: does jobs until it is dismissed.
void serve(Cluster& cluster, const Catalog& catalog, const schema::Provenance& provenance);

}  // namespace lockstep
