// The models and watcher types that experiments can name.
#pragma once

#include <lockstep/kernel.hpp>
#include <lockstep/observers.hpp>
#include <vector>

namespace lockstep {

/// What a program offers, besides the built-in watchers.
struct Catalog {
  std::vector<Model> models;
  std::vector<WatcherType> watchers{};
};

}  // namespace lockstep
