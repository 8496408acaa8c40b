// The velocity gradient that strains a solid is B C, and the stress S pushes as S C times the kernel's gradient, so the
// two are conjugate for any C (Bonet and Lok). With C the inverse of M, a body that turns is not strained.
#pragma once
#include "physics/smoothing/kernel_sample.h"

// Of the mean eigenvalue of M. A flatter M, as in a sheet or a chain of nodes, would be too stiff for the step.
#define LEAST_MOMENT 0.05

KERNEL_FN Sym bounded_inverse(Sym m, int dimension) {
  const Sym filled = sym_fill_unused(m, dimension);
  // Between a third of the least eigenvalue and all of it.
  const real least =
      positive_part(divide_or_zero(sym_determinant(filled), sym_trace(sym_adjugate(filled)) + broadcast(1e-6)));
  const real wanted = broadcast(LEAST_MOMENT / dimension) * sym_trace(m) + broadcast(1e-4);
  const Sym raised = sym_add_scaled(filled, positive_part(wanted - least), sym_identity());
  return sym_scale(1 / sym_determinant(raised), sym_adjugate(raised));
}

// H A H with ASPH, where the sums lack those factors.
KERNEL_FN Sym between_scales(Form form, Scale scale, Sym a) {
  if (!(form & ASPH)) return a;
  return symmetric_part(tensor_product(sym_full(scale.h), tensor_product(sym_full(a), sym_full(scale.h))));
}

// S C, to act on Sample.direction.
KERNEL_FN Tensor corrected_stress(Form form, Scale scale, Sym stress, Sym correction, int dimension) {
  const Tensor product = tensor_product(sym_full(stress), sym_full(correction));
  if (!(form & ASPH)) return product;
  const Sym h = sym_fill_unused(scale.h, dimension);
  return tensor_product(product, sym_full(sym_square(sym_scale(1 / sym_determinant(h), sym_adjugate(h)))));
}
