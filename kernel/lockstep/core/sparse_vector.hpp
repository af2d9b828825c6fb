// Values under sorted integer keys, for keys that mostly arrive in order and without gaps.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace lockstep::detail {

template <class T>
class SparseVector {
 public:
  struct Entry {
    std::int64_t key;
    T value;
  };

  /// Where the key is or would go, mostly in constant time.
  [[nodiscard]] std::size_t position(std::int64_t key) const {
    if (entries_.empty() || key > entries_.back().key) return entries_.size();
    const std::size_t guess = hints_.empty() ? key - entries_.front().key : hints_[hint_of(key)];
    if (holds(guess, key)) [[likely]]
      return guess;
    return std::ranges::lower_bound(entries_, key, {}, &Entry::key) - entries_.begin();
  }

  [[nodiscard]] bool holds(std::size_t position, std::int64_t key) const {
    return position < entries_.size() && entries_[position].key == key;
  }

  void insert(std::size_t position, std::int64_t key, T value) {
    entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(position),
                    {key, std::move(value)});
    if (hints_.size() < 2 * size()) return make_hints();
    hints_[hint_of(key)] = static_cast<std::uint32_t>(position);
  }

  void erase_if(auto unwanted) {
    std::erase_if(entries_, [&](const Entry& entry) { return unwanted(entry.value); });
    make_hints();
  }

  /// How many keys there are from the first to the last, held or not.
  [[nodiscard]] std::size_t span() const { return entries_.back().key - entries_.front().key + 1; }

  /// Adds T{} under each of those that is not held.
  void fill_gaps() {
    const std::int64_t first = entries_.front().key;
    std::vector<Entry> all(span());
    for (std::int64_t key = first; Entry & entry : all) entry.key = key++;
    for (Entry& entry : entries_) all[entry.key - first].value = std::move(entry.value);
    entries_ = std::move(all);
    make_hints();
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  Entry& operator[](std::size_t position) { return entries_[position]; }
  const Entry& operator[](std::size_t position) const { return entries_[position]; }

 private:
  [[nodiscard]] std::size_t hint_of(std::int64_t key) const { return key & (hints_.size() - 1); }

  void make_hints() {
    hints_.clear();
    if (size() < 4 || span() == size()) return;
    hints_.resize(std::bit_ceil(4 * size()));
    for (std::uint32_t at = 0; at < size(); ++at) hints_[hint_of(entries_[at].key)] = at;
  }

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> hints_;  // Where a key may be, by its low bits. Empty without gaps.
};

}  // namespace lockstep::detail
