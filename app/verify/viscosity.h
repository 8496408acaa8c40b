// How hard the artificial viscosity works.
#pragma once
#include "physics/simulation.h"

// The sum of m Q / rho over that of m c |v|, where Q is a node's greatest viscous pressure in the last step.
bool measure_viscosity_ratio(Simulation *simulation, double *ratio);
