#include <fmt/core.h>

#include <bit>
#include <lockstep/styles/procedures/topics.hpp>

namespace lockstep::detail {

std::string Topic::describe() const {
  std::string text =
      key.subject != nullptr ? fmt::format("the signal '{}'", key.subject->name) : "a signal";
  if (key.from != anyone) text += fmt::format(" from agent {}", key.from.id);
  if (key.to != anyone) text += fmt::format(" to agent {}", key.to.id);
  return text;
}

Topic* Topics::add(const SubjectRecord* subject, Address from, Address to) {
  if (size_ == buckets_.size()) rebuild();
  return link(new Topic({subject, from, to}));
}

Topic* Topics::link(Ref<Topic> topic) {
  ++size_;
  shapes_ |= 1U << topic->key.shape();
  Ref<Topic>& first = bucket(topic->key);
  topic->next = std::move(first);
  first = std::move(topic);
  return first.get();
}

// Drops the topics that nothing else holds, and leaves room for as many again as remain.
void Topics::rebuild() {
  Ref<Topic> kept;
  std::size_t count = 0;
  for (Ref<Topic>& first : std::exchange(buckets_, {})) {
    while (Ref<Topic> topic = std::move(first)) {
      first = std::move(topic->next);
      if (topic->use_count() == 1) continue;
      topic->next = std::move(kept);
      kept = std::move(topic);
      ++count;
    }
  }
  buckets_.resize(std::bit_ceil(std::max<std::size_t>(2 * count, 64)));
  shift_ = 64 - std::countr_zero(buckets_.size());
  size_ = shapes_ = 0;
  while (Ref<Topic> topic = std::move(kept)) {
    kept = std::move(topic->next);
    link(std::move(topic));
  }
}

}  // namespace lockstep::detail
