// The gravity of the nodes and of a point mass (docs/gravity.md). A node keeps its g through a step, and then corrects
// its velocity by the new one, which makes the step velocity Verlet.
#pragma once
#include "neighbor/order.h"
#include "physics/simulation.h"

// Every rank builds the same tree, of the nodes of all ranks. It is built anew for each walk.
typedef struct {
  Order order;
  Buffer own_sources, sources, keys, legs;
  Buffer leaf_starts, moments, spans, children;
  Buffer cells, members, found;
} GravityTree;

void gravity_create(Simulation *simulation);

// Before the first step, once the smoothing scale has settled.
void start_gravity(Simulation *simulation);

// For the first `closing` of the solver's nodes, whose steps have just ended with a step or tick of this length.
void renew_gravity(Simulation *simulation, int closing, double length, double time);

double gravity_bytes_needed(double own_nodes, int ranks);
