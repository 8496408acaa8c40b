// An ideal gas.
#pragma once
#include "physics/material/thermo.h"

#define gamma_law_condensed false
#define gamma_law_keys \
  { "gamma", 1, NAN }

KERNEL_FN Thermo gamma_law(const double *constant, real density, real energy) {
  const double gamma = constant[0];
  return thermo((gamma - 1) * density * energy, gamma * (gamma - 1) * energy);
}
