// What every procedure's promise starts with, and the way from there to its coroutine and back.
//
// g++ 12.2 lays a coroutine out wrongly if it has no local variable and awaits in a condition: the
// condition's value comes before the two functions that should begin it. Its coroutine_handle then
// misses the promise and the functions, so this finds both without one.
#pragma once

#include <algorithm>
#include <coroutine>
#include <cstring>
#include <lockstep/core/transient_stack.hpp>
#include <lockstep/styles/procedures/procedure_events.hpp>

namespace lockstep::detail {

class Strand;

struct Frame {
  std::byte* start = nullptr;  ///< Of the coroutine's memory.
  Strand* strand = nullptr;
  union {
    std::uintptr_t lowest_borrowed =
        0;  ///< Until it starts: its lowest address on the stack, or 0.
    Frame* caller;
  };
  ProcedureId id = 0;
  const char* name = "";

  /// Comes before the coroutine's body.
  void begin_at(std::coroutine_handle<> coroutine) {
    start = static_cast<std::byte*>(coroutine.address());
    // So that of() cannot take what is left in that memory for `start`.
    if (functions() != start) std::memset(start, 0, functions() - start);
  }

  static Frame& of(std::coroutine_handle<> coroutine) {
    auto* const start = static_cast<std::byte*>(coroutine.address());
    auto* frame = &std::coroutine_handle<Frame>::from_address(start).promise();
    while (std::memcmp(frame, static_cast<const void*>(&start), sizeof start) != 0)
      frame = reinterpret_cast<Frame*>(reinterpret_cast<std::byte*>(frame) + sizeof start);
    return *frame;
  }

  void resume() { functions() == start ? handle().resume() : call(0); }
  void destroy() { functions() == start ? handle().destroy() : call(1); }

  void note_borrowed(std::uintptr_t address) {
    if (address == 0 || !TransientStack::may_hold(address)) return;
    lowest_borrowed = lowest_borrowed == 0 ? address : std::min(lowest_borrowed, address);
  }

 private:
  // A handle is found by the promise's alignment alone, and no promise adds to that of Frame.
  std::coroutine_handle<> handle() { return std::coroutine_handle<Frame>::from_promise(*this); }
  std::byte* functions() { return static_cast<std::byte*>(handle().address()); }
  void call(int function) { reinterpret_cast<void (**)(void*)>(functions())[function](start); }
};

}  // namespace lockstep::detail
