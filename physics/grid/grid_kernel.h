// The kernel behind grid.h.
#pragma once
#include "neighbor/ghosts.h"
#include "neighbor/tree.h"
#include "physics/grid/grid.h"
#include "physics/hydro.h"

typedef struct {
  HydroView hydro;
  Domain domain;
  Grid grid;
  Slab slab;
  TreeView tree;
  int nodes;
  View ghosts, old_index;
  View sums;                        // the slab's weights, then each field as [z][y][x][component]
  int components[MAX_GRID_FIELDS];  // of a scalar or a vector
} GridArgs;
DECLARE_MESH_KERNEL(sample_grid, GridArgs)
