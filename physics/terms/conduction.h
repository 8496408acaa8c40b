// Price's artificial conduction of heat.
#pragma once
#include "physics/hydro.h"

typedef struct {
  real density, pressure, energy;  // a solid escapes by a pressure of 0
} Thermal;

// Equation 11: the heat that a gains, over m_a m_b and conduction_unit. It takes |grad W_a + grad W_b|.
KERNEL_FN real conduction_term(Thermal a, Thermal b, real gradients) {
  const real densities = a.density + b.density, jump = real_abs(a.pressure - b.pressure);
#ifdef ESTIMATES_ROOTS
  const real speed_over_density = jump * rsqrt_or_zero((jump * densities) * square(densities));
#else
  const real speed_over_density = real_sqrt(jump / (densities * square(densities)));
#endif
  return (b.energy - a.energy) * gradients * speed_over_density;
}

// With the halves of the two means.
KERNEL_FN real conduction_unit(const HydroView *hydro) { return broadcast(M_SQRT2 * hydro->conduction); }
