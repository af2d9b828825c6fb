// Makes an activator's action out of methods and their context, and says what is wrong if the two
// do not fit.
#pragma once

#include <lockstep/engine/agent_concepts.hpp>
#include <lockstep/world/self_base.hpp>

namespace lockstep::detail {

template <class Member, class Owner>
Owner* owner_of(Member Owner::*);

template <auto Method>
using OwnerOf = std::remove_pointer_t<decltype(owner_of(Method))>;

template <class R, class Owner, class... Parameters>
std::tuple<Parameters...> parameters_of(R (Owner::*)(Parameters...));
template <class R, class Owner, class... Parameters>
std::tuple<Parameters...> parameters_of(R (Owner::*)(Parameters...) const);

template <auto Method>
using ParametersOf = decltype(parameters_of(Method));

// Picks the method of each agent's own type.
template <class T, auto Method, auto... Others>
constexpr auto method_for() {
  if constexpr (std::same_as<std::remove_const_t<T>, OwnerOf<Method>> || sizeof...(Others) == 0) {
    return Method;
  } else {
    return method_for<T, Others...>();
  }
}

// Methods as a type, so that the compiler knows which one is called.
template <auto... Methods>
struct BoundMethods {
  template <class T, class... Context>
    requires std::invocable<decltype(method_for<T, Methods...>()), T&, Context&...>
  [[gnu::always_inline]] decltype(auto) operator()(T& agent, Context&... self) const {
    constexpr auto method = method_for<T, Methods...>();
    return (agent.*method)(self...);
  }
};

// A method's further argument. Parts of the environment are referred to, and all else is copied.
template <class T>
using Kept = std::conditional_t<std::derived_from<std::remove_cvref_t<T>, Feature>, T,
                                const std::decay_t<T>>;

template <class Methods, class... Context>
struct WithContext {
  std::tuple<Context...> context;

  [[gnu::always_inline]] void prefetch(Slot later, Slot sooner) const {
    const auto ask = [&](const auto& part) __attribute__((always_inline)) {
      if constexpr (requires { part.prefetch(later, sooner); }) part.prefetch(later, sooner);
    };
    std::apply([&](const auto&... all) __attribute__((always_inline)) { (ask(all), ...); },
               context);
  }

  template <class T, class S>
    requires std::invocable<Methods, T&, S&, Context&...>
  [[gnu::always_inline]] decltype(auto) operator()(T& agent, S& self) const {
    return std::apply(
        [&](auto&... more) __attribute__((always_inline)) -> decltype(auto) {
          return Methods{}(agent, self, more...);
        },
        context);
  }
};

/// Names the one reason why a method cannot be called with the activator's kind of Self, S, and its
/// context.
template <auto Method, class S, class... Context>
consteval void require_fit() {
  using T = OwnerOf<Method>;
  using M = decltype(Method);
  constexpr bool is_parallel = !std::same_as<S, Self>;
  constexpr bool takes_nothing = !is_parallel && sizeof...(Context) == 0 && std::invocable<M, T&>;
  static_assert(std::is_member_function_pointer_v<M>, "this is a data member, and not a method");
  if constexpr (WatcherAgent<T>) {
    static_assert(takes_nothing,
                  "a watcher's method takes no arguments: it sees the simulation through sim()");
  } else if constexpr (!takes_nothing && !std::invocable<M, T&, S&, Context&...>) {
    constexpr std::size_t taken = std::tuple_size_v<ParametersOf<Method>>;
    using First =
        std::tuple_element_t<0,
                             std::conditional_t<taken == 0, std::tuple<int>, ParametersOf<Method>>>;
    constexpr bool takes_self = std::convertible_to<S&, First>;
    static_assert(
        takes_self || is_parallel || !requires(First first) { first.later([](Self&) {}); },
        "this method takes a ParallelSelf, so give it to sim.activate_parallel");
    static_assert(takes_self || is_parallel,
                  "the method's first parameter must be a lockstep::Self&");
    static_assert(takes_self,
                  "a parallel method's first parameter must be a lockstep::ParallelSelf&");
    static_assert(taken <= 1 + sizeof...(Context),
                  "the method takes more arguments than the activator was given");
    static_assert(taken >= 1 + sizeof...(Context),
                  "the activator was given more arguments than the method takes");
    constexpr bool only_const_differs = std::invocable<M, T&, S&, std::remove_cvref_t<Context>&...>;
    static_assert(!only_const_differs || is_parallel,
                  "the activator keeps a const copy of this argument, so take it as const; state "
                  "that agents share and change goes into a Global");
    static_assert(!only_const_differs,
                  "a parallel method takes its context as const; change it in self.later()");
    static_assert(only_const_differs,
                  "the activator's arguments differ from the method's in type or in order");
  }
}

template <class T, auto... Methods>
inline constexpr int methods_of = (int{std::same_as<T, OwnerOf<Methods>>} + ... + 0);

template <class S, auto... Methods, class... Context>
auto bind_methods(Context&&... context) {
  static_assert((Reachable<OwnerOf<Methods>> && ...));
  static_assert(((methods_of<OwnerOf<Methods>, Methods...> == 1) && ...),
                "an activator calls one method of each type: give each method its own activator");
  (require_fit<Methods, S, Kept<Context>...>(), ...);
  if constexpr (sizeof...(Context) == 0) {
    return BoundMethods<Methods...>{};
  } else {
    return WithContext<BoundMethods<Methods...>, Kept<Context>...>{
        {std::forward<Context>(context)...}};
  }
}

/// Whether a lambda, generic or not, can be seen as taking just these parameters.
template <class Action, class Result, class... Parameters>
concept HasSignature = requires {
  static_cast<Result (Action::*)(Parameters...) const>(&Action::operator());
} || requires { static_cast<Result (Action::*)(Parameters...)>(&Action::operator()); };

/// Refuses a lambda that would change a copy of the agent. One that returns a value may take a
/// copy.
template <class Action, class S, class... Types>
consteval void require_agent_by_reference() {
  static_assert(
      !((HasSignature<Action, void, Types> || HasSignature<Action, void, Types, S&> ||
         HasSignature<Action, void, Types, const S&> || HasSignature<Action, void, Types, S>) ||
        ...),
      "the action would get a copy of the agent: take it by reference");
}

}  // namespace lockstep::detail
