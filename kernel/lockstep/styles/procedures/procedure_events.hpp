// What watchers can learn of procedures.
#pragma once

#include <array>
#include <cstdint>
#include <lockstep/core/identity.hpp>
#include <string_view>

namespace lockstep {

/// Counts from 1, in the order in which procedures are called or started.
using ProcedureId = std::int64_t;

enum class Ending : std::uint8_t { none, returned, failed, cancelled };

constexpr auto enum_names(Ending /*tag*/) {
  return std::array{"none", "returned", "failed", "cancelled"};
}

struct ProcedureView {
  ProcedureId id = 0;
  ProcedureId parent = 0;  ///< The one that called or started it, or 0.
  Address agent;
  std::string_view name;  ///< Its function's, or "join", "race" or "satisfy".
};

/// A watcher that also derives from this hears of each procedure's start and end.
class ProcedureListener {
 public:
  virtual void on_start(const ProcedureView& /*procedure*/) {}
  virtual void on_end(ProcedureId /*procedure*/, Ending /*ending*/) {}

 protected:
  ~ProcedureListener() = default;
};

}  // namespace lockstep
