#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>  // The same hashes, with the widest vectors that the CPU has.
#endif

#include <algorithm>
#include <bit>
#include <cstring>
#include <lockstep/values/fields/hasher.hpp>
#include <new>

namespace lockstep {

static_assert(std::endian::native == std::endian::little, "words are hashed as little-endian");

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
}

void Hasher::add_text(std::string_view text) {
  add(text.size());
  while (!text.empty()) {
    std::uint64_t word = 0;
    const std::size_t length = std::min(text.size(), sizeof word);
    std::memcpy(&word, text.data(), length);
    add(word);
    text.remove_prefix(length);
  }
}

void Hasher::clear() {
  used_ = 0;
  flushed_ = 0;
}

void Hasher::flush() const {
  if (flushed_ == 0) XXH3_64bits_reset(state_.get());
  XXH3_64bits_update(state_.get(), words_.data(), used_ * sizeof(std::uint64_t));
  flushed_ += used_;
  used_ = 0;
}

std::uint64_t Hasher::digest() const {
  // XXH3 gives the same hash in one call as in a stream, and one call is cheaper.
  if (flushed_ == 0) return XXH3_64bits(words_.data(), used_ * sizeof(std::uint64_t));
  flush();
  return XXH3_64bits_digest(state_.get());
}

namespace detail {

std::uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace detail
}  // namespace lockstep
