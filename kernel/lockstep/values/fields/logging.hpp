// The log statement. It takes all that fmt does, and also any value that a field can have.
#pragma once

#include <lockstep/core/log.hpp>
#include <lockstep/values/fields/json_text.hpp>

namespace lockstep::detail {

/// The value itself if fmt knows its type. Otherwise its name, or its JSON.
template <class T>
decltype(auto) loggable(T&& value) {
  using Value = std::remove_cvref_t<T>;
  if constexpr (fmt::is_formattable<T>::value || !is_field_value<Value>()) {
    return std::forward<T>(value);
  } else if constexpr (Optional<Value>) {
    return value ? fmt::format("{}", loggable(*value)) : std::string("null");
  } else {
    std::string text;
    if constexpr (NamedEnum<Value>) {
      append_name(value, text);
    } else {
      append_json(value, text);
    }
    return text;
  }
}

template <class... Values>
std::string format_line(fmt::format_string<decltype(loggable(std::declval<Values>()))...> format,
                        Values&&... values) {
  const auto write = [&](auto&&... all) {
    return fmt::vformat(format, fmt::make_format_args(all...));
  };
  return write(loggable(std::forward<Values>(values))...);
}

}  // namespace lockstep::detail

/// LOCKSTEP_LOG(self, debug, "energy {}", energy), where `self` is a Self or a Simulation.
/// It is a macro so that a statement which is off evaluates none of its arguments.
#define LOCKSTEP_LOG(author, level, ...)                                  \
  do {                                                                    \
    if ((author).log().takes(::lockstep::LogLevel::level)) [[unlikely]] { \
      (author).write_log(::lockstep::LogLevel::level,                     \
                         ::lockstep::detail::format_line(__VA_ARGS__));   \
    }                                                                     \
  } while (false)
