// P = K rho^(1 + 1/n).
#pragma once
#include "physics/material/thermo.h"

#define polytropic_condensed false
#define polytropic_keys \
  {"polytropic_constant", 0, NAN}, { "polytropic_index", 0, NAN }

KERNEL_FN Thermo polytropic(const double *constant, real density, real energy) {
  (void)energy;
  const double k = constant[0], index = constant[1];
  const real pressure_over_density = k * real_pow(density, 1 / index);
  return thermo(pressure_over_density * density, (1 + 1 / index) * pressure_over_density);
}
