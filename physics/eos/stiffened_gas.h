// An ideal gas under a constant tension, which models a liquid.
#pragma once
#include "physics/material/thermo.h"

#define stiffened_gas_condensed true
#define stiffened_gas_keys \
  {"gamma", 1, NAN}, { "p_inf", -INFINITY, NAN }

KERNEL_FN Thermo stiffened_gas(const double *constant, real density, real energy) {
  const double gamma = constant[0], p_inf = constant[1];
  return thermo((gamma - 1) * density * energy - gamma * p_inf, gamma * (gamma - 1) * (energy - p_inf / density));
}
