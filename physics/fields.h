// The fields of a node. fields.c declares each one's name, shape and role.
#pragma once
#include "memory/field.h"

typedef enum {
  ID,
  MATERIAL,  // index into Settings.materials, as a double
  MASS,
  FIXED_VELOCITY,  // 1 or 0
  FLAW_COUNT,
  FLAW_VOLUME,
  WEAKEST_FLAW,

  POSITION,
  VELOCITY,
  H_TENSOR,
  INVERSE_H,          // with ASPH, the geometric mean of H's eigenvalues
  LARGEST_INVERSE_H,  // and the greatest
  DENSITY,
  ENERGY,
  PRESSURE,
  SOUND_SPEED,
  ALPHA_LINEAR,
  ALPHA_QUADRATIC,
  STRESS,
  PLASTIC_STRAIN,
  SHEAR_MODULUS,
  YIELD_STRESS,
  DAMAGE_TENSOR,
  DAMAGE,
  PSEUDO_PLASTIC_STRAIN,

  ACCELERATION,  // without gravity
  POSITION_RATE,
  DENSITY_RATE,
  ENERGY_RATE,
  CONDUCTION_RATE,
  INVERSE_H_RATE,
  H_TENSOR_RATE,
  ALPHA_LINEAR_RATE,
  ALPHA_QUADRATIC_RATE,
  STRESS_RATE,
  DIVERGENCE,
  VORTICITY,
  VELOCITY_GRADIENT,
  VISCOUS_PRESSURE,
  ALPHA,
  PEAK_ALPHA,
  LAST_DIVERGENCE,
  EXPOSURE,
  SETTLED,

  PREVIOUS_VELOCITY_GRADIENT,
  BALSARA_FACTOR,
  IDEAL_INVERSE_H,
  IDEAL_H_TENSOR,
  INVERSE_OMEGA,
  CORRECTED_STRESS,  // S C, weighted; see strain.h
  PAIR_RATE,
  SUPPORT_COUNT,
  COMPATIBLE_ENERGY_RATE,
  FIELD_COUNT
} FieldName;

extern const FieldSpec field_specs[FIELD_COUNT];
