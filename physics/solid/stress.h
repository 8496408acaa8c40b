// The deviatoric stress S. In 1-D (uniaxial strain) and 2-D (plane strain) it is the used block of a trace-free tensor.
#pragma once
#include "kernels/math/tensor.h"

KERNEL_FN Sym used_identity(int dimension) {
  const Vec one = zero_in_unused(vec_of(broadcast(1)), dimension);
  return sym(one.x, zero(), zero(), one.y, zero(), one.z);
}

KERNEL_FN Sym deviator(Sym a, int dimension) {
  Sym result = sym_add_scaled(a, sym_trace(a) * broadcast(-1.0 / 3), used_identity(dimension));
  if (dimension < 3) result.zz = zero();  // which in a ring's strain is the hoop's
  return result;
}

// In 2-D, the component that the block leaves out.
KERNEL_FN real hoop_component(Sym a) { return -(a.xx + a.yy); }

// omega A - A omega: how a tensor changes as it turns with the flow.
KERNEL_FN Sym corotation(Tensor gradient, Sym a) {
  return symmetric_part(tensor_product(cross_product_matrix(tensor_curl(gradient)), sym_full(a)));
}

// Hooke's law, with Jaumann's rate.
KERNEL_FN Sym stress_rate(Sym stress, real shear_modulus, Tensor gradient, int dimension) {
  return sym_add_scaled(corotation(gradient, stress), 2 * shear_modulus, deviator(symmetric_part(gradient), dimension));
}

// The unused axes share minus the trace of the used block.
KERNEL_FN real von_mises_stress(Sym stress, int dimension) {
  const real unused = broadcast(dimension == 3 ? 0 : dimension == 2 ? 1 : 0.5);
  return real_sqrt(1.5 * (sym_contract(stress, stress) + unused * square(sym_trace(stress))));
}

// Brings a trial stress back radially to the yield surface, and returns the plastic strain that this takes.
KERNEL_FN real return_to_yield(Sym *stress, real shear_modulus, real yield_stress, int dimension) {
  if (dimension == 3) *stress = deviator(*stress, 3);
  const real equivalent = von_mises_stress(*stress, dimension), allowed = positive_part(yield_stress);
  *stress = sym_scale(choose(less(allowed, equivalent), allowed / equivalent, broadcast(1)), *stress);
  return divide_or_zero(positive_part(equivalent - allowed), 3 * shear_modulus);
}
