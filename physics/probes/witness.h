// The nodes that some probe may read.
#pragma once
#include "physics/hydro.h"
#include "physics/probes/probes.h"

typedef struct {
  uint64_t id;
  Reading state;
  double volume, inverse_h, h[6];
} Witness;

typedef struct {
  HydroView hydro;
  Domain domain;
  View probes;
  int probe_count;
  bool ticking;
  double time;
  View counts, offsets, witnesses;  // the first two for each batch of lanes
} WitnessArgs;
DECLARE_KERNEL(count_witnesses, WitnessArgs)
DECLARE_KERNEL(list_witnesses, WitnessArgs)

// To the nearest periodic image.
KERNEL_FN real shortest_offset(const Domain *domain, int axis, real offset) {
  const double period = domain->hi[axis] - domain->lo[axis];
  return domain->lo_face[axis] == FACE_PERIODIC ? offset - period * real_floor(offset / period + 0.5) : offset;
}
