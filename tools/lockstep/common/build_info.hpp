// Where a program's source came from, and how it was compiled.
#pragma once

namespace lockstep::detail {

struct BuildInfo {
  const char* git_commit;
  bool git_dirty;
  const char* compiler;
  const char* flags;
};

/// Generated for each program by lockstep_add_executable.
BuildInfo build_info();

}  // namespace lockstep::detail
