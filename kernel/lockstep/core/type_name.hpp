// The name under which a C++ type is recorded, spelled alike by every compiler.
#pragma once

#include <string_view>

namespace lockstep::detail {

template <class T>
constexpr auto unqualified_name() {
  std::string_view text = __PRETTY_FUNCTION__;  // "... T = some::Name]"
  text.remove_suffix(1);
  return text.substr(text.find_last_of(": ") + 1);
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

}  // namespace lockstep::detail
