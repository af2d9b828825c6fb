// Finds a method that the kernel calls by name, such as an agent's `activate`. A method that was
// plainly meant as the hook, but is private or misspelt, stops the compiler.
#pragma once

#include <boost/preprocessor/seq/for_each.hpp>
#include <concepts>
#include <type_traits>

#define LOCKSTEP_OR_HAS_METHOD(unused, data, name)                         \
  || requires(T& owner, Arguments&... arguments) {                         \
    owner.name(arguments...);                                              \
    requires SuitsAHook<decltype(owner.name(arguments...)), Arguments...>; \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names.

/// Defines `Hook` for the method `name`. `takes` describes its parameters, and `slips` lists the
/// misspellings to look for, as (one)(another): C++ cannot list a type's members.
#define LOCKSTEP_DEFINE_HOOK(Hook, name, takes, slips)                                            \
  struct Hook {                                                                                   \
    struct Namesake {                                                                             \
      int name;                                                                                   \
    };                                                                                            \
    template <class T>                                                                            \
    struct WithNamesake : T, Namesake {};                                                         \
    template <class T>                                                                            \
    static constexpr bool is_data = requires(T& owner) {                                          \
      requires !std::is_function_v<std::remove_reference_t<decltype((owner.name))>>;              \
    };                                                                                            \
    template <class T, class... Arguments>                                                        \
    static constexpr bool fits =                                                                  \
        !is_data<T> && requires(T& owner, Arguments&... arguments) { owner.name(arguments...); }; \
    template <class T, class... Arguments>                                                        \
    static constexpr bool is_misspelt =                                                           \
        false BOOST_PP_SEQ_FOR_EACH(LOCKSTEP_OR_HAS_METHOD, _, slips);                            \
    static auto call(auto& owner, auto&... arguments) -> decltype(owner.name(arguments...)) {     \
      return owner.name(arguments...);                                                            \
    }                                                                                             \
    template <class T, bool IsMisspelt>                                                           \
    static consteval void require_absent() {                                                      \
      constexpr bool is_public = requires { &T::name; };                                          \
      static_assert(is_data<T> || !is_public, "the method `" #name "` takes " takes);             \
      /* The name is ambiguous if T has it too, even as a private member. */                      \
      if constexpr (!std::is_final_v<T>) {                                                        \
        static_assert(                                                                            \
            is_data<T> || is_public || requires { &WithNamesake<T>::name; },                      \
            "the member `" #name "` must be public, and take " takes);                            \
      }                                                                                           \
      static_assert(!IsMisspelt, "a method's name looks like a misspelling of `" #name            \
                                 "`: correct it, or choose another");                             \
    }                                                                                             \
  }

// NOLINTEND(bugprone-macro-parentheses)

namespace lockstep::detail {

/// Rules out getters, such as `bool ended()`.
template <class Result, class... Arguments>
concept SuitsAHook = std::is_void_v<Result> || sizeof...(Arguments) > 0;

/// The kernel drops what it gets from the code that it calls, so a procedure would never start.
template <class Result>
consteval void require_no_procedure() {
  static_assert(
      !requires(Result result) { result.await_resume(); },
      "code that Lockstep calls cannot be a procedure: start one with self.spawn()");
}

/// Whether T has the hook. It may take all of these arguments, the first alone, or none.
template <class Hook, class T>
consteval bool has_hook() {
  if constexpr (!Hook::template fits<T>)
    Hook::template require_absent<T, Hook::template is_misspelt<T>>();
  return Hook::template fits<T>;
}

template <class Hook, class T, class First, class... Rest>
consteval bool has_hook() {
  constexpr auto any = [](auto... all) { return (all || ...); };
  constexpr bool found = any(Hook::template fits<T, First, Rest...>, Hook::template fits<T, First>,
                             Hook::template fits<T>);
  if constexpr (!found) {
    Hook::template require_absent<T, any(Hook::template is_misspelt<T, First, Rest...>,
                                         Hook::template is_misspelt<T, First>,
                                         Hook::template is_misspelt<T>)>();
  }
  return found;
}

/// Calls the hook with as many of the arguments as it takes.
template <class Hook, class T, class First, class... Rest>
decltype(auto) call_hook(T& owner, First& first, [[maybe_unused]] Rest&... rest) {
  if constexpr (Hook::template fits<T, First, Rest...>) {
    return Hook::call(owner, first, rest...);
  } else if constexpr (Hook::template fits<T, First>) {
    return Hook::call(owner, first);
  } else {
    return Hook::call(owner);
  }
}

}  // namespace lockstep::detail
