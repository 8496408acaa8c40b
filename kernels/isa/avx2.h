// Four doubles or eight floats. scalar.h says what each function does.
#pragma once
#include <immintrin.h>

#define LANES BY_PRECISION(4, 8)
#define INSTRUCTION_SET "AVX2"
#define OP(name) BY_PRECISION(_mm256_##name##_pd, _mm256_##name##_ps)
#include "kernels/isa/vector.h"
#include "kernels/isa/vector_mask.h"
#include "kernels/isa/x86.h"

KERNEL_FN real real_sqrt(real x) { return OP(sqrt)(x); }
KERNEL_FN real real_rsqrt(real x) { return 1 / real_sqrt(x); }
KERNEL_FN real real_floor(real x) { return OP(floor)(x); }
KERNEL_FN real real_max(real a, real b) { return OP(max)(a, b); }
KERNEL_FN real real_min(real a, real b) { return OP(min)(a, b); }
KERNEL_FN unsigned mask_bits(mask m) { return OP(movemask)((real)m); }
KERNEL_FN unsigned sign_bits(real x) { return OP(movemask)(x); }

KERNEL_FN real compress(mask m, real x) {
  // For each mask of four 32-bit words, the chosen words, a byte each.
  static const uint32_t chosen[16] = {0, 0x00,   0x01,   0x0100,   0x02,   0x0200,   0x0201,   0x020100,
                                      3, 0x0300, 0x0301, 0x030100, 0x0302, 0x030200, 0x030201, 0x03020100};
  const unsigned words = _mm256_movemask_ps((__m256)m);
  const uint64_t order = chosen[words & 15] | (uint64_t)(chosen[words >> 4] + 0x04040404)
                                                  << 8 * __builtin_popcount(words & 15);
  return (real)_mm256_permutevar8x32_ps((__m256)x, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)order)));
}

KERNEL_FN void load_chunks(const scalar *const *record, int at, real *field) {
  enum { HALF = CHUNK / 2 };
  UNROLL for (int f = 0; f < CHUNK; f += HALF) {
    real halves[HALF];
    UNROLL for (int l = 0; l < HALF; l++) {
      halves[l] = (real)_mm256_loadu2_m128i((const __m128i_u *)(record[l + HALF] + at + f),
                                            (const __m128i_u *)(record[l] + at + f));
    }
    transpose_128(halves, field + f);
  }
}

KERNEL_FN void store_chunks(scalar *const *record, int at, const real *field) {
  enum { HALF = CHUNK / 2 };
  UNROLL for (int f = 0; f < CHUNK; f += HALF) {
    real halves[HALF];
    transpose_128(field + f, halves);
    UNROLL for (int l = 0; l < HALF; l++) {
      _mm256_storeu2_m128i((__m128i_u *)(record[l + HALF] + at + f), (__m128i_u *)(record[l] + at + f),
                           (__m256i)halves[l]);
    }
  }
}
