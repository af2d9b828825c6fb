// The columns that a type's fields give. A field that is itself a struct with `fields`, such as a
// Vec2 called `home`, gives one for each of those: `home_x` and `home_y`.
#pragma once

#include <lockstep/values/fields/fields.hpp>
#include <string>

namespace lockstep::detail {

/// A path leads from an owner to one value. This one is a field that the owner declares.
template <const auto& Fields, std::size_t Index>
struct FieldPath {
  static constexpr auto declared = std::get<Index>(Fields);

  static std::string name() { return std::string(declared.name); }
  static decltype(auto) of(const auto& owner) { return declared.of(owner); }
  template <class Owner>
    requires std::is_member_object_pointer_v<decltype(declared.getter)> &&
             std::invocable<decltype(declared.getter), Owner&> && (!Optional<Owner>)
  static auto& place_in(Owner& owner) {
    return owner.*declared.getter;
  }
};

/// One path, and then another. It gives an optional if either does.
template <class Outer, class Inner>
struct NestedPath {
  static std::string name() { return Outer::name() + '_' + Inner::name(); }

  static auto of(const auto& owner) {
    const auto& outer = Outer::of(owner);
    if constexpr (Optional<std::remove_cvref_t<decltype(outer)>>) {
      using Result = std::optional<Unwrapped<std::remove_cvref_t<decltype(Inner::of(*outer))>>>;
      return outer ? Result(Inner::of(*outer)) : Result();
    } else {
      return Inner::of(outer);
    }
  }

  static auto place_in(auto& owner) -> decltype(Inner::place_in(Outer::place_in(owner))) {
    return Inner::place_in(Outer::place_in(owner));
  }
};

template <class Path, class Owner>
using ValueAt = std::remove_cvref_t<decltype(Path::of(std::declval<const Owner&>()))>;

/// Calls visit(path) for each column of T.
template <class T, const auto& Fields = T::fields>
void for_each_leaf(auto visit) {
  [[maybe_unused]] const auto descend = [&]<class Path>(Path path) {
    using Value = Unwrapped<ValueAt<Path, T>>;
    if constexpr (HasFields<Value> && !List<Value>) {
      for_each_leaf<Value>([&]<class Inner>(Inner) { visit(NestedPath<Path, Inner>{}); });
    } else {
      visit(path);
    }
  };
  [&]<std::size_t... Indices>(std::index_sequence<Indices...>) {
    (descend(FieldPath<Fields, Indices>{}), ...);
  }(std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<decltype(Fields)>>>());
}

}  // namespace lockstep::detail
