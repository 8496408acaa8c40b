// Measures of a body's shape. A node stands for a cube of its own volume.
#pragma once
#include "physics/simulation.h"

double node_width(const Simulation *simulation, double mass, double density);

// From end to end, along the run's last axis.
bool measure_length(Simulation *simulation, double *length);

// The greatest x that it reaches.
bool measure_front(Simulation *simulation, double *front);

// Nodes that have not failed are of one piece if they are of one material and a chain of near neighbours joins them.
bool measure_pieces(Simulation *simulation, double *pieces, Status *status);
