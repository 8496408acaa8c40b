// Gauges: the state at a point, or of one node. Reading them changes no field. All ranks make these calls together.
#pragma once
#include "physics/simulation.h"

typedef struct {
  double at[3];
  bool follows;
  uint64_t node;  // the ID that it follows; 0 until it is attached
} Probe;

typedef struct {
  double position[3], density, pressure, velocity[3], stress[6];
} Reading;

// Gives each probe that follows, and has no node yet, the nearest one.
bool probes_attach(Simulation *simulation, Probe *probes, int count);

// Only the first rank gets the readings.
bool probes_read(Simulation *simulation, const Probe *probes, int count, Reading *readings);
