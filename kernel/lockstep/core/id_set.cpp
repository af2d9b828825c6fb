#include <atomic>
#include <lockstep/core/id_set.hpp>

namespace lockstep {
namespace {

int nth_set_bit(std::uint64_t bits, std::int64_t rank) {
  int position = 0;
  for (int width = 32; width > 0; width /= 2) {
    const int below = std::popcount((bits >> position) & ((std::uint64_t{1} << width) - 1));
    const int skip = rank >= below ? 1 : 0;
    rank -= static_cast<std::int64_t>(skip) * below;
    position += skip * width;
  }
  return position;
}

}  // namespace

bool IdSet::insert_anywhere(std::int64_t id) {
  const std::size_t at = words_.position(word_of(id));
  if (!words_.holds(at, word_of(id))) {
    if (at < words_.size() || at + 1 >= counts_.size()) drop_counts();
    words_.insert(at, word_of(id), 0);
    ++empty_words_;
  }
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

bool IdSet::erase(std::int64_t id) {
  std::size_t at = words_.position(word_of(id));
  if (!words_.holds(at, word_of(id)) || (words_[at].value & bit_of(id)) == 0) return false;
  words_[at].value &= ~bit_of(id);
  empty_words_ += words_[at].value == 0 ? 1 : 0;
  count(at, -1);
  --size_;
  if (id == lowest_ && !empty()) {
    while (words_[at].value == 0) ++at;
    lowest_ = id_at(at, std::countr_zero(words_[at].value));
  }
  // Empty words go in bulk, which keeps both the time of an erasure and the memory bounded.
  if (empty_words_ > (words_.size() / 2) + 1) {
    words_.erase_if([](std::uint64_t word) { return word == 0; });
    empty_words_ = 0;
    drop_counts();
  }
  return true;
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
    for (std::size_t at = 0; at < words_.size(); ++at) count(at, std::popcount(words_[at].value));
    state = Counts::ready;
  }
}

std::int64_t IdSet::search(std::size_t rank) const {
  make_counts();
  auto remaining = static_cast<std::int64_t>(rank);
  std::size_t at = 0;
  for (std::size_t stride = counts_.size() / 2; stride > 0; stride /= 2) {
    const std::int64_t below = counts_[at + stride];
    const std::int64_t skip = remaining >= below ? 1 : 0;
    remaining -= skip * below;
    at += skip * stride;
  }
  return id_at(at, nth_set_bit(words_[at].value, remaining));
}

}  // namespace lockstep
