// A value whose type is known elsewhere, such as a skill's arguments or a signal's payload. Unlike
// a std::any, it moves without an indirect call, and holds two words without allocating.
#pragma once

#include <array>
#include <cstddef>
#include <lockstep/core/whole.hpp>
#include <memory>
#include <new>
#include <type_traits>

namespace lockstep::detail {

class Boxed {
 public:
  Boxed() = default;

  template <class T>
  explicit Boxed(std::in_place_t /*tag*/, T value) {
    if constexpr (fits<T>) {
      new (small_.data()) T(value);
    } else {
      large_ = std::make_shared<const T>(std::move(value));
    }
  }

  /// T must be the type that it was made from.
  template <class T>
  [[nodiscard]] const T& as() const {
    const void* const held = fits<T> ? small_.data() : large_.get();
    return *std::launder(static_cast<const T*>(held));
  }

 private:
  static constexpr std::size_t room = 16;

  template <class T>
  static constexpr bool fits =
      std::is_trivially_copyable_v<T> && sizeof(T) <= room && alignof(T) <= 8;

  alignas(8) std::array<std::byte, room> small_{};
  std::shared_ptr<const void> large_;
};

template <class T>
Boxed pack(T value) {
  return Boxed(std::in_place, std::move(value));
}

}  // namespace lockstep::detail
