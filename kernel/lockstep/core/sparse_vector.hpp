// Values under sorted integer keys, for keys that mostly arrive in order and without gaps.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lockstep {

template <class T>
class SparseVector {
 public:
  struct Entry {
    std::int64_t key;
    T value;
  };

  /// Where the key is or would go. Constant time if no later key is missing.
  [[nodiscard]] std::size_t position(std::int64_t key) const {
    if (entries_.empty() || key > entries_.back().key) return entries_.size();
    const std::size_t guess = entries_.size() - 1 - (entries_.back().key - key);
    if (guess < entries_.size() && entries_[guess].key == key) return guess;
    return std::ranges::lower_bound(entries_, key, {}, &Entry::key) - entries_.begin();
  }

  [[nodiscard]] bool holds(std::size_t position, std::int64_t key) const {
    return position < entries_.size() && entries_[position].key == key;
  }

  void insert(std::size_t position, std::int64_t key, T value) {
    entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(position),
                    {key, std::move(value)});
  }

  void erase_if(auto unwanted) {
    std::erase_if(entries_, [&](const Entry& entry) { return unwanted(entry.value); });
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  Entry& operator[](std::size_t position) { return entries_[position]; }
  const Entry& operator[](std::size_t position) const { return entries_[position]; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace lockstep
