// What the set-up states of each node, beside its state.
#pragma once
#include "physics/simulation.h"

// Fields that follow the nodes through simulation_start.
enum {
  GIVEN_REGION = FIELD_COUNT,
  // Where it is 0, DENSITY holds a guess, and the node starts at the kernel sum whatever its material.
  GIVEN_DENSITY,
  // Unless it is NAN, the energy that gives this pressure at the starting density is added to ENERGY.
  GIVEN_PRESSURE,
  // The kernel sum, whatever the material. simulation_start writes it.
  SUMMED_DENSITY,
};
_Static_assert((int)SUMMED_DENSITY < (int)FIELD_LIST_CAPACITY, "raise FIELD_LIST_CAPACITY");

// Without `sums_all` every density must be given, and there is no GIVEN_PRESSURE or SUMMED_DENSITY.
void simulation_add_given_fields(Simulation *simulation, bool sums_all);

// Call before the first step.
void simulation_remove_given_fields(Simulation *simulation);
