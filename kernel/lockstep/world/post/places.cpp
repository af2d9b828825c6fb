#include <bit>
#include <limits>
#include <lockstep/world/post/places.hpp>
#include <stdexcept>

namespace lockstep::detail {

// Plans the next sweep: over whole words if there are enough, else over scraps, else over new ones.
// So a claim takes constant time on average, and memory stays in proportion to the places in use.
void Places::end_sweep() {
  word_ = 0;
  frugal_ = false;
  std::size_t vacancies = 0;
  std::size_t in_whole_words = 0;
  for (const std::uint64_t word : vacant_) {
    vacancies += std::popcount(word);
    in_whole_words += word == all ? bits : 0;
  }
  if (in_whole_words >= capacity() / 8) return;
  frugal_ = vacancies >= capacity() / 2;
  if (frugal_) return;
  if (2 * capacity() > std::numeric_limits<Place>::max()) {
    throw std::length_error("too many messages of one type are unread or in flight");
  }
  word_ = vacant_.size();
  vacant_.resize(vacant_.size() + (vacant_.size() / 2) + 1, all);
}

Stretch Places::claim() {
  while (frugal_ ? vacant_[word_] == 0 : vacant_[word_] != all) {
    if (++word_ == vacant_.size()) end_sweep();
  }
  std::uint64_t& word = vacant_[word_];
  const auto start = static_cast<Place>(std::countr_zero(word));
  const auto length = static_cast<Place>(std::countr_one(word >> start));
  word &= word + (std::uint64_t{1} << start);  // The carry clears the lowest run of ones.
  const auto first = static_cast<Place>((word_ * bits) + start);
  return {first, first + length};
}

}  // namespace lockstep::detail
