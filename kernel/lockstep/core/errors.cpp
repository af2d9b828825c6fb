#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <lockstep/core/errors.hpp>
#include <numeric>
#include <utility>

namespace lockstep::detail {
namespace {

// Levenshtein distance, blind to case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

}  // namespace

std::string current_cause() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& error) {
    return error.what();
  } catch (const char* text) {
    return text;
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

bool is_watchers_fault() {
  try {
    throw;
  } catch (const AgentError& error) {
    return error.by_watcher;
  } catch (const RunError& error) {
    return error.by_watcher;
  } catch (...) {
    return false;
  }
}

void blame(Address agent, std::string_view type) {
  try {
    throw;
  } catch (const AgentError&) {
    throw;
  } catch (const InputError&) {
    throw;
  } catch (...) {
    if (agent == outside) throw AgentError("the outside world: " + current_cause());
    if (agent < outside)
      throw AgentError(fmt::format("watcher {}: {}", type, current_cause()), true);
    throw AgentError(fmt::format("agent {} ({}): {}", agent.id, type, current_cause()));
  }
}

}  // namespace lockstep::detail

std::string lockstep::unknown_name(std::string_view what, std::string_view name,
                                   const std::vector<std::string>& valid) {
  constexpr std::size_t longest_shown = 100;
  constexpr std::size_t most_listed = 20;
  name = name.substr(0, longest_shown);
  std::string message = fmt::format("unknown {} '{}'", what, name);
  if (valid.empty()) return message + "; there are none to choose from";

  const auto distance = [name](const std::string& other) {
    return detail::edit_distance(name, other);
  };
  message += fmt::format("; did you mean '{}'?", *std::ranges::min_element(valid, {}, distance));
  if (valid.size() > 1 && valid.size() <= most_listed) {
    message += fmt::format(" (one of: {})", fmt::join(valid, ", "));
  }
  return message;
}
