// Reads field values from the JSON that append_json writes, for what users send into a run.
#pragma once

#include <lockstep/values/input/params.hpp>

namespace lockstep::detail {

template <class T>
consteval bool is_readable() {
  if constexpr (List<T>) {
    using Item = std::ranges::range_value_t<T>;
    return !std::ranges::view<T> && std::default_initializable<T> && is_readable<Item>() &&
           requires(T list, Item item) { list[0] = item; };
  } else if constexpr (Optional<T>) {
    return is_readable<Unwrapped<T>>();
  } else {
    return !Text<T> || std::same_as<T, std::string>;
  }
}

/// A field's type that owns its value.
template <class T>
concept Readable = is_readable<T>();

/// Null stands for the type's default value, and so does a field that is left out.
template <class T>
T read_field_value(const Input& input) {
  T value{};
  if (input.is_null()) return value;
  if constexpr (Number<T> || NamedEnum<T> || std::same_as<T, std::string>) {
    value = read_value<T>(input);
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(read_value<std::underlying_type_t<T>>(input));
  } else if constexpr (std::same_as<T, Address>) {
    value.id = read_value<std::int64_t>(input);
  } else if constexpr (Optional<T>) {
    value = read_field_value<Unwrapped<T>>(input);
  } else if constexpr (Text<T>) {
    input.refuse("only a std::string can be given as text");
  } else if constexpr (List<T>) {
    const std::vector<Input> items = input.items();
    if constexpr (requires { value.resize(0); }) value.resize(items.size());
    if (items.size() != std::size(value)) {
      input.refuse("must be a list of " + std::to_string(std::size(value)));
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
      value[i] = read_field_value<std::ranges::range_value_t<T>>(items[i]);
    }
  } else {
    std::vector<std::string> names;
    for_each_field<T>([&]<class Getter>(const Field<Getter>& field) {
      if constexpr (std::is_member_object_pointer_v<Getter>) {
        auto& member = value.*field.getter;
        if (const std::optional<Input> given = input.member(names.emplace_back(field.name))) {
          member = read_field_value<std::remove_reference_t<decltype(member)>>(*given);
        }
      }
    });
    input.allow_only(names, "field");
  }
  return value;
}

}  // namespace lockstep::detail
