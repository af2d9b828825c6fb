// How a model or a watcher declares its parameters: a struct, whose initial values are the
// defaults, with a list `params`. A parameter is a number, bool, string or named enum, or an
// optional, vector or string-keyed map of these, or another such struct.
#pragma once

#include <limits>
#include <lockstep/values/fields/json_text.hpp>
#include <lockstep/values/input/input.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

namespace detail {

template <class T>
concept HasParams = requires { std::tuple_size<decltype(T::params)>::value; };

template <class T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
concept Map = std::same_as<T, std::map<std::string, typename T::mapped_type>>;

// The type of the numbers that a range applies to.
template <class T>
auto bound_of() {
  if constexpr (Map<T>) {
    return bound_of<typename T::mapped_type>();
  } else if constexpr (Optional<T> || Vector<T>) {
    return bound_of<typename T::value_type>();
  } else if constexpr (std::floating_point<T>) {
    return double{};
  } else {
    return std::int64_t{};
  }
}

template <class Bound>
struct Range {
  Bound min = std::numeric_limits<Bound>::lowest();
  Bound max = std::numeric_limits<Bound>::max();

  /// Narrowed to what a T can hold.
  template <class T>
  [[nodiscard]] Range within() const {
    if constexpr (sizeof(T) < sizeof(Bound)) {
      return {std::max<Bound>(min, std::numeric_limits<T>::lowest()),
              std::min<Bound>(max, std::numeric_limits<T>::max())};
    } else {
      return {std::is_unsigned_v<T> ? std::max<Bound>(min, 0) : min, max};
    }
  }
};

template <class Owner, class T>
struct Param {
  using Bound = decltype(bound_of<T>());

  std::string_view name;
  T Owner::* member;
  std::string_view meaning;
  Range<Bound> limits{};
  bool is_required = false;

  [[nodiscard]] constexpr T Owner::* source() const { return member; }

  /// Both ends are included. For a list, the range applies to each number in it.
  [[nodiscard]] constexpr Param range(Bound min,
                                      Bound max = std::numeric_limits<Bound>::max()) const {
    return {name, member, meaning, {min, max}, is_required};
  }

  [[nodiscard]] constexpr Param required() const { return {name, member, meaning, limits, true}; }
};

}  // namespace detail

template <class Owner, class T>
constexpr detail::Param<Owner, T> param(std::string_view name, T Owner::* member,
                                        std::string_view meaning = {}) {
  return {name, member, meaning};
}

/// The same, under the member's name in the source.
template <auto Member>
constexpr auto param(std::string_view meaning = {}) {
  return param(detail::member_name<Member>(), Member, meaning);
}

/// static constexpr auto params = lockstep::params(param<&Params::ants>("How many"));
template <class... Owners, class... Ts>
consteval auto params(detail::Param<Owners, Ts>... all) {
  return detail::distinct(all...);
}

