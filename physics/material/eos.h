// The equations of state. Each is a file physics/eos/NAME.h with a function NAME, a list of deck keys NAME_keys, and
// NAME_condensed, which is true of a solid or liquid. CMake lists the files in every_eos.h.
#pragma once
#include "every_eos.h"
#include "physics/material/material.h"

#define EOS_INDEX(name) EOS_##name,
enum { EQUATIONS_OF_STATE(EOS_INDEX) EOS_COUNT };

KERNEL_FN real limit_compression(const Material *material, real density) {
  if (material->rho0 == 0) return density;
  return limit(density, material->rho0 * material->compression_min, material->rho0 * material->compression_max);
}

KERNEL_FN Thermo equation_of_state(const Material *material, const double *constants, real density, real energy) {
  Thermo state = thermo(zero(), zero());
#define EOS_CASE(name) \
  case EOS_##name: state = name(constants, density, energy); break;
  switch (material->eos) {
    EQUATIONS_OF_STATE(EOS_CASE)
    default: break;
  }
  return thermo(real_max(broadcast(material->pressure_min), state.pressure),
                real_max(zero(), state.sound_speed_squared));
}
