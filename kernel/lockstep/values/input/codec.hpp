// Hashes, writes and reads a boxed value, for code that does not know its type.
#pragma once

#include <lockstep/values/fields/boxed.hpp>
#include <lockstep/values/fields/hashing.hpp>
#include <lockstep/values/input/reading.hpp>

namespace lockstep {

/// The arguments or result of a skill, or the payload of a signal, that has none.
struct Nothing {};

namespace detail {

/// Any value that a field can have, or a struct that declares its fields or is empty.
template <class T>
concept Boxable = std::copyable<T> && std::default_initializable<T> &&
                  (is_field_value<T>() || HasFields<T> || std::is_empty_v<T>);

struct ValueCodec {
  void (*hash)(const Boxed& value, Hasher& hasher);
  void (*write_json)(const Boxed& value, std::string& out);
  Boxed (*read_json)(const Input& input);
};

template <Boxable T>
inline constexpr ValueCodec codec_of{
    [](const Boxed& value, Hasher& hasher) { hash_value(value.template as<T>(), hasher); },
    [](const Boxed& value, std::string& out) { append_json(value.template as<T>(), out); },
    [](const Input& input) { return pack(read_field_value<T>(input)); }};

}  // namespace detail
}  // namespace lockstep
