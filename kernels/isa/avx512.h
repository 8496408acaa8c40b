// Eight doubles or sixteen floats. scalar.h says what each function does.
#pragma once
#include <immintrin.h>

#define LANES BY_PRECISION(8, 16)
#define INSTRUCTION_SET "AVX-512"
#define OP(name) BY_PRECISION(_mm512_##name##_pd, _mm512_##name##_ps)
#define COMPARE BY_PRECISION(_mm512_cmp_pd_mask, _mm512_cmp_ps_mask)
#include "kernels/isa/vector.h"

#include "kernels/isa/x86.h"

typedef BY_PRECISION(__mmask8, __mmask16) mask;

KERNEL_FN real real_sqrt(real x) { return OP(sqrt)(x); }
KERNEL_FN real real_floor(real x) { return OP(floor)(x); }
KERNEL_FN real real_max(real a, real b) { return OP(max)(a, b); }
KERNEL_FN real real_min(real a, real b) { return OP(min)(a, b); }

// AMD's divider is as wide as its lanes. Older compilers take Zen 4 and 5 for Zen 3.
#if !defined(__znver3__) && !defined(__znver4__) && !defined(__znver5__)
#define ESTIMATES_ROOTS
#endif

// A 14-bit estimate, and one step of fourth or second order.
KERNEL_FN real real_rsqrt(real x) {
  const real y = OP(rsqrt14)(x), error = 1 - x * y * y;
  return BY_PRECISION(y + y * error * (0.5 + error * (0.375 + 0.3125 * error)), y + 0.5f * y * error);
}

KERNEL_FN mask less(real a, real b) { return COMPARE(a, b, _CMP_LT_OQ); }
KERNEL_FN mask less_equal(real a, real b) { return COMPARE(a, b, _CMP_LE_OQ); }
KERNEL_FN mask equal(real a, real b) { return COMPARE(a, b, _CMP_EQ_OQ); }
KERNEL_FN mask different(word a, word b) {
  return BY_PRECISION(_mm512_cmpneq_epi64_mask, _mm512_cmpneq_epi32_mask)((__m512i)a, (__m512i)b);
}
KERNEL_FN real choose(mask m, real yes, real no) { return OP(mask_blend)(m, no, yes); }
KERNEL_FN unsigned mask_bits(mask m) { return m; }
KERNEL_FN unsigned sign_bits(real x) { return less(x, broadcast(0)); }
KERNEL_FN real compress(mask m, real x) { return OP(mask_compress)(x, m, x); }

// Transposes the square block in each half of CHUNK registers.
KERNEL_FN void transpose_halves(const real *in, real *out) {
  real quarters[CHUNK];
  UNROLL for (int k = 0; k < CHUNK; k += CHUNK / 2) transpose_128(in + k, quarters + k);
  UNROLL for (int k = 0; k < CHUNK / 2; k++) {
    const __m512d a = (__m512d)quarters[k], b = (__m512d)quarters[k + CHUNK / 2];
    out[k] = (real)__builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
    out[k + CHUNK / 2] = (real)__builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
  }
}

KERNEL_FN void load_chunks(const scalar *const *record, int at, real *field) {
  real two_chunks[CHUNK];
  UNROLL for (int l = 0; l < CHUNK; l++) {
    const __m512d low = _mm512_castpd256_pd512(_mm256_loadu_pd((const double *)(record[l] + at)));
    two_chunks[l] = (real)_mm512_insertf64x4(low, _mm256_loadu_pd((const double *)(record[l + CHUNK] + at)), 1);
  }
  transpose_halves(two_chunks, field);
}

KERNEL_FN void store_chunks(scalar *const *record, int at, const real *field) {
  real two_chunks[CHUNK];
  transpose_halves(field, two_chunks);
  UNROLL for (int l = 0; l < CHUNK; l++) {
    _mm256_storeu_pd((double *)(record[l] + at), _mm512_castpd512_pd256((__m512d)two_chunks[l]));
    _mm256_storeu_pd((double *)(record[l + CHUNK] + at), _mm512_extractf64x4_pd((__m512d)two_chunks[l], 1));
  }
}
