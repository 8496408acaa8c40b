// The kernels that find a tick's nodes. They sift twice, first blocks and then the nodes of the blocks that pass. Each
// item of a sifting takes BRANCH candidates, and marks those that pass in a mask.
#pragma once
#include "neighbor/partial.h"
#include "physics/ticks/ticks.h"

enum { BLOCK_ITEMS = 8, BLOCK_NODES = BLOCK_ITEMS * BRANCH };

// A block's bounds are maxima over its nodes, as they were predicted for the time BOUND_TIME. A path is a parabola
// until its node closes, so they hold until then.
enum {
  BOUND_MOTION,                           // of x, v and a
  BOUND_MINUS_MOTION = BOUND_MOTION + 9,  // and of their negatives
  BOUND_MINUS_SCALE = BOUND_MINUS_MOTION + 9,
  BOUND_SCALE_FALL,  // the rate at which 1 / h falls
  BOUND_MINUS_DUE,
  BOUND_RATE,
  BOUND_TIME,
  BOUND_COUNT
};

typedef enum { SIFT_CLOSING, SIFT_WITH_FRINGE, SIFT_NONE_OUT } Sifting;

#define ROLL_READS                                                                                                   \
  ID, FIXED_VELOCITY, POSITION, VELOCITY, ACCELERATION, GRAVITY, INVERSE_H, INVERSE_H_RATE, H_TENSOR, H_TENSOR_RATE, \
      LAST_TIME, CLOSING_RATE
typedef struct {
  HydroView hydro;
  Tick tick;
  Sifting sifting;
  Awake awake;  // its domain serves every kernel
  int nodes, block_count;
  View bounds, blocks;  // with no list of blocks, all are taken
  View masks, counts, offsets;
  View place[PLACE_COUNT], sources;
} RollArgs;
DECLARE_MESH_KERNEL(mark_blocks, RollArgs)
DECLARE_KERNEL(list_blocks, RollArgs)
// These two go over {blocks, 1, BLOCK_ITEMS}.
DECLARE_MESH_KERNEL(mark_nodes, RollArgs)
DECLARE_MESH_KERNEL(place_nodes, RollArgs)
// At the tick's end. Of listed blocks, it takes those with a marked node.
DECLARE_MESH_KERNEL(bound_blocks, RollArgs)
DECLARE_REDUCTION(find_fastest_block, RollArgs)
// Maxima of -x, x and the radius, at the tick's midpoint.
DECLARE_REDUCTION(enclose_blocks, RollArgs)

typedef struct {
  View rates, weights;
  double length, scale;
} WeighArgs;
DECLARE_REDUCTION(weigh_by_closings, WeighArgs)  // gives the sum of the nodes' chances of closing in a tick
