// What GNU vector extensions give at any width. Include with LANES defined.
#pragma once

#define LANE(x, lane) ((x)[lane])
#define CONVERT(x, Type) __builtin_convertvector(x, Type)

typedef scalar real __attribute__((vector_size(sizeof(scalar) * LANES)));
typedef double wide __attribute__((vector_size(sizeof(double) * LANES)));
typedef BY_PRECISION(uint64_t, uint32_t) word __attribute__((vector_size(sizeof(real))));
typedef int32_t ints __attribute__((vector_size(sizeof(int32_t) * LANES)));

KERNEL_FN real broadcast(double x) { return (scalar)x - (real){0}; }
KERNEL_FN real real_abs(real x) { return (real)((word)x & ~(word){0} >> 1); }
KERNEL_FN int lowest_bit(unsigned bits) { return __builtin_ctz(bits); }
