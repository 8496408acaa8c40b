// The fields of a node.
#pragma once
#include "memory/field.h"

// Index, name, shape, role, the features that need it (0: all runs), the unit's powers of mass, length, time and
// volume, and any further members of its FieldSpec. Checkpoints hold a field under its name, which must therefore stay.
// clang-format off
#define FIELDS(ROW) \
  ROW(ID, "id", SCALAR, IDENTITY, 0, {0}, .dataset = "ParticleIDs") \
  /* An index into Settings.materials. */ \
  ROW(MATERIAL, "material", SCALAR, CONSTANT, 0, {0}, .dataset = "MaterialID") \
  ROW(MASS, "mass", SCALAR, CONSTANT, 0, {1}, .dataset = "Masses") \
  ROW(FIXED_VELOCITY, "fixed_velocity", SCALAR, CONSTANT, GRIPS, {0}) /* 1 or 0 */ \
  ROW(FLAW_COUNT, "flaw_count", SCALAR, CONSTANT, DAMAGEABLE, {0}) \
  ROW(FLAW_VOLUME, "flaw_volume", SCALAR, CONSTANT, DAMAGEABLE, {0, 3}) \
  ROW(WEAKEST_FLAW, "weakest_flaw", SCALAR, CONSTANT, DAMAGEABLE, {0}) \
  /* A ring's mass over its first length, which stands for the mass in interface.h. */ \
  ROW(FIRST_SECTION, "first_section", SCALAR, CONSTANT, RINGS, {1, -1}) \
  ROW(BODY, "body", SCALAR, CONSTANT, FREE_CONTACT, {0}, .dataset = "Body") /* the region, from 1 */ \
  /* 1 while an inflow face holds the node; and along each axis, the step to the next node, if that is yet to come. */ \
  ROW(ENTERING, "entering", SCALAR, CONSTANT, FLOWS, {0}) \
  ROW(INFLOW_STEP, "inflow_step", VECTOR, CONSTANT, FLOWS, {0, 1}) \
 \
  ROW(POSITION, "position", VECTOR, STATE, 0, {0, 1}, .dataset = "Coordinates") \
  ROW(VELOCITY, "velocity", VECTOR, STATE, 0, {0, 1, -1}, .dataset = "Velocities") \
  ROW(H_TENSOR, "h_tensor", SYMMETRIC, STATE, ASPH, {0, -1}, .dataset = "HTensor") \
  /* With ASPH, the geometric mean of H's eigenvalues. */ \
  ROW(INVERSE_H, "inverse_h", SCALAR, STATE, 0, {0, -1}, .dataset = "SmoothingLength") \
  ROW(LARGEST_INVERSE_H, "largest_inverse_h", SCALAR, STATE, ASPH, {0, -1}) /* and the greatest */ \
  ROW(DENSITY, "density", SCALAR, STATE, 0, {1, 0, 0, -1}, .dataset = "Density") \
  ROW(ENERGY, "energy", SCALAR, STATE, 0, {0, 2, -2}, .dataset = "InternalEnergy") \
  ROW(PRESSURE, "pressure", SCALAR, STATE, 0, {1, 2, -2, -1}, .dataset = "Pressure") \
  ROW(SOUND_SPEED, "sound_speed", SCALAR, STATE, 0, {0, 1, -1}, .dataset = "SoundSpeed") \
  ROW(ALPHA_LINEAR, "alpha_linear", SCALAR, STATE, MORRIS_MONAGHAN, {0}) \
  ROW(ALPHA_QUADRATIC, "alpha_quadratic", SCALAR, STATE, MORRIS_MONAGHAN, {0}) \
  ROW(STRESS, "stress", SYMMETRIC, STATE, STRENGTH, {1, 2, -2, -1}, .dataset = "DeviatoricStress") \
  ROW(PLASTIC_STRAIN, "plastic_strain", SCALAR, STATE, STRENGTH, {0}, .dataset = "PlasticStrain") \
  ROW(SHEAR_MODULUS, "shear_modulus", SCALAR, STATE, STRENGTH, {1, 2, -2, -1}) \
  ROW(YIELD_STRESS, "yield_stress", SCALAR, STATE, STRENGTH, {1, 2, -2, -1}) \
  ROW(DAMAGE_TENSOR, "damage_tensor", SYMMETRIC, STATE, DAMAGEABLE, {0}) \
  ROW(DAMAGE, "damage", SCALAR, STATE, DAMAGEABLE, {0}, .dataset = "Damage") \
  ROW(PSEUDO_PLASTIC_STRAIN, "pseudo_plastic_strain", SYMMETRIC, STATE, DAMAGEABLE, {0}) \
  ROW(FAILURE_FRACTION, "failure_fraction", SCALAR, STATE, DUCTILE, {0}, .dataset = "FailureFraction") \
 \
  ROW(ACCELERATION, "acceleration", VECTOR, RATE, 0, {0, 1, -2}) /* without gravity */ \
  ROW(POSITION_RATE, "position_rate", VECTOR, RATE, 0, {0, 1, -1}) \
  ROW(DENSITY_RATE, "density_rate", SCALAR, RATE, 0, {1, 0, -1, -1}) \
  ROW(ENERGY_RATE, "energy_rate", SCALAR, RATE, 0, {0, 2, -3}) \
  ROW(CONDUCTION_RATE, "conduction_rate", SCALAR, RATE, CONDUCTION, {0, 2, -3}) \
  ROW(INVERSE_H_RATE, "inverse_h_rate", SCALAR, RATE, 0, {0, -1, -1}) \
  ROW(H_TENSOR_RATE, "h_tensor_rate", SYMMETRIC, RATE, ASPH, {0, -1, -1}) \
  ROW(ALPHA_LINEAR_RATE, "alpha_linear_rate", SCALAR, RATE, MORRIS_MONAGHAN, {0, 0, -1}) \
  ROW(ALPHA_QUADRATIC_RATE, "alpha_quadratic_rate", SCALAR, RATE, MORRIS_MONAGHAN, {0, 0, -1}) \
  ROW(STRESS_RATE, "stress_rate", SYMMETRIC, RATE, STRENGTH, {1, 2, -3, -1}) \
  ROW(DIVERGENCE, "divergence", SCALAR, RATE, 0, {0, 0, -1}) \
  ROW(VORTICITY, "vorticity", SCALAR, RATE, BALSARA, {0, 0, -1}) \
  ROW(VELOCITY_GRADIENT, "velocity_gradient", TENSOR, RATE, KEEPS_GRADIENT, {0, 0, -1}) \
  ROW(VISCOUS_PRESSURE, "viscous_pressure", SCALAR, RATE, 0, {1, 2, -2, -1}) \
  ROW(ALPHA, "alpha", SCALAR, RATE, CULLEN_DEHNEN, {0}) \
  ROW(PEAK_ALPHA, "peak_alpha", SCALAR, RATE, CULLEN_DEHNEN, {0}) \
  ROW(LAST_DIVERGENCE, "last_divergence", SCALAR, RATE, CULLEN_DEHNEN, {0, 0, -1}) \
  ROW(EXPOSURE, "exposure", SCALAR, RATE, LIQUIDS, {0}, .optional = true) \
  ROW(SETTLED, "settled", SCALAR, RATE, 0, {0}) /* only before the first step */ \
 \
  /* From [gravity], where the node last closed. Its energy has half of the potential that is mutual. */ \
  ROW(GRAVITY, "gravity", VECTOR, RATE, GRAVITATION, {0, 1, -2}) \
  ROW(POTENTIAL, "potential", SCALAR, RATE, GRAVITATION, {0, 2, -2}, .dataset = "Potential") \
  ROW(POTENTIAL_ENERGY, "potential_energy", SCALAR, RATE, GRAVITATION, {0, 2, -2}) \
  ROW(FALL_RATE, "fall_rate", SCALAR, RATE, GRAVITATION, {0, 0, -1}) \
  ROW(SOFTENING_SHARE, "softening_share", SCALAR, RATE, SELF_GRAVITY, {0}) \
 \
  ROW(BALSARA_FACTOR, "balsara_factor", SCALAR, SCRATCH, BALSARA, {0}, .kept_with = INDIVIDUAL) \
  ROW(INVERSE_OMEGA, "inverse_omega", SCALAR, SCRATCH, 0, {0}, .kept_with = INDIVIDUAL) \
  /* C, weighted; see strain.h. */ \
  ROW(STRESS_CORRECTION, "stress_correction", SYMMETRIC, SCRATCH, CONJUGATE_STRESS, {0}, .kept_with = INDIVIDUAL) \
 \
  /* See contact.h, rings.h and flows.h. */ \
  ROW(SURFACE_NORMAL, "surface_normal", VECTOR, SCRATCH, FREE_CONTACT, {0}, .kept_with = INDIVIDUAL) \
  ROW(SURFACE_FLATNESS, "surface_flatness", SCALAR, SCRATCH, FREE_CONTACT, {0}, .kept_with = INDIVIDUAL) \
  ROW(SURFACE_WIDTH, "surface_width", SCALAR, SCRATCH, FREE_CONTACT, {0, 1}, .kept_with = INDIVIDUAL) \
  ROW(HOOP_PUSH, "hoop_push", SCALAR, SCRATCH, RINGS, {0, 1, -2}) \
  ROW(FACE_PUSH, "face_push", VECTOR, SCRATCH, FLOWS, {0, 1, -2}) \
  ROW(OUTFLOW_DEPTH, "outflow_depth", SCALAR, SCRATCH, FLOWS, {0, 1}) \
  ROW(UNSUMMED_DENSITY, "unsummed_density", SCALAR, SCRATCH, FLOWS, {1, 0, 0, -1}) \
 \
  /* The accurate scheme: see its face.h. With it, DENSITY_RATE is only the pull on the volume. */ \
  ROW(CLOSURE, "closure", VECTOR, RATE, FACES, {0}) \
  ROW(VOLUME_RATE, "volume_rate", SCALAR, RATE, FACES, {0, 0, -1, 1}) \
  ROW(VOLUME_GAIN, "volume_gain", SCALAR, RATE, FACES, {0, 0, 0, 1}) /* one of a tick's books */ \
  ROW(INVERSE_MOMENT, "inverse_moment", SYMMETRIC, SCRATCH, FACES, {0}, .kept_with = INDIVIDUAL) \
  ROW(FLOW_GRADIENT, "flow_gradient", TENSOR, SCRATCH, FACES, {0, 0, -1}, .kept_with = INDIVIDUAL) \
  ROW(PRESSURE_GRADIENT, "pressure_gradient", VECTOR, SCRATCH, FACES, {1, 1, -2, -1}, .kept_with = INDIVIDUAL) \
  ROW(PRESSURE_RATE, "pressure_rate", SCALAR, SCRATCH, FACES, {1, 2, -3, -1}) \
  ROW(INTERIOR_SHARE, "interior_share", SCALAR, SCRATCH, FACES, {0}) \
 \
  /* Individual steps: when the node last closed, 1 over the steps that it wants and may take, and its books. */ \
  ROW(LAST_TIME, "last_time", SCALAR, RATE, INDIVIDUAL, {0, 0, 1}) \
  ROW(WANTED_RATE, "wanted_rate", SCALAR, RATE, INDIVIDUAL, {0, 0, -1}) \
  ROW(CLOSING_RATE, "closing_rate", SCALAR, RATE, INDIVIDUAL, {0, 0, -1}) \
  ROW(IMPULSE, "impulse", VECTOR, RATE, INDIVIDUAL, {0, 1, -1}) \
  ROW(HEAT, "heat", SCALAR, RATE, INDIVIDUAL, {0, 2, -2}) \
  ROW(WORK, "work", SCALAR, RATE, INDIVIDUAL, {0, 2, -2}) \
  ROW(FALL_WORK, "fall_work", SCALAR, RATE, INDIVIDUAL, {0, 2, -2}) \
 \
  ROW(PREVIOUS_VELOCITY_GRADIENT, "previous_velocity_gradient", TENSOR, SCRATCH, VISCOSITY_READS_GRADIENT, {0, 0, -1}) \
  ROW(IDEAL_INVERSE_H, "ideal_inverse_h", SCALAR, SCRATCH, 0, {0, -1}) \
  ROW(IDEAL_H_TENSOR, "ideal_h_tensor", SYMMETRIC, SCRATCH, ASPH, {0, -1}) \
  /* At the start of a tick, half the time since the node closed; and how far its state lags its motion. */ \
  ROW(HALF_AGE, "half_age", SCALAR, SCRATCH, INDIVIDUAL, {0, 0, 1}) \
  ROW(STATE_LAG, "state_lag", SCALAR, SCRATCH, INDIVIDUAL, {0, 0, 1}) \
  ROW(PUSH_RATE, "push_rate", SCALAR, SCRATCH, INDIVIDUAL, {-1, 2, -3, 1}) /* of P / rho^2 */ \
  ROW(PAIR_RATE, "pair_rate", SCALAR, SCRATCH, 0, {0, 0, -1}, .kept_with = FACES) \
  ROW(SUPPORT_COUNT, "support_count", SCALAR, SCRATCH, 0, {0}, .kept_with = FACES) \
  ROW(COMPATIBLE_ENERGY_RATE, "compatible_energy_rate", SCALAR, SCRATCH, ANY_COMPATIBLE, {0, 2, -3})
// clang-format on

#define FIELD_INDEX(index, ...) index,
typedef enum { FIELDS(FIELD_INDEX) FIELD_COUNT } FieldName;

extern const FieldSpec field_specs[FIELD_COUNT];

// One more than the last index of a state.
#define STATE_ROOM(index, text, shape, role, ...) char index##_room[ROLE_##role == ROLE_STATE ? (index) + 1 : 1];
typedef union {
  FIELDS(STATE_ROOM)
} StateRoom;
enum { STATE_END = sizeof(StateRoom) };

// The fields that a kernel gets, if the run has them: by name, in lists that end with -1, and by role.
typedef struct {
  const int *reads, *writes;
  unsigned read_roles, written_roles;
} FieldUse;
#define NAMED(...) ((const int[]){__VA_ARGS__, -1})
