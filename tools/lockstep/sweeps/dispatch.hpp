// Hands out a sweep's jobs as hands come free, and merges what they bring into the one file.
#pragma once

#include <lockstep/schema/store.hpp>
#include <lockstep/sweeps/hand.hpp>

namespace lockstep {

/// How many runs have ended in each status.
using StatusCounts = std::map<std::string, std::size_t>;

/// Runs get their ids in the order of the jobs, whoever does them. After a signal, it starts no
/// more, and stores what there is.
StatusCounts dispatch(std::vector<Job> jobs, const std::vector<std::unique_ptr<Hand>>& hands,
                      const schema::Store& store);

}  // namespace lockstep
