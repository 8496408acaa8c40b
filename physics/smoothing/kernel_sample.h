// The kernel as one end of a pair sees it, with that end's smoothing scale.
#pragma once
#include "kernels/pair.h"
#include "physics/hydro.h"

KERNEL_FN real det_h(real inverse_h, int dimension) {
  const real squared = inverse_h * inverse_h;
  return dimension == 3 ? squared * inverse_h : dimension == 2 ? squared : inverse_h;
}

// Of a cube of this volume.
KERNEL_FN real side_of(real volume, int dimension) {
  return dimension == 3 ? real_cbrt(volume) : dimension == 2 ? real_sqrt(volume) : volume;
}

// H, which is inverse_h times the identity without ASPH.
typedef struct {
  real inverse_h;
  Sym h;
} Scale;

KERNEL_FN void record_scale(Record *r, Form form, Scale *scale) {
  record_real(r, &scale->inverse_h);
  if (form & ASPH) record_sym(r, &scale->h);
}

#define SCALE_READS INVERSE_H, H_TENSOR
KERNEL_FN Scale load_scale(const View *field, Form form, Nodes n) {
  const Scale scale = {load(field[INVERSE_H], n), form & ASPH ? load_sym(field[H_TENSOR], n) : sym_identity()};
  return scale;
}

// Equation 1, without the factors that are the same for all of an end's pairs:
//   W = w_norm * w,   grad W = -gradient_norm * gradient * direction
typedef struct {
  real q;         // |eta|
  real w, slope;  // of the kernel's shape
  real gradient;
  Vec direction;  // x_ij; with ASPH, H eta
  Vec eta;        // with ASPH; otherwise x_ij, which lacks a factor of 1 / h
} Sample;

// What Sample.eta lacks.
KERNEL_FN real eta_unit(Form form, Scale scale) { return form & ASPH ? broadcast(1) : scale.inverse_h; }

KERNEL_FN real w_norm(const HydroView *hydro, Scale scale) {
  return broadcast(hydro->kernel.w_unit) * det_h(scale.inverse_h, hydro->dimension);
}

KERNEL_FN real gradient_norm(const HydroView *hydro, Form form, Scale scale) {
  return broadcast(hydro->kernel.slope_unit) * det_h(scale.inverse_h, hydro->dimension) * eta_unit(form, scale);
}

KERNEL_FN Sample sample(const KernelTable *table, Form form, Pair pair, Scale scale) {
  const Separation s = pair.s;
  Sample k = {s.r * scale.inverse_h, zero(), zero(), s.inverse_r, s.x, s.x};
  if (form & ASPH) {
    k.eta = sym_times(scale.h, s.x);
    k.direction = sym_times(scale.h, k.eta);
    const Root length = root_of(vec_dot(k.eta, k.eta));
    k.q = length.root;
    k.gradient = length.inverse;
  }
  const KernelValue shape = form & CUBIC_KERNELS     ? cubic_shape(k.q)
                            : form & QUINTIC_KERNELS ? quintic_shape(k.q)
                                                     : kernel_shape(table, k.q);
  k.w = keep(pair.live, shape.w);
  k.slope = shape.slope;
  k.gradient *= shape.slope;
  return k;
}

KERNEL_FN real central_shape(const KernelTable *table) { return kernel_shape(table, zero()).w; }
