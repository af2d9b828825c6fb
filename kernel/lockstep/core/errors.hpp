// The kernel's errors: input that is refused, and a run that fails.
#pragma once

#include <lockstep/core/identity.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The user asked for something impossible. Thrown during set-up, it refuses the run.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// "unknown <what> 'name'", followed by the nearest of the valid names.
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& valid);

namespace detail {

/// An agent's code threw. The message names the agent and the cause.
struct AgentError : std::runtime_error {
  explicit AgentError(const std::string& message, bool by_watcher = false)
      : std::runtime_error(message), by_watcher(by_watcher) {}

  bool by_watcher;
};

}  // namespace detail

/// A tick could not be completed. The message names the tick and the cause.
struct RunError : std::runtime_error {
  explicit RunError(const std::string& message, bool by_watcher = false)
      : std::runtime_error(message), by_watcher(by_watcher) {}

  bool by_watcher;
};

/// Tasks are pending, and nothing can ever happen again. The tick that led there is whole.
struct Deadlock : RunError {
  using RunError::RunError;
};

namespace detail {

/// Describes the exception being handled, whatever its type.
std::string current_cause();

/// Whether the exception being handled was thrown by a watcher's code.
bool is_watchers_fault();

/// Rethrows the exception being handled in the name of the innermost agent that it passed through.
[[noreturn]] void blame(Address agent, std::string_view type);

/// The entry whose `name` this is. If there is none, an InputError suggests the nearest.
template <class Entry>
const Entry& find_named(const std::vector<Entry>& entries, std::string_view name,
                        std::string_view what) {
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    if (entry.name == name) return entry;
    names.emplace_back(entry.name);
  }
  throw InputError(unknown_name(what, name, names));
}

/// Does the work, and puts the place, if there is one, before any InputError that it throws.
decltype(auto) in_context(const std::string& place, auto work) {
  try {
    return work();
  } catch (const InputError& error) {
    if (place.empty()) throw;
    throw InputError(place + ": " + error.what());
  }
}

}  // namespace detail
}  // namespace lockstep
