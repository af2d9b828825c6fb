// The numbers that the model itself reports.
#pragma once

#include <lockstep/values/fields/hashing.hpp>
#include <lockstep/world/common/part.hpp>
#include <span>
#include <variant>

namespace lockstep::detail {

struct Metric {
  using Value = std::variant<std::int64_t, double>;

  Tick tick = 0;
  std::string name;
  Value value;
};

class Metrics final : public Part {
 public:
  void add(Metric metric) {
    hasher_.add(metric.tick, hash_text(metric.name), metric.value.index(),
                std::visit([](auto value) { return word_of(value); }, metric.value));
    unsettled_.push_back(std::move(metric));
  }

  /// Those reported on the way to the present tick from the one before.
  [[nodiscard]] std::span<const Metric> settled() const { return settled_; }
  /// Those reported since the last tick ended.
  [[nodiscard]] std::span<const Metric> unsettled() const { return unsettled_; }

  void clear_settled() { settled_.clear(); }
  void settle() { std::swap(unsettled_, settled_); }

  void hash_events(Digest& digest) const override { digest.add("event:", "metrics", hasher_); }

 private:
  std::vector<Metric> unsettled_;
  std::vector<Metric> settled_;
  Hasher hasher_;
};

}  // namespace lockstep::detail
