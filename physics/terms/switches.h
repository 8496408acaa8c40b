// What turns the viscosity down away from shocks: Balsara's factor, and the switches of Morris and Monaghan and of
// Cullen and Dehnen.
#pragma once
#include "physics/terms/viscosity.h"

KERNEL_FN real balsara_factor(real divergence, real vorticity, real sound_speed, real inverse_h) {
  return divide_or_zero(real_abs(divergence),
                        real_abs(divergence) + vorticity + VISCOSITY_SOFTENING * sound_speed * inverse_h);
}

#define MORRIS_MONAGHAN_LEAST 0.1
#define CULLEN_DEHNEN_LEAST 0.02
#define SWITCH_MOST 2.0

// Compression raises each alpha, and it decays as the flow behind a shock crosses some smoothing lengths.
KERNEL_FN void store_morris_monaghan_rates(const View *field, Nodes n, real divergence) {
  const real c = load(field[SOUND_SPEED], n), isothermal = real_abs(load(field[PRESSURE], n)) / load(field[DENSITY], n);
  const real crossing = real_sqrt(0.5f * positive_part(c * c - isothermal)) * load(field[INVERSE_H], n);
  UNROLL for (int k = 0; k < 2; k++) {
    const real alpha = load(field[ALPHA_LINEAR + k], n);
    const real fall = (alpha - broadcast(MORRIS_MONAGHAN_LEAST)) * crossing / broadcast(k == 0 ? 10 : 5);
    store(field[ALPHA_LINEAR_RATE + k], n, (broadcast(SWITCH_MOST) - alpha) * positive_part(-divergence) - fall);
  }
}
