#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <lockstep/core/constant.hpp>
#include <lockstep/experiments/processes/lasting_state.hpp>
#include <lockstep/experiments/processes/loaded_code.hpp>

namespace lockstep::detail {
namespace {

std::span<const std::uint64_t> early_heap;
std::span<const std::uint64_t> early_stack;
bool has_early_mappings = false;

// The C library shows a generator's state only when it is given another.
std::span<const std::uint64_t> state_of_rand() {
  constexpr std::size_t default_size = 128;
  alignas(8) std::array<char, default_size> other{};
  char* const state = initstate(1, other.data(), other.size());
  setstate(state);
  return words_between(std::bit_cast<std::uintptr_t>(state),
                       std::bit_cast<std::uintptr_t>(state) + default_size);
}

std::uint64_t state_of_drand48() {
  std::array<unsigned short, 4> state{};
  std::copy_n(seed48(state.data()), 3, state.begin());
  seed48(state.data());
  return std::bit_cast<std::uint64_t>(state);
}

// A sanitizer would object to the gaps between variables.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] void copy_words(const std::uint64_t* from,
                                                                      std::size_t count,
                                                                      std::uint64_t* to) {
  if (count > 0) to[0] = from[0];
  for (std::size_t i = 1; i < count; ++i) to[i] = from[i - 1] == constant_mark ? 0 : from[i];
}

}  // namespace

void LastingState::note_start(const void* frame, const void* end_of_stack) {
  const struct mallinfo2 heap = mallinfo2();
  const auto end = std::bit_cast<std::uintptr_t>(sbrk(0));
  early_heap = words_between(end - heap.arena, end - heap.keepcost);
  has_early_mappings = heap.hblks > 0;
  // The arguments are at the end of the stack, unless the caller has made up its own.
  const auto first = std::bit_cast<std::uintptr_t>(frame);
  const auto last = std::bit_cast<std::uintptr_t>(end_of_stack);
  if (last - first < (1 << 20)) early_stack = words_between(first, last);
}

bool LastingState::can_be_watched() { return !has_early_mappings; }

LastingState::LastingState() : regions_(project_variables()) {
  regions_.insert(regions_.end(), {early_heap, early_stack, state_of_rand()});
  read(before_);
}

bool LastingState::has_changed() {
  read(now_);
  return now_ != before_;
}

void LastingState::read(std::vector<std::uint64_t>& words) const {
  std::size_t count = 1;
  for (const auto region : regions_) count += region.size();
  words.resize(count);
  std::uint64_t* next = words.data();
  for (const auto region : regions_) {
    copy_words(region.data(), region.size(), next);
    next += region.size();
  }
  *next = state_of_drand48();
}

}  // namespace lockstep::detail
