// An argument that must be a whole number. C++ would drop a real number's fraction without a word.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>

namespace lockstep::detail {

template <std::integral I>
struct Whole {
  Whole() = default;
  template <std::convertible_to<I> T>
  constexpr Whole(T given) : value(static_cast<I>(given)) {
    if constexpr (std::floating_point<T>) {
      if (static_cast<T>(value) != given)
        throw std::invalid_argument(std::to_string(given) +
                                    " is not the whole number that is needed: round it");
    }
  }
  constexpr operator I() const { return value; }

  I value = 0;
};

template <class T>
struct GivenAs : std::type_identity<T> {};
template <std::integral I>
struct GivenAs<I> : std::type_identity<Whole<I>> {};

/// The type of a parameter for a T. It takes no part in deducing T.
template <class T>
using Given = GivenAs<T>::type;

}  // namespace lockstep::detail
