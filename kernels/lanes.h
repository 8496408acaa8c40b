// `real` is LANES numbers in a vector register, or one number. They are doubles, or floats in a source that defines
// SPH_SINGLE. For each lane, `mask` is a truth value, `word` an unsigned integer of the number's size, `ints` an int
// and `wide` a double. Operators work on all of them; kernels/isa/ supplies the rest for each instruction set.
//
// Code for both precisions gives a literal the suffix f where that is exact, and passes other doubles to broadcast.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define PRAGMA(text) _Pragma(#text)
#ifdef SPH_GPU
#define KERNEL_FN static __host__ __device__ __forceinline__
#elif defined(SPH_CHECKED)  // with every check inlined, a pass takes minutes to compile
#define KERNEL_FN static inline
#else
#define KERNEL_FN static inline __attribute__((always_inline))
#endif

#if defined(SPH_GPU_CODE)
#define UNROLL PRAGMA(unroll)
#elif defined(SPH_GPU)
#define UNROLL
#else
#define UNROLL PRAGMA(GCC unroll 64)
#endif

#ifdef SPH_SINGLE
#define BY_PRECISION(in_double, in_single) in_single
#else
#define BY_PRECISION(in_double, in_single) in_double
#endif
typedef BY_PRECISION(double, float) scalar;

// Records move between memory and lanes a chunk at a time.
enum { CHUNK_BYTES = 32, CHUNK = CHUNK_BYTES / sizeof(scalar) };

#if !defined(SPH_VECTOR_LANES)
#include "kernels/isa/scalar.h"
#elif defined(__AVX512F__) && defined(__AVX512DQ__)
#include "kernels/isa/avx512.h"
#elif defined(__AVX2__)
#include "kernels/isa/avx2.h"
#else
#include "kernels/isa/narrow.h"
#endif

// The explicit lane loop: a real loop on a CPU, and a single pass where the lane is a thread.
#define FOR_EACH_LANE(lane) for (int lane = 0; lane < LANES; lane++)  // NOLINT(bugprone-macro-parentheses)

typedef union {
  real number;
  word bits;
} Pun;
KERNEL_FN word bits_of(real x) {
  const Pun pun = {x};
  return pun.bits;
}
KERNEL_FN real from_bits(word bits) {
  Pun pun;
  pun.bits = bits;
  return pun.number;
}

KERNEL_FN double power_of_two(int exponent) {
  const union {
    uint64_t bits;
    double number;
  } power = {(uint64_t)(1023 + exponent) << 52};
  return power.number;
}

KERNEL_FN real zero(void) { return broadcast(0); }
KERNEL_FN mask positive(real x) { return less(zero(), x); }
KERNEL_FN real keep(mask m, real x) { return choose(m, x, zero()); }
KERNEL_FN bool any_lane(mask m) { return mask_bits(m) != 0; }

// real_max and real_min give their second argument if either is NaN, so these two never give NaN.
KERNEL_FN real positive_part(real x) { return real_max(x, zero()); }
KERNEL_FN real clamp(real x, double lo, double hi) { return real_min(real_max(x, broadcast(lo)), broadcast(hi)); }

KERNEL_FN real square(real x) { return x * x; }

// Unlike clamp, this keeps a NaN for a later check to find.
KERNEL_FN real limit(real x, double lo, double hi) { return real_min(broadcast(hi), real_max(broadcast(lo), x)); }

#define LANE_BY_LANE(x, call)            \
  FOR_EACH_LANE (l) LANE(x, l) = (call); \
  return x
KERNEL_FN real real_pow(real x, double exponent) { LANE_BY_LANE(x, pow(LANE(x, l), exponent)); }
KERNEL_FN real real_exp(real x) { LANE_BY_LANE(x, exp(LANE(x, l))); }
KERNEL_FN real real_log(real x) { LANE_BY_LANE(x, log(LANE(x, l))); }
KERNEL_FN real real_cbrt(real x) { LANE_BY_LANE(x, cbrt(LANE(x, l))); }

// These give 0 where the divisor is not positive: a test for zero holds in any units, and a small constant does not.
KERNEL_FN real divide_or_zero(real x, real divisor) { return keep(positive(divisor), x / divisor); }
KERNEL_FN real rsqrt_or_zero(real x) { return keep(positive(x), real_rsqrt(x)); }

// A square root, and its inverse or 0. A CPU's own divider is otherwise idle, unless it is too narrow for the lanes.
typedef struct {
  real root, inverse;
} Root;

KERNEL_FN Root root_of(real x) {
#ifdef ESTIMATES_ROOTS
  const real inverse = rsqrt_or_zero(x);
  const Root result = {x * inverse, inverse};
#else
  const real root = real_sqrt(x);
  const Root result = {root, keep(positive(x), 1 / root)};
#endif
  return result;
}

// exp(-x) for x from 0 to 32, to 1e-13 or 1e-5: a series for a fraction of x, then squared. libm takes a call a lane.
KERNEL_FN real decay(real x) {
  enum { TERMS = BY_PRECISION(9, 7), SQUARINGS = BY_PRECISION(8, 6) };
  const real y = x * broadcast(-1.0 / (1 << SQUARINGS));
  real result = broadcast(1);
  UNROLL for (int k = TERMS; k > 0; k--) result = 1 + y * broadcast(1.0 / k) * result;
  UNROLL for (int k = 0; k < SQUARINGS; k++) result *= result;
  return result;
}

KERNEL_FN scalar greatest_lane(real x) {
  scalar greatest = LANE(x, 0);
  UNROLL FOR_EACH_LANE (l) greatest = LANE(x, l) > greatest ? LANE(x, l) : greatest;
  return greatest;
}

KERNEL_FN real lane_numbers(void) {
  real lane = zero();
  UNROLL FOR_EACH_LANE (l) LANE(lane, l) = l;
  return lane;
}
KERNEL_FN mask first_lanes(int count) { return less(lane_numbers(), broadcast(count)); }

KERNEL_FN int count_bits(unsigned bits) {
#ifdef SPH_GPU_CODE
  return (int)__popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

// Of bits that are not all 0.
KERNEL_FN int highest_bit(uint64_t bits) {
#ifdef SPH_GPU_CODE
  return 63 - (int)__clzll((long long)bits);
#else
  return 63 - __builtin_clzll(bits);
#endif
}

// One round of SplitMix64 (Steele, Lea and Flood, 2014).
KERNEL_FN uint64_t scramble(uint64_t x) {
  x += 0x9e3779b97f4a7c15u;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
  x = (x ^ x >> 27) * 0x94d049bb133111ebu;
  return x ^ x >> 31;
}
