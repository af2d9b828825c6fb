// State that belongs to the model as a whole, such as a price: a struct that declares `fields`.
#pragma once

#include <lockstep/values/fields/hashing.hpp>
#include <lockstep/values/fields/leaves.hpp>
#include <lockstep/world/environment/feature.hpp>

namespace lockstep {

template <detail::HasFields T>
class Global final : public Feature {
 public:
  using Options = T;

  Global(Origin origin, T initial) : Feature(std::move(origin)), value_(std::move(initial)) {}

  const T& operator*() const { return value_; }
  T& operator*() {
    lend_all();
    return value_;
  }

  const T* operator->() const { return &**this; }
  T* operator->() { return &**this; }

  [[nodiscard]] std::vector<Attribute> columns() const override {
    std::vector<Attribute> all;
    detail::for_each_leaf<T>([&]<class Path>(Path) {
      all.push_back(
          {Path::name(), detail::value_type_of<detail::Unwrapped<detail::ValueAt<Path, T>>>()});
    });
    return all;
  }

  void read(std::span<Column> out) const override {
    auto column = out.begin();
    detail::for_each_leaf<T>([&]<class Path>(Path) { (column++)->add(Path::of(value_)); });
  }

  void hash(Hasher& hasher) const override { detail::hash_value(value_, hasher); }

 private:
  T value_;
};

}  // namespace lockstep
