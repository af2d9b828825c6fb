// Writes field values as JSON text, straight into a buffer.
#pragma once

#include <cstdint>
#include <lockstep/values/fields/fields.hpp>
#include <stdexcept>
#include <string>

namespace lockstep {

namespace detail {

void append_json_number(std::int64_t value, std::string& out);
void append_json_number(std::uint64_t value, std::string& out);

/// The shortest text that reads back exactly. JSON lacks NaN and infinity: they are null and 1e999.
void append_json_number(double value, std::string& out);

void append_json_string(std::string_view text, std::string& out);
std::string json_string(std::string_view text);

/// With U+FFFD for bytes that are not UTF-8.
std::string as_utf8(std::string_view text);

/// A value of the JSON library on one line, with its text made UTF-8.
template <class JsonValue>
std::string json_line(const JsonValue& value) {
  return value.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

}  // namespace detail

template <detail::NamedEnum E>
std::string_view name_of(E value) {
  static constexpr auto names = enum_names(E{});
  const auto index = static_cast<std::size_t>(value);
  if (index >= names.size()) throw std::out_of_range("an enum has a value that enum_names omits");
  return names[index];
}

namespace detail {

/// What is recorded for a value: its name or, if `enum_names` omits it, its number.
template <NamedEnum E>
void append_name(E value, std::string& out) {
  if (static_cast<std::size_t>(value) < enum_names(E{}).size()) {
    out += name_of(value);
  } else {
    append_json_number(static_cast<std::int64_t>(value), out);
  }
}

/// Separates the members of a JSON object or the items of an array as they are appended.
inline void append_json_comma(std::string& out) {
  if (out.back() != '{' && out.back() != '[') out += ',';
}

inline void append_json_key(std::string_view key, std::string& out) {
  append_json_comma(out);
  append_json_string(key, out);
  out += ':';
}

template <class T>
void append_json(const T& value, std::string& out) {
  if constexpr (std::same_as<T, bool>) {
    out += value ? std::string_view("true") : std::string_view("false");
  } else if constexpr (std::floating_point<T>) {
    append_json_number(static_cast<double>(value), out);
  } else if constexpr (std::unsigned_integral<T>) {
    append_json_number(static_cast<std::uint64_t>(value), out);
  } else if constexpr (NamedEnum<T>) {
    std::string name;
    append_name(value, name);
    append_json_string(name, out);
  } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
    append_json_number(static_cast<std::int64_t>(value), out);
  } else if constexpr (std::same_as<T, Address>) {
    append_json_number(value.id, out);
  } else if constexpr (Text<T>) {
    append_json_string(value, out);
  } else if constexpr (Optional<T>) {
    value ? append_json(*value, out) : void(out += "null");
  } else if constexpr (List<T>) {
    out += '[';
    for (const std::ranges::range_value_t<T>& item : value) {
      append_json_comma(out);
      append_json(item, out);
    }
    out += ']';
  } else {
    static_assert(HasFields<T> || std::is_empty_v<T>, "this type has no form in JSON");
    out += '{';
    for_each_field<T>([&](const auto& field) {
      append_json_key(field.name, out);
      append_json(field.of(value), out);
    });
    out += '}';
  }
}

}  // namespace detail
}  // namespace lockstep
