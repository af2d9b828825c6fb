// The waits for signals, by all that they ask for, so that a signal never meets an unrelated one.
#pragma once

#include <lockstep/styles/procedures/signal.hpp>
#include <vector>

namespace lockstep::detail {

struct Topic : Counted<Topic> {
  /// Null and `anyone` match all.
  struct Key {
    const SubjectRecord* subject;
    Address from;
    Address to;

    bool operator==(const Key&) const = default;

    /// Three bits, for which of the three it asks for.
    [[nodiscard]] unsigned shape() const {
      return (subject != nullptr ? 1U : 0U) | (from != anyone ? 2U : 0U) | (to != anyone ? 4U : 0U);
    }
  };

  explicit Topic(Key key) : key(key) {}

  [[nodiscard]] std::string describe() const;

  Key key;
  HookList<Wait> waits;
  Ref<Topic> next;  ///< In its bucket.
};

class Topics {
 public:
  /// Makes it if need be. One that nothing else holds is dropped in time.
  Ref<Topic> get(const SubjectRecord* subject, Address from, Address to) {
    // A procedure that a signal has just woken usually waits for the same again.
    if (matched_ && matched_->key == Topic::Key{subject, from, to}) return matched_;
    Topic* const found = find({subject, from, to});
    return found != nullptr ? found : add(subject, from, to);
  }

  /// Visits the topics that a signal matches, of those that ask for this receiver or for none.
  void for_each_match(const SignalRecord& signal, Address to, auto visit) {
    for (unsigned shapes = shapes_ & (to == anyone ? 0x0fU : 0xf0U); shapes != 0;
         shapes &= shapes - 1) {
      const auto shape = static_cast<unsigned>(std::countr_zero(shapes));
      const Topic::Key key{(shape & 1U) != 0 ? signal.subject : nullptr,
                           (shape & 2U) != 0 ? signal.sender : anyone, to};
      if (const Ref<Topic> topic = find(key)) visit(*(matched_ = topic));
    }
  }

 private:
  // Neighbouring receivers get neighbouring buckets, which share cache lines.
  Ref<Topic>& bucket(const Topic::Key& key) {
    const auto to = static_cast<std::uint64_t>(key.to.id);
    const std::uint64_t words = (key.subject != nullptr ? key.subject->key : 0) +
                                (static_cast<std::uint64_t>(key.from.id) * 0xbf58476d1ce4e5b9) +
                                (to / 64);
    return buckets_[((words * 0x9e3779b97f4a7c15) >> shift_) ^ (to % 64)];
  }

  Topic* find(const Topic::Key& key) {
    Topic* topic = bucket(key).get();
    while (topic != nullptr && topic->key != key) topic = topic->next.get();
    return topic;
  }

  Topic* add(const SubjectRecord* subject, Address from, Address to);
  Topic* link(Ref<Topic> topic);
  void rebuild();

  // Chained through the topics themselves, which a standard container cannot do: each waiting
  // procedure may have one, so its size counts.
  std::vector<Ref<Topic>> buckets_{64};
  int shift_ = 58;
  std::size_t size_ = 0;
  unsigned shapes_ = 0;  // A bit for each shape that some key has.
  Ref<Topic> matched_;
};

}  // namespace lockstep::detail
