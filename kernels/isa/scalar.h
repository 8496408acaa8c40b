// One lane.
#pragma once

#define LANES 1
#define LANE(x, lane) (*((void)(lane), &(x)))
#define CONVERT(x, Type) ((Type)(x))
#define INSTRUCTION_SET "scalar"

typedef scalar real;
typedef double wide;
typedef BY_PRECISION(uint64_t, uint32_t) word;
typedef int32_t ints;
typedef bool mask;

KERNEL_FN real broadcast(double x) { return (real)x; }
KERNEL_FN real real_sqrt(real x) { return BY_PRECISION(sqrt, sqrtf)(x); }
#ifdef SPH_GPU_CODE
#define ESTIMATES_ROOTS
KERNEL_FN real real_rsqrt(real x) { return BY_PRECISION(rsqrt, rsqrtf)(x); }
KERNEL_FN int lowest_bit(unsigned bits) { return (int)__ffs((int)bits) - 1; }
#else
KERNEL_FN real real_rsqrt(real x) { return 1 / real_sqrt(x); }
KERNEL_FN int lowest_bit(unsigned bits) { return __builtin_ctz(bits); }
#endif
KERNEL_FN real real_abs(real x) { return BY_PRECISION(fabs, fabsf)(x); }
KERNEL_FN real real_floor(real x) { return BY_PRECISION(floor, floorf)(x); }
KERNEL_FN real real_max(real a, real b) { return a > b ? a : b; }
KERNEL_FN real real_min(real a, real b) { return a < b ? a : b; }

KERNEL_FN mask less(real a, real b) { return a < b; }
KERNEL_FN mask less_equal(real a, real b) { return a <= b; }
KERNEL_FN mask equal(real a, real b) { return a == b; }
KERNEL_FN mask different(word a, word b) { return a != b; }
KERNEL_FN real choose(mask m, real yes, real no) { return m ? yes : no; }
KERNEL_FN unsigned mask_bits(mask m) { return m; }
KERNEL_FN unsigned sign_bits(real x) { return x < 0; }  // either, for -0 and NaN

// Moves the chosen lanes to the front, in order.
KERNEL_FN real compress(mask m, real x) {
  (void)m;
  return x;
}

// Turn one chunk of each lane's record into CHUNK fields, and back.
KERNEL_FN void load_chunks(const scalar *const *record, int at, real *field) {
  UNROLL for (int f = 0; f < CHUNK; f++) field[f] = record[0][at + f];
}
KERNEL_FN void store_chunks(scalar *const *record, int at, const real *field) {
  UNROLL for (int f = 0; f < CHUNK; f++) record[0][at + f] = field[f];
}
