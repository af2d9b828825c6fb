// A sorted set of ids, a bit each where they are close together. What it answers depends on its
// contents alone, never on its history, so reading it cannot change a run.
#pragma once

#include <bit>
#include <cstdint>
#include <lockstep/core/sparse_vector.hpp>
#include <vector>

namespace lockstep::detail {

class IdSet {
 public:
  /// Both say whether the set changed.
  bool insert(std::int64_t id) {
    // A newborn's id is the highest, and mostly in the word of the one before.
    if (empty() || id < ceiling_ || !counts_.empty()) return insert_anywhere(id);
    auto& [key, word] = words_[words_.size() - 1];
    if (key != word_of(id) || word == 0) return insert_anywhere(id);
    word |= bit_of(id);
    ceiling_ = id + 1;
    ++size_;
    return true;
  }

  bool erase(std::int64_t id) {
    const std::size_t at = words_.position(word_of(id));
    if (!words_.holds(at, word_of(id)) || (words_[at].value & bit_of(id)) == 0) return false;
    words_[at].value &= ~bit_of(id);
    --size_;
    if (words_[at].value == 0 || id == lowest_ || !counts_.empty()) tidy_after_erasing(at, id);
    return true;
  }

  [[nodiscard]] bool contains(std::int64_t id) const {
    const std::size_t at = words_.position(word_of(id));
    return words_.holds(at, word_of(id)) && (words_[at].value & bit_of(id)) != 0;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::int64_t lowest() const { return lowest_; }

  /// The id with `rank` ids below it, in logarithmic time. Threads may ask at once.
  [[nodiscard]] std::int64_t nth(std::size_t rank) const {
    const bool gapless = static_cast<std::size_t>(ceiling_ - lowest_) == size_;
    return gapless ? lowest_ + static_cast<std::int64_t>(rank) : search(rank);
  }

  /// Visits the ids in ascending order, 64 at a time: the first of those, and a bit for each.
  void for_each_word(auto visit) const {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (words_[at].value != 0) visit(id_at(at, 0), words_[at].value);
    }
  }

  /// Visits the ids in ascending order.
  void for_each(auto visit) const {
    for_each_word([&](std::int64_t first, std::uint64_t bits) {
      for (; bits != 0; bits &= bits - 1) visit(first + std::countr_zero(bits));
    });
  }

 private:
  enum class Counts : std::uint8_t { missing, being_made, ready };

  static constexpr std::size_t most_padding = 64;

  static std::int64_t word_of(std::int64_t id) { return id >> 6; }
  static std::uint64_t bit_of(std::int64_t id) { return std::uint64_t{1} << (id & 63); }
  [[nodiscard]] std::int64_t id_at(std::size_t at, int bit) const {
    return (words_[at].key * 64) + bit;
  }
  [[nodiscard]] std::int64_t search(std::size_t rank) const;
  void tidy_after_erasing(std::size_t at, std::int64_t id);
  bool insert_anywhere(std::int64_t id);
  std::size_t add_word(std::size_t at, std::int64_t key);
  void make_counts() const;
  void drop_counts();
  void count(std::size_t at, int change) const;

  SparseVector<std::uint64_t> words_;
  mutable std::vector<std::int64_t> counts_;  // A Fenwick tree over the words, built on demand.
  mutable Counts counts_state_ = Counts::missing;
  std::size_t size_ = 0;
  std::size_t empty_words_ = 0;
  std::size_t padding_ = 1;  // How many empty words are kept for each that is used.
  std::int64_t lowest_ = 0;
  std::int64_t ceiling_ = 0;  // Above every id.
};

}  // namespace lockstep::detail
