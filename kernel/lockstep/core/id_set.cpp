#include <atomic>
#include <lockstep/core/id_set.hpp>

namespace lockstep::detail {

// A word in the middle moves all after it, so a large set that gets one makes room for all at once.
std::size_t IdSet::add_word(std::size_t at, std::int64_t key) {
  if (at < words_.size() || at + 1 >= counts_.size()) drop_counts();
  words_.insert(at, key, 0);
  ++empty_words_;
  const std::size_t used = words_.size() - empty_words_;
  if (at + 64 > words_.size() || words_.span() > used * (most_padding / 2)) return at;
  words_.fill_gaps();
  empty_words_ = words_.size() - used;
  padding_ = most_padding;
  return words_.position(key);
}

bool IdSet::insert_anywhere(std::int64_t id) {
  std::size_t at = words_.position(word_of(id));
  if (!words_.holds(at, word_of(id))) at = add_word(at, word_of(id));
  std::uint64_t& word = words_[at].value;
  if ((word & bit_of(id)) != 0) return false;
  if (word == 0) --empty_words_;
  word |= bit_of(id);
  count(at, 1);
  lowest_ = empty() ? id : std::min(lowest_, id);
  ceiling_ = empty() ? id + 1 : std::max(ceiling_, id + 1);
  ++size_;
  return true;
}

void IdSet::tidy_after_erasing(std::size_t at, std::int64_t id) {
  empty_words_ += words_[at].value == 0 ? 1 : 0;
  count(at, -1);
  if (id == lowest_ && !empty()) {
    while (words_[at].value == 0) ++at;
    lowest_ = id_at(at, std::countr_zero(words_[at].value));
  }
  // Empty words go in bulk, which keeps both the time of an erasure and the memory bounded.
  if (empty_words_ > (padding_ * (words_.size() - empty_words_)) + 2) {
    padding_ = 1;
    words_.erase_if([](std::uint64_t word) { return word == 0; });
    empty_words_ = 0;
    drop_counts();
  }
}

void IdSet::count(std::size_t at, int change) const {
  for (std::size_t node = at + 1; node < counts_.size(); node += node & -node) {
    counts_[node] += change;
  }
}

void IdSet::drop_counts() {
  counts_.clear();
  counts_state_ = Counts::missing;
}

// The first thread to need them makes them, and the others spin until it has.
void IdSet::make_counts() const {
  const std::atomic_ref state(counts_state_);
  while (state.load(std::memory_order_acquire) != Counts::ready) {
    if (Counts expected = Counts::missing;
        !state.compare_exchange_weak(expected, Counts::being_made))
      continue;
    counts_.resize(std::bit_ceil(words_.size() + 1));
    for (std::size_t node = 1; node < counts_.size(); ++node) {
      if (node <= words_.size()) counts_[node] += std::popcount(words_[node - 1].value);
      if (const std::size_t parent = node + (node & -node); parent < counts_.size())
        counts_[parent] += counts_[node];
    }
    state = Counts::ready;
  }
}

std::int64_t IdSet::search(std::size_t rank) const {
  auto remaining = static_cast<std::int64_t>(rank);
  std::size_t at = 0;
  if (size_ > 32) {  // Fewer are quicker to walk through.
    make_counts();
    for (std::size_t stride = counts_.size() / 2; stride > 0; stride /= 2) {
      const std::int64_t below = counts_[at + stride];
      const std::int64_t skip = remaining >= below ? 1 : 0;
      remaining -= skip * below;
      at += skip * stride;
    }
  }
  for (;; ++at) {
    for (std::uint64_t bits = words_[at].value; bits != 0; bits &= bits - 1) {
      if (remaining-- == 0) return id_at(at, std::countr_zero(bits));
    }
  }
}

}  // namespace lockstep::detail
