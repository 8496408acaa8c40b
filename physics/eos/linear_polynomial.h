// P = a0 + a1 mu + a2 mu^2 + a3 mu^3 + (b0 + b1 mu + b2 mu^2) e, where e is specific, so the b carry a density.
#pragma once
#include "physics/material/thermo.h"

#define linear_polynomial_condensed true
#define linear_polynomial_keys                                                                              \
  {"rho0", 0, NAN}, {"a0", -INFINITY, 0}, {"a1", -INFINITY, 0}, {"a2", -INFINITY, 0}, {"a3", -INFINITY, 0}, \
      {"b0", -INFINITY, 0}, {"b1", -INFINITY, 0}, {                                                         \
    "b2", -INFINITY, 0                                                                                      \
  }

KERNEL_FN Thermo linear_polynomial(const double *constant, real density, real energy) {
  const double rho0 = constant[0], *a = constant + 1, *b = constant + 5;
  const real mu = density / rho0 - 1, by_energy = b[0] + mu * (b[1] + mu * b[2]);
  const real by_mu = a[1] + mu * (2 * a[2] + 3 * a[3] * mu) + (b[1] + 2 * b[2] * mu) * energy;
  return thermo_from_slopes(density, a[0] + mu * (a[1] + mu * (a[2] + mu * a[3])) + by_energy * energy, by_mu / rho0,
                            by_energy);
}
