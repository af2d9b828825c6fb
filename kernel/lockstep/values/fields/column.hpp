// A copy of many values of one type. A column that is cleared and filled again does not allocate.
#pragma once

#include <array>
#include <cstdint>
#include <lockstep/values/fields/json_text.hpp>
#include <string>
#include <utility>
#include <vector>

namespace lockstep {

enum class ValueType : std::uint8_t { integer, real, boolean, address, text, list };

constexpr auto enum_names(ValueType /*tag*/) {
  return std::array{"integer", "real", "boolean", "address", "text", "list"};
}

namespace detail {

template <class T>
consteval ValueType value_type_of() {
  if (std::same_as<T, bool>) return ValueType::boolean;
  if (std::floating_point<T>) return ValueType::real;
  if (std::same_as<T, Address>) return ValueType::address;
  if (Text<T> || NamedEnum<T>) return ValueType::text;
  return std::integral<T> || std::is_enum_v<T> ? ValueType::integer : ValueType::list;
}

/// Which of a column's arrays holds values of a type. A list is JSON text.
enum class Storage : std::uint8_t { integers, reals, text };

constexpr Storage storage_of(ValueType type) {
  if (type == ValueType::text || type == ValueType::list) return Storage::text;
  return type == ValueType::real ? Storage::reals : Storage::integers;
}

template <class T>
std::int64_t integer_of(T value) {
  if constexpr (std::same_as<T, Address>) {
    return value.id;
  } else if constexpr (std::is_enum_v<T>) {
    return integer_of(static_cast<std::underlying_type_t<T>>(value));
  } else {
    const auto integer = static_cast<std::int64_t>(value);
    if (std::unsigned_integral<T> && integer < 0) {
      throw std::range_error(std::to_string(value) + " does not fit a signed 64-bit integer");
    }
    return integer;
  }
}

}  // namespace detail

struct Column {
  detail::Storage storage = detail::Storage::integers;
  std::vector<std::int64_t> integers{};  ///< The values or, for text, where each one ends.
  std::vector<double> reals{};
  std::string text{};
  std::vector<std::uint8_t> nulls{};  ///< Ends at the last null.

  [[nodiscard]] std::size_t size() const {
    return storage == detail::Storage::reals ? reals.size() : integers.size();
  }

  [[nodiscard]] bool is_null(std::size_t row) const {
    return row < nulls.size() && nulls[row] != 0;
  }

  [[nodiscard]] std::string_view text_at(std::size_t row) const {
    const std::int64_t start = row == 0 ? 0 : integers[row - 1];
    return std::string_view(text).substr(start, integers[row] - start);
  }

  /// The value's type must be one that this column stores.
  template <class T>
  void add(const T& value) {
    constexpr detail::Storage home = detail::storage_of(detail::value_type_of<T>());
    if constexpr (home == detail::Storage::integers) {
      integers.push_back(detail::integer_of(value));
    } else if constexpr (home == detail::Storage::reals) {
      reals.push_back(value);
    } else {
      if constexpr (detail::NamedEnum<T>) {
        detail::append_name(value, text);
      } else if constexpr (detail::Text<T>) {
        text += std::string_view(value);
      } else {
        detail::append_json(value, text);
      }
      end_text();
    }
  }

  template <class T>
  void add(const std::optional<T>& value) {
    value ? add(*value) : add_nulls(1);
  }

  /// Makes one value of what has been appended to `text` since the last.
  void end_text() { integers.push_back(static_cast<std::int64_t>(text.size())); }

  void add_nulls(std::size_t count) {
    nulls.resize(size(), 0);
    nulls.resize(size() + count, 1);
    if (storage == detail::Storage::reals) {
      reals.resize(nulls.size());
    } else {
      integers.resize(nulls.size(), static_cast<std::int64_t>(text.size()));
    }
  }

  /// Keeps the first `rows` values.
  void truncate(std::size_t rows) {
    if (storage == detail::Storage::text) text.resize(rows == 0 ? 0 : integers[rows - 1]);
    if (storage == detail::Storage::reals) {
      reals.resize(rows);
    } else {
      integers.resize(rows);
    }
    if (nulls.size() > rows) nulls.resize(rows);
  }

  /// Of a column of reals.
  void remove_nulls() {
    if (nulls.empty()) return;
    std::size_t kept = 0;
    for (std::size_t row = 0; row < reals.size(); ++row) {
      if (!is_null(row)) reals[kept++] = reals[row];
    }
    reals.resize(kept);
    nulls.clear();
  }

  void clear() { truncate(0); }
};

}  // namespace lockstep
