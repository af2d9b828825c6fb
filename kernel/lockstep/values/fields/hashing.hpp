// Hashes field values by value: the width of a number and the bits of a NaN make no difference.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <lockstep/values/fields/fields.hpp>
#include <lockstep/values/fields/hasher.hpp>

namespace lockstep::detail {

/// A value that is hashed as exactly one word.
template <class T>
concept Scalar = Number<T> || std::is_enum_v<T> || std::same_as<T, Address>;

template <Scalar T>
std::uint64_t word_of(T value) {
  if constexpr (std::floating_point<T>) {
    const double number = value;
    return std::bit_cast<std::uint64_t>(
        number == number ? number : std::numeric_limits<double>::quiet_NaN());
  } else if constexpr (std::same_as<T, Address>) {
    return static_cast<std::uint64_t>(value.id);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

template <class T>
void hash_value(const T& value, Hasher& hasher) {
  if constexpr (Scalar<T>) {
    hasher.add(word_of(value));
  } else if constexpr (Text<T>) {
    hasher.add_text(value);
  } else if constexpr (Optional<T>) {
    hasher.add(value.has_value());
    if (value) hash_value(*value, hasher);
  } else if constexpr (List<T>) {
    hasher.add(std::ranges::size(value));
    for (const std::ranges::range_value_t<T>& item : value) hash_value(item, hasher);
  } else {
    for_each_field<T>([&](const auto& field) { hash_value(field.of(value), hasher); });
  }
}

}  // namespace lockstep::detail
