// The strength models: a solid's shear modulus and yield stress, given its state.
#pragma once
#include "kernels/lanes.h"
#include "physics/material/material.h"

typedef struct {
  real density, energy, pressure, plastic_strain, plastic_strain_rate, damage;
} SolidState;

typedef struct {
  real shear_modulus, yield_stress;
} Strength;

#define ROOM_TEMPERATURE 300.0

// An energy, from a fit of energy a volume in powers of the compression.
KERNEL_FN real fitted_energy(const Material *material, const Fit *fit, real density) {
  const real mu = density / material->rho0 - 1;
  real sum = zero();
  for (int k = fit->count - 1; k >= 0; k--) sum = sum * mu + fit->coefficient[k];
  return sum / material->rho0;
}

// Without a cold curve, energy counts from room temperature.
KERNEL_FN real temperature(const Material *material, SolidState s) {
  if (!material->cold_fit.count) return ROOM_TEMPERATURE + s.energy / material->specific_heat;
  return (s.energy - fitted_energy(material, &material->cold_fit, s.density)) / material->specific_heat;
}

KERNEL_FN real melt_factor(const Material *material, SolidState s) {
  if (!material->melt_fit.count) return broadcast(1);
  const real to_melt = fitted_energy(material, &material->melt_fit, s.density) - s.energy;
  return keep(positive(to_melt), real_exp(-material->sg_yp * divide_or_zero(s.energy, to_melt)));
}

// Steinberg and Guinan's shear modulus over its value at rest. Damage takes away its dependence on the state.
KERNEL_FN real modulus_factor(const Material *material, SolidState s) {
  const real melt = melt_factor(material, s), squeeze = s.pressure * real_pow(s.density / material->rho0, -1.0 / 3);
  const real whole =
      melt * (1 + material->sg_a * squeeze - material->sg_b * (temperature(material, s) - ROOM_TEMPERATURE));
  return real_max(broadcast(1e-10), (1 - s.damage) * real_max(broadcast(1e-10), whole) + s.damage * melt);
}

KERNEL_FN Strength steinberg_guinan(const Material *material, SolidState s) {
  const real factor = modulus_factor(material, s);
  const real hardened = material->yield_stress * real_pow(1 + material->sg_beta * s.plastic_strain, material->sg_n);
  const Strength strength = {material->shear_modulus * factor,
                             factor * real_min(broadcast(material->yield_max), hardened)};
  return strength;
}

// Johnson and Cook's ln of the rate, and their T*.
KERNEL_FN real log_rate(const Material *material, SolidState s) {
  return real_log(real_max(broadcast(material->jc_rate_min), s.plastic_strain_rate) / material->jc_rate);
}

KERNEL_FN real homologous(const Material *material, SolidState s) {
  const real above_room = temperature(material, s) - material->room_temperature;
  return clamp(above_room / (material->melt_temperature - material->room_temperature), 0, 1);
}

KERNEL_FN Strength johnson_cook(const Material *material, SolidState s) {
  const real hardened = material->yield_stress + material->jc_b * real_pow(s.plastic_strain, material->jc_n);
  const real softening = 1 - real_pow(homologous(material, s), material->jc_m);
  const bool varies = material->sg_a != 0 || material->sg_b != 0;
  const Strength strength = {material->shear_modulus * (varies ? modulus_factor(material, s) : 1 - s.damage),
                             hardened * positive_part(1 + material->jc_c * log_rate(material, s)) * softening};
  return strength;
}

KERNEL_FN Strength strength_of(const Material *material, SolidState s) {
  Strength strength = {material->shear_modulus * (1 - s.damage), broadcast(material->yield_stress)};
  if (material->strength == STRENGTH_STEINBERG_GUINAN) strength = steinberg_guinan(material, s);
  if (material->strength == STRENGTH_JOHNSON_COOK) strength = johnson_cook(material, s);
  strength.yield_stress *= 1 - s.damage;
  return strength;
}