namespace detail {

struct NoParams {
  static constexpr auto params = lockstep::params();
};

/// A parameter as it is shown to users. Values are JSON text, and empty where there is none.
struct ParamInfo {
  std::string name;
  std::string type;  ///< "integer", "list of text" and so on.
  std::string meaning;
  std::string initial;
  std::string min{};
  std::string max{};
  std::vector<std::string> choices{};
  bool is_optional = false;
  /// Those of a struct. A map has one, called "*". Null for any other type.
  std::vector<ParamInfo> (*members)() = nullptr;
};

template <HasParams P>
std::vector<ParamInfo> describe_params();

template <HasParams P>
void for_each_param(auto visit) {
  std::apply([&](const auto&... all) { (visit(all), ...); }, P::params);
}

template <NamedEnum E>
std::vector<std::string> names_of() {
  const auto names = enum_names(E{});
  return {names.begin(), names.end()};
}

template <HasParams P>
P read_params(const Input& input, std::string_view what = "key", P values = {});

template <class T, class Bound = decltype(bound_of<T>())>
T read_value(const Input& input, Range<Bound> range = {}) {
  if constexpr (std::same_as<T, bool>) {
    return input.boolean();
  } else if constexpr (std::integral<T>) {
    const auto [min, max] = range.template within<T>();
    return static_cast<T>(input.integer(min, max));
  } else if constexpr (std::floating_point<T>) {
    const auto [min, max] = range.template within<T>();
    return static_cast<T>(input.real(min, max));
  } else if constexpr (std::same_as<T, std::string>) {
    return input.text();
  } else if constexpr (NamedEnum<T>) {
    return static_cast<T>(input.choice(names_of<T>()));
  } else if constexpr (Optional<T>) {
    if (input.is_null()) return std::nullopt;
    return read_value<typename T::value_type>(input, range);
  } else if constexpr (Vector<T>) {
    T list;
    for (const Input& item : input.items()) {
      list.push_back(read_value<typename T::value_type>(item, range));
    }
    return list;
  } else if constexpr (Map<T>) {
    T map;
    for (const auto& [key, item] : input.members()) {
      map.emplace(key, read_value<typename T::mapped_type>(item, range));
    }
    return map;
  } else {
    static_assert(HasParams<T>, "this type cannot be a parameter; an enum needs enum_names");
    return read_params<T>(input);
  }
}

/// Overwrites `values` with what the object gives. It calls a key that is not declared a `what`.
template <HasParams P>
P read_params(const Input& input, std::string_view what, P values) {
  std::vector<std::string> names;
  for_each_param<P>([&](const auto& param) { names.emplace_back(param.name); });
  input.allow_only(names, what);
  for_each_param<P>([&]<class Owner, class T>(const Param<Owner, T>& param) {
    const std::optional<Input> given =
        param.is_required ? input.required(param.name) : input.member(param.name);
    if (given) values.*param.member = read_value<T>(*given, param.limits);
  });
  return values;
}

/// Writes JSON that read_value reads back.
template <class T>
void write_value(const T& value, std::string& out) {
  if constexpr (Optional<T>) {
    value ? write_value(*value, out) : void(out += "null");
  } else if constexpr (Vector<T>) {
    out += '[';
    for (const typename T::value_type& item : value) {
      append_json_comma(out);
      write_value(item, out);
    }
    out += ']';
  } else if constexpr (Map<T> || HasParams<T>) {
    const auto write_member = [&](std::string_view key, const auto& member) {
      append_json_key(key, out);
      write_value(member, out);
    };
    out += '{';
    if constexpr (HasParams<T>) {
      for_each_param<T>([&](const auto& param) { write_member(param.name, value.*param.member); });
    } else {
      for (const auto& [key, member] : value) write_member(key, member);
    }
    out += '}';
  } else {
    if constexpr (std::floating_point<T>) {
      if (!(value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max()))
        throw std::invalid_argument("a parameter must be finite");
    }
    if constexpr (std::same_as<T, float>) {
      append_json(as_typed(value), out);
    } else {
      append_json(value, out);
    }
  }
}

/// The name and the JSON text of every parameter.
using ParamTexts = std::vector<std::pair<std::string, std::string>>;

template <HasParams P>
ParamTexts texts_of(const P& values) {
  ParamTexts texts;
  for_each_param<P>([&](const auto& param) {
    write_value(values.*param.member, texts.emplace_back(param.name, "").second);
  });
  return texts;
}

template <class T>
void describe_type(ParamInfo& info) {
  if constexpr (Optional<T> || Vector<T>) {
    if (Vector<T>) info.type += "list of ";
    describe_type<typename T::value_type>(info);
    if (Vector<T>) info.members = nullptr;
    info.is_optional = Optional<T>;
  } else if constexpr (HasParams<T>) {
    info.type += "object";
    info.members = describe_params<T>;
  } else if constexpr (Map<T>) {
    info.type += "object";
    info.members = [] {
      std::vector<ParamInfo> any{{"*", "", "", ""}};
      describe_type<typename T::mapped_type>(any[0]);
      return any;
    };
  } else if constexpr (NamedEnum<T>) {
    info.type += "text";
    info.choices = names_of<T>();
  } else {
    info.type += std::same_as<T, bool>    ? "boolean"
                 : std::integral<T>       ? "integer"
                 : std::floating_point<T> ? "real"
                                          : "text";
  }
}

template <HasParams P>
std::vector<ParamInfo> describe_params() {
  std::vector<ParamInfo> all;
  const P defaults{};
  for_each_param<P>([&]<class Owner, class T>(const Param<Owner, T>& param) {
    ParamInfo info{std::string(param.name), "", std::string(param.meaning), ""};
    describe_type<T>(info);
    if (!param.is_required) write_value(defaults.*param.member, info.initial);
    const decltype(param.limits) unlimited;
    if (param.limits.min != unlimited.min) write_value(param.limits.min, info.min);
    if (param.limits.max != unlimited.max) write_value(param.limits.max, info.max);
    all.push_back(std::move(info));
  });
  return all;
}

}  // namespace detail
}  // namespace lockstep
