// How a recorded run has ended.
#pragma once

#include <array>
#include <lockstep/schema/values/records.hpp>

namespace lockstep {

enum class Status : std::uint8_t { finished, failed, interrupted };

constexpr auto enum_names(Status /*tag*/) {
  return std::array{"finished", "failed", "interrupted"};
}

struct RunResult {
  std::int64_t run = 0;
  Status status = Status::finished;
  std::string error{};
  detail::schema::ErrorKind error_kind = detail::schema::ErrorKind::none;
  detail::schema::TickDigest last_commit{};
  std::string file{};  ///< The database, by the name that it has now.
};

}  // namespace lockstep
