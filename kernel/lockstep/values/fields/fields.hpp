// How agents and message payloads declare their fields, and which types a field may have.
#pragma once

#include <concepts>
#include <functional>
#include <lockstep/core/identity.hpp>
#include <lockstep/core/type_name.hpp>
#include <optional>
#include <ranges>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace lockstep {

namespace detail {

template <class T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double);

template <class T>
concept Text = std::convertible_to<const T&, std::string_view>;

/// An enum with a function `enum_names(E)` beside it that lists the names of 0, 1, 2 and so on.
template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) { enum_names(value); };

template <class T>
concept List = std::ranges::random_access_range<T> && !Text<T>;

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
concept HasFields = requires { std::tuple_size<decltype(T::fields)>::value; };

template <class T>
struct Unwrap : std::type_identity<T> {};
template <class T>
struct Unwrap<std::optional<T>> : std::type_identity<T> {};

/// T, or what is in it if it is an optional.
template <class T>
using Unwrapped = Unwrap<T>::type;

template <class T>
consteval bool is_field_value() {
  if constexpr (List<T>) {
    return is_field_value<std::ranges::range_value_t<T>>();
  } else if constexpr (Optional<T>) {
    return !Optional<Unwrapped<T>> && is_field_value<Unwrapped<T>>();
  } else {
    return Number<T> || std::is_enum_v<T> || Text<T> || std::same_as<T, Address> || HasFields<T>;
  }
}

template <class Getter>
struct Field {
  std::string_view name;
  Getter getter;

  [[nodiscard]] constexpr Getter source() const { return getter; }

  template <class Owner>
  decltype(auto) of(const Owner& owner) const {
    static_assert(std::invocable<Getter, const Owner&>,
                  "a field is a data member of the type that declares it, or its const getter "
                  "without arguments");
    using Value = std::remove_cvref_t<std::invoke_result_t<Getter, const Owner&>>;
    static_assert(is_field_value<Value>(),
                  "a field is a number, bool, enum, string, Address or struct with `fields`, or a "
                  "vector, array or optional of these");
    return std::invoke(getter, owner);
  }
};

}  // namespace detail

/// A data member or a const getter, under the name that probes and SQL use.
template <class Getter>
constexpr detail::Field<Getter> field(std::string_view name, Getter getter) {
  return {name, getter};
}

/// The same, under its name in the source: field<&Ant::x>().
template <auto Member>
constexpr auto field() {
  return field(detail::member_name<Member>(), Member);
}

namespace detail {

// Not constexpr, so that reaching one stops the compiler with its name in the message.
void two_declarations_have_the_same_name();
void two_declarations_name_the_same_member();

consteval bool is_same_member(const auto& a, const auto& b) {
  if constexpr (requires {
                  requires std::is_member_object_pointer_v<decltype(a.source())>;
                  a.source() == b.source();
                }) {
    return a.source() == b.source();
  } else {
    return false;
  }
}

template <class... Declarations>
consteval std::tuple<Declarations...> distinct(Declarations... all) {
  [[maybe_unused]] const auto check = [&]([[maybe_unused]] const auto& one) consteval {
    if ((int{all.name == one.name} + ... + 0) > 1) two_declarations_have_the_same_name();
    if ((int{is_same_member(all, one)} + ... + 0) > 1) two_declarations_name_the_same_member();
  };
  (check(all), ...);
  return {all...};
}

}  // namespace detail

/// static constexpr auto fields = lockstep::fields<&Ant::x, &Ant::y>();
/// A field under another name goes in the brackets, as field("name", &Ant::member).
template <auto... Members, class... Getters>
consteval auto fields(detail::Field<Getters>... renamed) {
  return detail::distinct(field<Members>()..., renamed...);
}

namespace detail {

template <class T>
void for_each_field(auto visit) {
  if constexpr (HasFields<T>) std::apply([&](const auto&... all) { (visit(all), ...); }, T::fields);
}

}  // namespace detail
}  // namespace lockstep
