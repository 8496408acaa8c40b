#include "app/setup/node.h"

const NodeValue node_values[] = {
    {POSITION, offsetof(Node, position)},
    {VELOCITY, offsetof(Node, velocity), "Velocity"},
    {MASS, offsetof(Node, mass), "Mass"},
    {DENSITY, offsetof(Node, density), "Densities"},
    {ENERGY, offsetof(Node, energy), "InternalEnergies"},
    {INVERSE_H, offsetof(Node, inverse_h), "SmoothingLengths"},
    {MATERIAL, offsetof(Node, material), "MaterialIDs"},
    {STRESS, offsetof(Node, stress)},
    {PLASTIC_STRAIN, offsetof(Node, plastic_strain)},
    {DAMAGE, offsetof(Node, damage)},
    {FAILURE_FRACTION, offsetof(Node, failure_fraction)},
    {FIXED_VELOCITY, offsetof(Node, fixed_velocity)},
    {FIRST_SECTION, offsetof(Node, first_section)},
    {BODY, offsetof(Node, body)},
    {ENTERING, offsetof(Node, entering)},
    {INFLOW_STEP, offsetof(Node, inflow_step)},
};
