// Defines what Simulation declares for launching agents and reaching them by address.
#pragma once

#include <lockstep/simulation.hpp>
#include <new>

namespace lockstep {

template <Agent T>
Address Simulation::launch(std::string_view name, T agent, IsRole auto... roles) {
  require_sole_access();
  const std::size_t type_index = population_.declare(type_of<T>());
  T& placed = *new (population_.vacancy(type_index)) T(std::move(agent));
  const Newborn newborn = settle(type_index, name);
  if constexpr (std::derived_from<T, Scheduler>) {
    static_assert(!WatcherAgent<T>, "a scheduler acts, so it cannot be a watcher");
    seats_.push_back({&placed, newborn.address, newborn.slot});
  }
  if constexpr (std::derived_from<T, TaskAgent>) enlist(placed, newborn);
  if constexpr (WatcherAgent<T>) {
    journal_.add_listener(placed, newborn.address, enlist(placed, newborn.address));
  }
  come_alive(newborn, {roles...});
  return newborn.address;
}

template <detail::Reachable T>
const T* Simulation::peek(Address agent) const {
  require_steady(type_of<T>());
  const Slot slot = population_.find(agent);
  if (agent < outside || slot == no_slot) return nullptr;
  const Chunk& chunk = population_.chunk(slot);
  return &chunk.type == &type_of<T>() ? &chunk.agent<T>(slot) : nullptr;
}

template <detail::Reachable T>
T& Simulation::get(Address agent) {
  require_sole_access();
  const T* const found = peek<T>(agent);
  if (found == nullptr) refuse_as_absent(agent, type_of<T>());
  return const_cast<T&>(*found);
}

}  // namespace lockstep
