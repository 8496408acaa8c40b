// Figures of the final state that need no exact solution.
#pragma once
#include "app/deck/expression.h"
#include "physics/simulation.h"

// The least and the greatest coordinate that the body reaches.
bool measure_ends(Simulation *simulation, int axis, double ends[2]);

// See joining.h.
bool measure_pieces(Simulation *simulation, double *pieces, Status *status);

// The multiple of the pattern that best fits the nodes' velocities, by least squares weighted with mass.
bool measure_mode(Expression *pattern, Simulation *simulation, double *amplitude);

// The sum of m Q / rho over that of m c |v|, where Q is a node's greatest viscous pressure in the last step.
bool measure_viscosity_ratio(Simulation *simulation, double *ratio);
