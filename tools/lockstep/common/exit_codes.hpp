// The exit codes of every command.
#pragma once

namespace lockstep::detail {

inline constexpr int exit_ok = 0;
inline constexpr int exit_different = 1;
inline constexpr int exit_refused = 2;
inline constexpr int exit_failed = 3;
inline constexpr int exit_signalled = 128;  ///< Plus the signal's number.

}  // namespace lockstep::detail
