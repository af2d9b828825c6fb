// Looks into a lambda for the addresses that it has captured, so that one which will dangle is
// found.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace lockstep::detail {

/// Its bytes as words. Empty if some could be left over from something else, as in a std::string.
template <class Lambda>
auto captured_words([[maybe_unused]] const Lambda& lambda) {
#ifdef __clang__
  constexpr bool is_plain = std::has_unique_object_representations_v<Lambda>;
#else
  constexpr bool is_plain = std::is_trivially_copyable_v<Lambda>;
#endif
  constexpr std::size_t bytes = is_plain ? sizeof(Lambda) : 0;
  constexpr std::size_t count = bytes / sizeof(std::uintptr_t);
  std::array<std::uintptr_t, count> words{};
  if constexpr (count > 0) {
    Lambda copy = lambda;
#ifndef __clang__
    __builtin_clear_padding(&copy);
#endif
    std::memcpy(words.data(), static_cast<const void*>(&copy), sizeof words);
  }
  return words;
}

}  // namespace lockstep::detail
