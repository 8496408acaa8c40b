// Vectors and tensors of lanes. They are three wide in every dimension, with zeros in the unused axes.
#pragma once
#include "kernels/lanes.h"

// clang-format off
typedef struct { real x, y, z; } Vec;
typedef struct { real xx, xy, xz, yy, yz, zz; } Sym;
typedef struct { Vec x, y, z; } Tensor;  // its rows
// clang-format on

// Structs are returned through these, since C and CUDA share no literal syntax.
KERNEL_FN Vec vec(real x, real y, real z) {
  const Vec v = {x, y, z};
  return v;
}
KERNEL_FN Sym sym(real xx, real xy, real xz, real yy, real yz, real zz) {
  const Sym s = {xx, xy, xz, yy, yz, zz};
  return s;
}
KERNEL_FN Tensor tensor(Vec x, Vec y, Vec z) {
  const Tensor t = {x, y, z};
  return t;
}

KERNEL_FN Vec vec_of(real x) { return vec(x, x, x); }
KERNEL_FN Vec vec_choose(mask m, Vec yes, Vec no) {
  return vec(choose(m, yes.x, no.x), choose(m, yes.y, no.y), choose(m, yes.z, no.z));
}
KERNEL_FN Vec vec_sqrt(Vec a) { return vec(real_sqrt(a.x), real_sqrt(a.y), real_sqrt(a.z)); }
KERNEL_FN Vec vec_abs(Vec a) { return vec(real_abs(a.x), real_abs(a.y), real_abs(a.z)); }
KERNEL_FN real vec_sum(Vec a) { return a.x + a.y + a.z; }
KERNEL_FN real vec_least(Vec a) { return real_min(real_min(a.x, a.y), a.z); }
KERNEL_FN real vec_greatest(Vec a) { return real_max(real_max(a.x, a.y), a.z); }
KERNEL_FN Vec vec_broadcast(const double *v) { return vec(broadcast(v[0]), broadcast(v[1]), broadcast(v[2])); }
KERNEL_FN Vec vec_add(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
KERNEL_FN Vec vec_sub(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
KERNEL_FN Vec vec_scale(real s, Vec a) { return vec(s * a.x, s * a.y, s * a.z); }
KERNEL_FN Vec vec_add_scaled(Vec a, real s, Vec b) { return vec_add(a, vec_scale(s, b)); }
KERNEL_FN real vec_dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
KERNEL_FN real vec_norm(Vec a) { return real_sqrt(vec_dot(a, a)); }

KERNEL_FN Vec limit_each(Vec v, real lo, real hi) {
  return vec(real_min(hi, real_max(lo, v.x)), real_min(hi, real_max(lo, v.y)), real_min(hi, real_max(lo, v.z)));
}

// The first gives the unused axes the value of x, so that they change no least or greatest value.
KERNEL_FN Vec repeat_in_unused(Vec v, int dimension) {
  return vec(v.x, dimension > 1 ? v.y : v.x, dimension > 2 ? v.z : v.x);
}
KERNEL_FN Vec zero_in_unused(Vec v, int dimension) {
  return vec(v.x, dimension > 1 ? v.y : zero(), dimension > 2 ? v.z : zero());
}

KERNEL_FN Sym sym_of_halves(Vec a, Vec b) { return sym(a.x, a.y, a.z, b.x, b.y, b.z); }
KERNEL_FN Sym sym_identity(void) { return sym(broadcast(1), zero(), zero(), broadcast(1), zero(), broadcast(1)); }
KERNEL_FN Sym sym_choose(mask m, Sym yes, Sym no) {
  return sym(choose(m, yes.xx, no.xx), choose(m, yes.xy, no.xy), choose(m, yes.xz, no.xz),  //
             choose(m, yes.yy, no.yy), choose(m, yes.yz, no.yz), choose(m, yes.zz, no.zz));
}
KERNEL_FN Sym sym_add(Sym a, Sym b) {
  return sym(a.xx + b.xx, a.xy + b.xy, a.xz + b.xz, a.yy + b.yy, a.yz + b.yz, a.zz + b.zz);
}
KERNEL_FN Sym sym_scale(real s, Sym a) { return sym(s * a.xx, s * a.xy, s * a.xz, s * a.yy, s * a.yz, s * a.zz); }
KERNEL_FN Sym sym_add_scaled(Sym a, real s, Sym b) { return sym_add(a, sym_scale(s, b)); }
KERNEL_FN Tensor sym_full(Sym a) { return tensor(vec(a.xx, a.xy, a.xz), vec(a.xy, a.yy, a.yz), vec(a.xz, a.yz, a.zz)); }

KERNEL_FN Vec sym_diagonal(Sym a) { return vec(a.xx, a.yy, a.zz); }
KERNEL_FN Vec sym_off_diagonal(Sym a) { return vec(a.xy, a.xz, a.yz); }
KERNEL_FN real sym_trace(Sym a) { return vec_sum(sym_diagonal(a)); }
KERNEL_FN real sym_sum(Sym a) { return sym_trace(a) + vec_sum(sym_off_diagonal(a)); }
KERNEL_FN real sym_largest_entry(Sym a) {
  return real_max(vec_greatest(vec_abs(sym_diagonal(a))), vec_greatest(vec_abs(sym_off_diagonal(a))));
}
KERNEL_FN real sym_contract(Sym a, Sym b) {
  return vec_dot(sym_diagonal(a), sym_diagonal(b)) + 2 * vec_dot(sym_off_diagonal(a), sym_off_diagonal(b));
}

// The outer product of two parallel vectors.
KERNEL_FN Sym sym_outer(Vec a, Vec b) { return sym(a.x * b.x, a.x * b.y, a.x * b.z, a.y * b.y, a.y * b.z, a.z * b.z); }

// v . A v
KERNEL_FN real sym_quadratic(Sym a, Vec v) {
  const real diagonal = a.xx * (v.x * v.x) + a.yy * (v.y * v.y) + a.zz * (v.z * v.z);
  return diagonal + 2 * (a.xy * (v.x * v.y) + a.xz * (v.x * v.z) + a.yz * (v.y * v.z));
}

// The inverse times the determinant.
KERNEL_FN Sym sym_adjugate(Sym a) {
  return sym(a.yy * a.zz - a.yz * a.yz, a.xz * a.yz - a.xy * a.zz, a.xy * a.yz - a.xz * a.yy,  //
             a.xx * a.zz - a.xz * a.xz, a.xy * a.xz - a.xx * a.yz, a.xx * a.yy - a.xy * a.xy);
}
KERNEL_FN real sym_determinant(Sym a) { return vec_dot(sym_full(a).x, sym_full(sym_adjugate(a)).x); }

// Puts ones on the diagonal of the unused axes, so that determinant and inverse are those of the used block.
KERNEL_FN Sym sym_fill_unused(Sym a, int dimension) {
  if (dimension < 2) a.yy = broadcast(1);
  if (dimension < 3) a.zz = broadcast(1);
  return a;
}

KERNEL_FN Tensor tensor_add(Tensor a, Tensor b) {
  return tensor(vec_add(a.x, b.x), vec_add(a.y, b.y), vec_add(a.z, b.z));
}
KERNEL_FN Tensor tensor_scale(real s, Tensor a) {
  return tensor(vec_scale(s, a.x), vec_scale(s, a.y), vec_scale(s, a.z));
}
KERNEL_FN Tensor tensor_outer(Vec a, Vec b) { return tensor(vec_scale(a.x, b), vec_scale(a.y, b), vec_scale(a.z, b)); }
KERNEL_FN real tensor_trace(Tensor a) { return a.x.x + a.y.y + a.z.z; }

KERNEL_FN Tensor tensor_sub(Tensor a, Tensor b) {
  return tensor(vec_sub(a.x, b.x), vec_sub(a.y, b.y), vec_sub(a.z, b.z));
}
KERNEL_FN Tensor tensor_transpose(Tensor a) {
  return tensor(vec(a.x.x, a.y.x, a.z.x), vec(a.x.y, a.y.y, a.z.y), vec(a.x.z, a.y.z, a.z.z));
}
KERNEL_FN Vec tensor_times(Tensor a, Vec v) { return vec(vec_dot(a.x, v), vec_dot(a.y, v), vec_dot(a.z, v)); }
KERNEL_FN Vec sym_times(Sym a, Vec v) { return tensor_times(sym_full(a), v); }

// The curl of a field whose gradient is A; and the matrix that takes the cross product with w, whose curl is 2 w.
KERNEL_FN Vec tensor_curl(Tensor a) { return vec(a.z.y - a.y.z, a.x.z - a.z.x, a.y.x - a.x.y); }
KERNEL_FN Tensor cross_product_matrix(Vec w) {
  return tensor(vec(zero(), -w.z, w.y), vec(w.z, zero(), -w.x), vec(-w.y, w.x, zero()));
}

// The row vector v times A.
KERNEL_FN Vec vec_times(Vec v, Tensor a) {
  return vec_add_scaled(vec_add_scaled(vec_scale(v.x, a.x), v.y, a.y), v.z, a.z);
}
KERNEL_FN Tensor tensor_product(Tensor a, Tensor b) {
  return tensor(vec_times(a.x, b), vec_times(a.y, b), vec_times(a.z, b));
}

KERNEL_FN Sym symmetric_part(Tensor a) {
  return sym(a.x.x, 0.5f * (a.x.y + a.y.x), 0.5f * (a.x.z + a.z.x), a.y.y, 0.5f * (a.y.z + a.z.y), a.z.z);
}
KERNEL_FN Sym upper_half(Tensor a) { return sym(a.x.x, a.x.y, a.x.z, a.y.y, a.y.z, a.z.z); }
KERNEL_FN Sym sym_square(Sym a) { return symmetric_part(tensor_product(sym_full(a), sym_full(a))); }
