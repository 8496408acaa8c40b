#include "physics/fields.h"

#include "physics/features.h"

_Static_assert((int)FIELD_COUNT <= (int)FIELD_LIST_CAPACITY, "raise FIELD_LIST_CAPACITY");

// Name, shape, role, the features that need it (0: all runs), and the unit's powers of mass, length, time and volume.
const FieldSpec field_specs[FIELD_COUNT] = {
    [ID] = {"id", SHAPE_SCALAR, ROLE_IDENTITY},
    [MATERIAL] = {"material", SHAPE_SCALAR, ROLE_CONSTANT},
    [MASS] = {"mass", SHAPE_SCALAR, ROLE_CONSTANT, 0, {1}},
    [FIXED_VELOCITY] = {"fixed_velocity", SHAPE_SCALAR, ROLE_CONSTANT, GRIPS},
    [FLAW_COUNT] = {"flaw_count", SHAPE_SCALAR, ROLE_CONSTANT, DAMAGEABLE},
    [FLAW_VOLUME] = {"flaw_volume", SHAPE_SCALAR, ROLE_CONSTANT, DAMAGEABLE, {0, 3}},
    [WEAKEST_FLAW] = {"weakest_flaw", SHAPE_SCALAR, ROLE_CONSTANT, DAMAGEABLE},

    [POSITION] = {"position", SHAPE_VECTOR, ROLE_STATE, 0, {0, 1}},
    [VELOCITY] = {"velocity", SHAPE_VECTOR, ROLE_STATE, 0, {0, 1, -1}},
    [H_TENSOR] = {"h_tensor", SHAPE_SYMMETRIC, ROLE_STATE, ASPH, {0, -1}},
    [INVERSE_H] = {"inverse_h", SHAPE_SCALAR, ROLE_STATE, 0, {0, -1}},
    [LARGEST_INVERSE_H] = {"largest_inverse_h", SHAPE_SCALAR, ROLE_STATE, ASPH, {0, -1}},
    [DENSITY] = {"density", SHAPE_SCALAR, ROLE_STATE, 0, {1, 0, 0, -1}},
    [ENERGY] = {"energy", SHAPE_SCALAR, ROLE_STATE, 0, {0, 2, -2}},
    [PRESSURE] = {"pressure", SHAPE_SCALAR, ROLE_STATE, 0, {1, 2, -2, -1}},
    [SOUND_SPEED] = {"sound_speed", SHAPE_SCALAR, ROLE_STATE, 0, {0, 1, -1}},
    [ALPHA_LINEAR] = {"alpha_linear", SHAPE_SCALAR, ROLE_STATE, MORRIS_MONAGHAN},
    [ALPHA_QUADRATIC] = {"alpha_quadratic", SHAPE_SCALAR, ROLE_STATE, MORRIS_MONAGHAN},
    [STRESS] = {"stress", SHAPE_SYMMETRIC, ROLE_STATE, STRENGTH, {1, 2, -2, -1}},
    [PLASTIC_STRAIN] = {"plastic_strain", SHAPE_SCALAR, ROLE_STATE, STRENGTH},
    [SHEAR_MODULUS] = {"shear_modulus", SHAPE_SCALAR, ROLE_STATE, STRENGTH, {1, 2, -2, -1}},
    [YIELD_STRESS] = {"yield_stress", SHAPE_SCALAR, ROLE_STATE, STRENGTH, {1, 2, -2, -1}},
    [DAMAGE_TENSOR] = {"damage_tensor", SHAPE_SYMMETRIC, ROLE_STATE, DAMAGEABLE},
    [DAMAGE] = {"damage", SHAPE_SCALAR, ROLE_STATE, DAMAGEABLE},
    [PSEUDO_PLASTIC_STRAIN] = {"pseudo_plastic_strain", SHAPE_SYMMETRIC, ROLE_STATE, DAMAGEABLE},

    [ACCELERATION] = {"acceleration", SHAPE_VECTOR, ROLE_RATE, 0, {0, 1, -2}},
    [POSITION_RATE] = {"position_rate", SHAPE_VECTOR, ROLE_RATE, 0, {0, 1, -1}},
    [DENSITY_RATE] = {"density_rate", SHAPE_SCALAR, ROLE_RATE, 0, {1, 0, -1, -1}},
    [ENERGY_RATE] = {"energy_rate", SHAPE_SCALAR, ROLE_RATE, 0, {0, 2, -3}},
    [CONDUCTION_RATE] = {"conduction_rate", SHAPE_SCALAR, ROLE_RATE, CONDUCTION, {0, 2, -3}},
    [INVERSE_H_RATE] = {"inverse_h_rate", SHAPE_SCALAR, ROLE_RATE, 0, {0, -1, -1}},
    [H_TENSOR_RATE] = {"h_tensor_rate", SHAPE_SYMMETRIC, ROLE_RATE, ASPH, {0, -1, -1}},
    [ALPHA_LINEAR_RATE] = {"alpha_linear_rate", SHAPE_SCALAR, ROLE_RATE, MORRIS_MONAGHAN, {0, 0, -1}},
    [ALPHA_QUADRATIC_RATE] = {"alpha_quadratic_rate", SHAPE_SCALAR, ROLE_RATE, MORRIS_MONAGHAN, {0, 0, -1}},
    [STRESS_RATE] = {"stress_rate", SHAPE_SYMMETRIC, ROLE_RATE, STRENGTH, {1, 2, -3, -1}},
    [DIVERGENCE] = {"divergence", SHAPE_SCALAR, ROLE_RATE, 0, {0, 0, -1}},
    [VORTICITY] = {"vorticity", SHAPE_SCALAR, ROLE_RATE, BALSARA, {0, 0, -1}},
    [VELOCITY_GRADIENT] = {"velocity_gradient", SHAPE_TENSOR, ROLE_RATE, KEEPS_GRADIENT, {0, 0, -1}},
    [VISCOUS_PRESSURE] = {"viscous_pressure", SHAPE_SCALAR, ROLE_RATE, 0, {1, 2, -2, -1}},
    [ALPHA] = {"alpha", SHAPE_SCALAR, ROLE_RATE, CULLEN_DEHNEN},
    [PEAK_ALPHA] = {"peak_alpha", SHAPE_SCALAR, ROLE_RATE, CULLEN_DEHNEN},
    [LAST_DIVERGENCE] = {"last_divergence", SHAPE_SCALAR, ROLE_RATE, CULLEN_DEHNEN, {0, 0, -1}},
    [EXPOSURE] = {"exposure", SHAPE_SCALAR, ROLE_RATE, LIQUIDS},
    [SETTLED] = {"settled", SHAPE_SCALAR, ROLE_RATE, SETTLING},

    [PREVIOUS_VELOCITY_GRADIENT] =
        {"previous_velocity_gradient", SHAPE_TENSOR, ROLE_SCRATCH, VISCOSITY_READS_GRADIENT, {0, 0, -1}},
    [BALSARA_FACTOR] = {"balsara_factor", SHAPE_SCALAR, ROLE_SCRATCH, BALSARA},
    [IDEAL_INVERSE_H] = {"ideal_inverse_h", SHAPE_SCALAR, ROLE_SCRATCH, 0, {0, -1}},
    [IDEAL_H_TENSOR] = {"ideal_h_tensor", SHAPE_SYMMETRIC, ROLE_SCRATCH, ASPH, {0, -1}},
    [INVERSE_OMEGA] = {"inverse_omega", SHAPE_SCALAR, ROLE_SCRATCH},
    [CORRECTED_STRESS] = {"corrected_stress", SHAPE_TENSOR, ROLE_SCRATCH, CONJUGATE_STRESS, {1, 2, -2, -1}},
    [PAIR_RATE] = {"pair_rate", SHAPE_SCALAR, ROLE_SCRATCH, 0, {0, 0, -1}},
    [SUPPORT_COUNT] = {"support_count", SHAPE_SCALAR, ROLE_SCRATCH},
    [COMPATIBLE_ENERGY_RATE] = {"compatible_energy_rate", SHAPE_SCALAR, ROLE_SCRATCH, ANY_COMPATIBLE, {0, 2, -3}},
};
