// Runs one piece of code compiled for the widest vectors that the CPU has. Every choice gives the
// same bits, because the build forbids fused and reordered arithmetic.
#pragma once

#include <cstdint>

#if __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || defined(__FAST_MATH__) || __FLT_EVAL_METHOD__ != 0
#error "-ffast-math, -Ofast and their parts, and x87 arithmetic, make runs irreproducible"
#endif

namespace lockstep::detail {

enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

#ifdef __x86_64__

inline InstructionSet widest_instruction_set() {
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
    return InstructionSet::avx512;
  }
  return __builtin_cpu_supports("avx2") ? InstructionSet::avx2 : InstructionSet::baseline;
}

// With SSE2 alone, g++ makes vectors of random numbers that are slower than scalars.
#ifndef __clang__
[[gnu::optimize("no-tree-vectorize")]]
#endif
auto with_scalars(auto& code) {
  return code();
}

[[gnu::target("avx2")]] auto with_avx2(auto& code) { return code(); }
[[gnu::target("avx512f,avx512dq,avx512vl,avx512bw")]] auto with_avx512(auto& code) {
  return code();
}

/// `code` must be marked always_inline, so that it is compiled as part of each caller.
auto compiled_for(InstructionSet set, auto code) {
  if (set == InstructionSet::avx512) return with_avx512(code);
  if (set == InstructionSet::avx2) return with_avx2(code);
  return with_scalars(code);
}

#else

inline InstructionSet widest_instruction_set() { return InstructionSet::baseline; }
auto compiled_for(InstructionSet /*set*/, auto code) { return code(); }

#endif

}  // namespace lockstep::detail
