// The name under which a C++ type is recorded, spelled alike by every compiler.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::detail {

template <class T>
constexpr auto unqualified_name() {
  std::string_view text = __PRETTY_FUNCTION__;  // "... T = some::Name]"
  text.remove_suffix(1);
  return text.substr(text.find_last_of(": ") + 1);
}

/// The name in the source of a data member or a method.
template <auto Member>
constexpr auto member_name() {
  std::string_view text = __PRETTY_FUNCTION__;  // "... Member = &some::Type::name]"
  text.remove_suffix(1);
  return text.substr(text.rfind(':') + 1);
}

/// The type's `type_name` member if it has one, or else its name in the source without namespaces.
template <class T>
constexpr std::string_view type_name_of() {
  if constexpr (requires { T::type_name; }) {
    return T::type_name;
  } else {
    constexpr std::string_view name = unqualified_name<T>();
    static_assert(!name.ends_with('>'),
                  "compilers spell templates differently: add `static constexpr auto type_name`");
    return name;
  }
}

/// "WorkerBee" becomes "worker_bee".
inline std::string snake_case(std::string_view name) {
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  std::string words;
  for (char before = '_'; const char letter : name) {
    if (is_upper(letter) && !is_upper(before) && before != '_') words += '_';
    words += is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
    before = letter;
  }
  return words;
}

}  // namespace lockstep::detail
