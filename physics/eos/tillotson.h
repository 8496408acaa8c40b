// Tillotson's equation of state for hypervelocity impact: a condensed form, a vapour form, and a blend between them.
#pragma once
#include "physics/material/thermo.h"

#define tillotson_condensed true
// Keys ignore case, so Tillotson's A and B are bulk_a and bulk_b.
#define tillotson_keys                                                                                            \
  {"rho0", 0, NAN}, {"a", -INFINITY, NAN}, {"b", -INFINITY, NAN}, {"bulk_a", 0, NAN}, {"bulk_b", -INFINITY, NAN}, \
      {"e0", 0, NAN}, {"e_liquid", 0, NAN}, {"e_vapor", 0, NAN, KEY_ABOVE_PREVIOUS}, {"alpha", 0, 5}, {           \
    "beta", 0, 5                                                                                                  \
  }

KERNEL_FN Thermo tillotson(const double *constant, real density, real energy) {
  const double rho0 = constant[0], a = constant[1], b = constant[2], bulk_a = constant[3], bulk_b = constant[4];
  const double e0 = constant[5], e_liquid = constant[6], e_vapor = constant[7], alpha = constant[8], beta = constant[9];
  const real e = real_max(zero(), energy), chi = density / rho0, mu = chi - 1, squeeze = positive_part(mu);

  // The term phi rho e, which both forms have, and its slopes.
  const real w = e / (e0 * chi * chi), phi = b / (1 + w), thermal = phi * density * e;
  const real thermal_by_density = phi * e * (1 + 2 * w / (1 + w)), thermal_by_energy = phi * density / (1 + w);

  // Both forms also have a rho e, which is added last.
  real pressure = thermal + bulk_a * mu + bulk_b * square(squeeze);
  real by_density = thermal_by_density + (bulk_a + 2 * bulk_b * squeeze) / rho0, by_energy = thermal_by_energy;

  const mask expanded = less(mu, zero()), hot = less(broadcast(e_liquid), e) & expanded;
  if (any_lane(hot)) {
    const real y = keep(hot, 1 / chi - 1), y_by_density = -1 / (chi * density);
    const real cold = bulk_a * real_exp(-beta * y), fade = real_exp(-alpha * y * y), inner = thermal + cold * mu;
    const real inner_by_density = thermal_by_density + cold * (1 / rho0 - beta * mu * y_by_density);
    const real share = keep(hot, clamp((e - e_liquid) / (e_vapor - e_liquid), 0, 1)), gap = inner * fade - pressure;
    pressure += share * gap;
    by_density += share * ((inner_by_density - 2 * alpha * y * y_by_density * inner) * fade - by_density);
    by_energy += share * (thermal_by_energy * fade - by_energy) +
                 keep(less(e, broadcast(e_vapor)) & hot, gap / (e_vapor - e_liquid));
  }
  Thermo state = thermo_from_slopes(density, pressure + a * density * e, by_density + a * e, by_energy + a * density);
  state.sound_speed_squared = real_max(broadcast(1e-4 * bulk_a / rho0), state.sound_speed_squared);
  return state;
}
