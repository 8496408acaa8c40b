// Two doubles or four floats: NEON, and the portable fallback for any other CPU. scalar.h says what each function does.
#pragma once

#define LANES BY_PRECISION(2, 4)
#include "kernels/isa/vector.h"
#include "kernels/isa/vector_mask.h"

KERNEL_FN unsigned mask_bits(mask m) {
  unsigned bits = 0;
  UNROLL for (int l = 0; l < LANES; l++) bits |= m[l] & 1 << l;
  return bits;
}
KERNEL_FN unsigned sign_bits(real x) { return mask_bits(less(x, broadcast(0))); }

KERNEL_FN real compress(mask m, real x) {
  scalar front[LANES] = {0};
  UNROLL for (int l = 0, count = 0; l < LANES; l++) front[count] = x[l], count -= (int)m[l];
  UNROLL for (int l = 0; l < LANES; l++) x[l] = front[l];
  return x;
}

KERNEL_FN real real_max(real a, real b) { return choose(less(b, a), a, b); }
KERNEL_FN real real_min(real a, real b) { return choose(less(a, b), a, b); }

KERNEL_FN void load_chunks(const scalar *const *record, int at, real *field) {
  UNROLL for (int f = 0; f < CHUNK; f++) {
    field[f] = BY_PRECISION(((real){record[0][at + f], record[1][at + f]}),
                            ((real){record[0][at + f], record[1][at + f], record[2][at + f], record[3][at + f]}));
  }
}
KERNEL_FN void store_chunks(scalar *const *record, int at, const real *field) {
  UNROLL for (int k = 0; k < LANES * CHUNK; k++) record[k / CHUNK][at + k % CHUNK] = field[k % CHUNK][k / CHUNK];
}

#ifdef __aarch64__
#include <arm_neon.h>
#define INSTRUCTION_SET "NEON"
typedef BY_PRECISION(float64x2_t, float32x4_t) Register;
KERNEL_FN real real_sqrt(real x) { return (real)BY_PRECISION(vsqrtq_f64, vsqrtq_f32)((Register)x); }
KERNEL_FN real real_floor(real x) { return (real)BY_PRECISION(vrndmq_f64, vrndmq_f32)((Register)x); }
#else  // the compiler makes what it can of 128 bits
#define INSTRUCTION_SET "portable"
KERNEL_FN real real_sqrt(real x) {
  UNROLL for (int l = 0; l < LANES; l++) x[l] = BY_PRECISION(sqrt, sqrtf)(x[l]);
  return x;
}
KERNEL_FN real real_floor(real x) {
  UNROLL for (int l = 0; l < LANES; l++) x[l] = BY_PRECISION(floor, floorf)(x[l]);
  return x;
}
#endif
KERNEL_FN real real_rsqrt(real x) { return 1 / real_sqrt(x); }
