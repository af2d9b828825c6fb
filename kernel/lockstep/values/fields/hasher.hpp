// XXH3 over a stream of 64-bit words, buffered so that adding a word is one store.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

struct XXH3_state_s;

namespace lockstep {

class Hasher {
 public:
  static constexpr std::uint32_t capacity = 1024;

  Hasher();

  /// Room for the next `count` words, at most `capacity`, which the caller fills.
  std::uint64_t* extend(std::uint32_t count) {
    if (used_ + count > capacity) [[unlikely]]
      flush();
    used_ += count;
    return &words_[used_ - count];
  }

  template <std::integral... Words>
  void add(Words... words) {
    std::uint64_t* next = extend(sizeof...(words));
    ((*next++ = static_cast<std::uint64_t>(words)), ...);
  }

  void add_text(std::string_view text);

  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::uint64_t size() const { return flushed_ + used_; }  ///< In words.
  void clear();

  /// The hash of all words so far. Asking for it changes no later answer.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  void flush() const;

  std::shared_ptr<XXH3_state_s> state_;
  mutable std::uint32_t used_ = 0;
  mutable std::uint64_t flushed_ = 0;
  std::array<std::uint64_t, capacity> words_;
};

namespace detail {

std::uint64_t hash_text(std::string_view text);

}  // namespace detail
}  // namespace lockstep
