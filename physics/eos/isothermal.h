// A gas held at one temperature.
#pragma once
#include "physics/material/thermo.h"

#define isothermal_condensed false
#define isothermal_keys \
  { "sound_speed", 0, NAN }

KERNEL_FN Thermo isothermal(const double *constant, real density, real energy) {
  (void)energy;
  const double speed_squared = constant[0] * constant[0];
  return thermo(speed_squared * density, broadcast(speed_squared));
}
