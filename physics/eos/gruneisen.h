// The Mie-Gruneisen equation of state, about a shock Hugoniot.
#pragma once
#include "physics/material/thermo.h"

#define gruneisen_condensed true
#define gruneisen_keys                                                                                        \
  {"rho0", 0, NAN}, {"c0", 0, NAN}, {"s1", -INFINITY, NAN}, {"gamma0", -INFINITY, NAN}, {"s2", -INFINITY, 0}, \
      {"s3", -INFINITY, 0}, {                                                                                 \
    "b", -INFINITY, 0                                                                                         \
  }

KERNEL_FN Thermo gruneisen(const double *constant, real density, real energy) {
  const double rho0 = constant[0], c0 = constant[1], s1 = constant[2], gamma0 = constant[3];
  const double s2 = constant[4], s3 = constant[5], b = constant[6];
  const double below_pole = s1 > 1 ? 0.99 * s1 / (s1 - 1) : INFINITY;
  const real chi = real_min(broadcast(below_pole), density / rho0), mu = chi - 1;

  // In tension the Hugoniot's factor is 1, which is also its value at mu = 0.
  const real m = positive_part(mu), x = m / chi;
  const real top = 1 + m * (1 - gamma0 / 2 - b / 2 * m), top_slope = 1 - gamma0 / 2 - b * m;
  const real bottom = 1 - m * (s1 - 1 + x * (s2 + s3 * x));
  const real bottom_slope = 1 - s1 - x * (s2 * (2 - x) + s3 * x * (3 - 2 * x));
  const real stiffness = rho0 * c0 * c0 / square(bottom), gamma = gamma0 + b * m;
  const real by_mu =
      stiffness * (top + m * (top_slope - 2 * top * bottom_slope / bottom)) + keep(positive(mu), b * rho0 * energy);
  return thermo_from_slopes(rho0 * chi, stiffness * mu * top + gamma * rho0 * energy, by_mu / rho0, gamma * rho0);
}
