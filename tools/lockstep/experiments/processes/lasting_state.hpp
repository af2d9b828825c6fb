// The memory in which a model could carry something from one run to the next: the project's
// variables, all that existed before the command began, and the C library's random generators.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lockstep::detail {

class LastingState {
 public:
  /// Comes first in lockstep::main, with that function's frame and the end of the stack.
  static void note_start(const void* frame, const void* end_of_stack);

  /// False if the program began with blocks so large that they lie apart from the heap.
  static bool can_be_watched();

  /// Takes a copy. Make it and run the model on a new thread, whose allocations then lie elsewhere.
  LastingState();

  [[nodiscard]] bool has_changed();

 private:
  void read(std::vector<std::uint64_t>& words) const;

  std::vector<std::span<const std::uint64_t>> regions_;
  std::vector<std::uint64_t> before_;
  std::vector<std::uint64_t> now_;
};

}  // namespace lockstep::detail
