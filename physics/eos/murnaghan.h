// Murnaghan's (or Tait's) liquid, whose bulk modulus rises linearly with pressure.
#pragma once
#include "physics/material/thermo.h"

#define murnaghan_condensed true
#define murnaghan_keys \
  {"rho0", 0, NAN}, {"bulk_modulus", 0, NAN}, { "exponent", 0, NAN }

KERNEL_FN Thermo murnaghan(const double *constant, real density, real energy) {
  (void)energy;
  const double rho0 = constant[0], modulus = constant[1], n = constant[2];
  const real stiffening = real_pow(density / rho0, n);
  return thermo(modulus / n * (stiffening - 1), modulus * stiffening / density);
}
