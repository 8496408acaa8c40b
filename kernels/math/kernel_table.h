// The smoothing kernel w(q) and its slope, as a short table of truncated powers:
//
//   w(q) = w_unit * P(q) * sum over t of weight[t] * max(knot[t] - q, 0)^power
//
// That form is exact for B-splines (several knots, P = 1) and for Wendland's kernels (one knot). It needs no lookup, so
// it costs the same on every instruction set. The table is its own view: kernels take it by value.
#pragma once
#include "kernels/lanes.h"
#include "kernels/math/kernel_kind.h"

enum { MAX_KNOTS = 3, MAX_DEGREE = 3 };

typedef struct {
  int knots, power, degree;
  double extent;
  double w_unit, slope_unit;
  double knot[MAX_KNOTS], weight[MAX_KNOTS];  // the first weight is 1
  double polynomial[MAX_DEGREE + 1];          // P, from q^0 up
  double slope_polynomial[MAX_DEGREE + 1];    // with slope_unit, the same for -w'(q), with one power less
} KernelTable;

// The kernel normalised in this dimension, and stretched to reach `extent`.
KernelTable kernel_table(KernelKind kind, int dimension, double extent);

static inline double shell_area(int dimension, double radius) {
  return dimension == 1 ? 2 : dimension == 2 ? 2 * M_PI * radius : 4 * M_PI * radius * radius;
}

typedef struct {
  real w, slope;  // the slope is -w', which is never negative
} KernelValue;

// The shapes are in the table's units, so that a sum over pairs can take those out.
KERNEL_FN KernelValue truncated_powers(const KernelTable *table, real q, int knots, int power, int degree) {
  KernelValue value = {zero(), zero()};
  UNROLL for (int t = 0; t < knots; t++) {
    const real u = positive_part(broadcast(table->knot[t]) - q), u_squared = square(u);
    real term = power >= 5 ? square(u_squared) : u_squared;
    for (int k = power >= 5 ? 5 : 3; k < power; k++) term *= u;
    if (t > 0) term *= broadcast(table->weight[t]);
    value.w += u * term;
    value.slope += term;
  }
  if (degree == 0) return value;
  real p = broadcast(table->polynomial[degree]), slope_p = broadcast(table->slope_polynomial[degree]);
  for (int k = degree - 1; k >= 0; k--) {
    p = p * q + broadcast(table->polynomial[k]);
    slope_p = slope_p * q + broadcast(table->slope_polynomial[k]);
  }
  value.w *= p;
  value.slope *= slope_p;
  return value;
}

// For callers that know their table to be one of the two splines, at its own extent.
KERNEL_FN KernelValue cubic_shape(real q) {
  const real outer = positive_part(2 - q), inner = positive_part(2 - 2 * q);
  const KernelValue value = {outer * square(outer) - 0.5f * inner * square(inner), square(outer) - square(inner)};
  return value;
}

KERNEL_FN KernelValue quintic_shape(real q) {
  const real u[] = {positive_part(3 - q), positive_part(2 - q), positive_part(1 - q)};
  const real term[] = {square(square(u[0])), -6 * square(square(u[1])), 15 * square(square(u[2]))};
  const KernelValue value = {u[0] * term[0] + u[1] * term[1] + u[2] * term[2], term[0] + term[1] + term[2]};
  return value;
}

KERNEL_FN KernelValue kernel_shape(const KernelTable *table, real q) {
  if (table->knots == 2) return truncated_powers(table, q, 2, 3, 0);
  if (table->knots == 3) return truncated_powers(table, q, 3, 5, 0);
  return truncated_powers(table, q, 1, table->power, table->degree);
}

KERNEL_FN KernelValue kernel_value(const KernelTable *table, real q) {
  const KernelValue shape = kernel_shape(table, q);
  const KernelValue value = {broadcast(table->w_unit) * shape.w, broadcast(table->slope_unit) * shape.slope};
  return value;
}
