// Adaptive SPH: the smoothing scale is a tensor H, whose ellipsoid follows the spacing of the nodes. This is Spheral's
// classic form.
#pragma once
#include "kernels/math/eigen.h"
#include "physics/smoothing/smoothing.h"

KERNEL_FN real geometric_mean(Vec v, int dimension) {
  return dimension == 1 ? v.x : dimension == 2 ? real_sqrt(v.x * v.y) : real_cbrt(v.x * v.y * v.z);
}

// dH/dt = A H - H L, where the spin A keeps H symmetric: A H + H A = H L - L' H.
KERNEL_FN Sym h_tensor_rate(Sym h, Tensor gradient) {
  const Tensor stretch = tensor_product(sym_full(h), gradient);
  const Sym system = sym_add(sym_scale(sym_trace(h), sym_identity()), sym_scale(broadcast(-1), h));
  const Vec spin = vec_scale(divide_or_zero(broadcast(1), sym_determinant(system)),
                             sym_times(sym_adjugate(system), tensor_curl(stretch)));
  return symmetric_part(tensor_sub(tensor_product(cross_product_matrix(spin), sym_full(h)), stretch));
}

// `second_moment` is the sum of w'^2 x (x) x / r^5. A node with too few neighbours for a shape gets a round one.
KERNEL_FN Sym ideal_h_tensor(const HydroView *hydro, Sym second_moment, mask round, real ideal_inverse_h) {
  const int d = hydro->dimension;
  const Eigen eigen =
      sym_eigen(sym_scale(divide_or_zero(broadcast(1), sym_largest_entry(second_moment)), second_moment));
  const Vec moment = repeat_in_unused(eigen.value, d);
  const real determinant = moment.x * (d > 1 ? moment.y : broadcast(1)) * (d > 2 ? moment.z : broadcast(1));
  round = round | less_equal(vec_least(moment), zero()) | less_equal(determinant, broadcast(1e-10));

  const Vec bounded = limit_each(moment, zero(), vec_least(moment) / square(broadcast(hydro->h_ratio_min)));
  const Vec shape = vec_choose(round, vec_of(broadcast(1)), vec_sqrt(vec_sqrt(bounded)));
  const Vec ideal = vec_scale(ideal_inverse_h / geometric_mean(shape, d), shape);
  const real least = broadcast(hydro->inverse_h_min);
  const real most =
      real_min(broadcast(hydro->inverse_h_max), real_max(vec_least(ideal), least) / broadcast(hydro->h_ratio_min));
  return with_eigenvalues(eigen, zero_in_unused(limit_each(ideal, least, most), d));
}

// Also gives its eigenvalues.
KERNEL_FN Sym limit_h_tensor(const HydroView *hydro, Sym h, Vec *value) {
  const int d = hydro->dimension;
  const Eigen eigen = sym_eigen(h);
  *value =
      limit_each(repeat_in_unused(eigen.value, d), broadcast(hydro->inverse_h_min), broadcast(hydro->inverse_h_max));
  return with_eigenvalues(eigen, zero_in_unused(*value, d));
}

// Stores H within its limits, and the two scalars that follow from it.
KERNEL_FN void store_h_tensor(const HydroView *hydro, const View *to, Nodes n, Sym h) {
  Vec value;
  store_sym(to[H_TENSOR], n, limit_h_tensor(hydro, h, &value));
  store(to[INVERSE_H], n, geometric_mean(value, hydro->dimension));
  store(to[LARGEST_INVERSE_H], n, vec_greatest(value));
}

// The greatest |eigenvalue - 1| of H_new / H_old.
KERNEL_FN real h_tensor_change(Sym old, Sym next, int dimension) {
  const Eigen eigen = sym_eigen(old);
  const Vec scale = vec(rsqrt_or_zero(eigen.value.x), rsqrt_or_zero(eigen.value.y), rsqrt_or_zero(eigen.value.z));
  const Tensor root = sym_full(with_eigenvalues(eigen, zero_in_unused(scale, dimension)));
  const Vec ratio = repeat_in_unused(
      sym_eigen(symmetric_part(tensor_product(tensor_product(root, sym_full(next)), root))).value, dimension);
  return real_max(vec_greatest(ratio) - 1, 1 - vec_least(ratio));
}
