// The tree of self-gravity. Sources are sorted along the curve, and a cell is those that share a prefix of their keys.
// One with more than LEAF_SIZE splits where they first differ, or by their places if they tie. No kernel waits for a
// cell's children: each cell finds its own leaves, and sums those.
#pragma once
#include "neighbor/points.h"
#include "physics/hydro.h"

enum { LEAF_SIZE = 16 };

// The components after the position. The sort wants the ID where a point has it.
enum { SOURCE_INVERSE_E = 3, SOURCE_ID = POINT_NODE, SOURCE_MASS, SOURCE_SHARE, SOURCE_COMPONENTS };

// Maxima.
enum {
  EXTREME_MINUS_LO,
  EXTREME_HI = EXTREME_MINUS_LO + 3,
  EXTREME_INVERSE_E = EXTREME_HI + 3,
  EXTREME_MASS,
  EXTREME_COUNT
};

typedef struct {
  double mass, center[3];
  double second[6];    // the sum of m d d, about the centre
  double size, reach;  // the distance to the farthest source, or more; and the widest support
} Moments;

// The moments of the leaves are followed by those of each BLOCK_PARTS consecutive ones, and so on up.
enum { BLOCK_PARTS = 8 };

// A cell's leaves. Leaf k is cell 2k, and the cell that splits before it is 2k - 1.
typedef struct {
  int first, end;
} Span;

typedef struct {
  int count, leaves;
  View sources, keys, old_point;  // the first is not in order
  View counts, offsets, leaf_starts, moments, spans;
  View children;                // at 2k - 1 and 2k, the cells on either side of the split before leaf k; at 0, the root
  int first_part, first_block;  // of the level that is summed, and of the next
} TreeArgs;
DECLARE_REDUCTION(find_extremes, TreeArgs)
DECLARE_KERNEL(mark_leaves, TreeArgs)
DECLARE_KERNEL(list_leaves, TreeArgs)
DECLARE_KERNEL(sum_leaves, TreeArgs)
DECLARE_KERNEL(sum_blocks, TreeArgs)
DECLARE_KERNEL(find_spans, TreeArgs)

// The walk's units are powers of two, of the problem's own scale.
typedef struct {
  double origin[3], per_length, per_mass;  // the last has G in it
  double acceleration, potential;
} WalkUnits;

// What a walk leaves for each node.
enum { FOUND_PULL, FOUND_DEPTH = FOUND_PULL + 3, FOUND_SHARE, FOUND_COMPONENTS };

// In numbers of the walk's precision.
enum { CELL_NUMBERS = 24, MEMBER_NUMBERS = 8 };

typedef struct {
  TreeArgs tree;
  WalkUnits units;
  double widest_angle, tolerance;  // of the tests; with an angle of 0, no cell is taken
  View cells, members;
  int nodes;
  double extent;
  View mass, position, inverse_h, share, gravity, found;
} WalkArgs;
DECLARE_KERNEL(pack_cells_double, WalkArgs)
DECLARE_KERNEL(pack_cells_single, WalkArgs)
// Over batches of lanes.
DECLARE_MESH_KERNEL(walk_tree_double, WalkArgs)
DECLARE_MESH_KERNEL(walk_tree_single, WalkArgs)

typedef struct {
  HydroView hydro;
  double time;
  int nodes, copies;
  View sources, rows;
} SourceArgs;
#define SOURCE_READS \
  ID, MASS, FIXED_VELOCITY, POSITION, VELOCITY, INVERSE_H, ACCELERATION, DIVERGENCE, GRAVITY, SOFTENING_SHARE, LAST_TIME
DECLARE_KERNEL(place_sources, SourceArgs)
DECLARE_KERNEL(copy_sources_to_rows, SourceArgs)

typedef struct {
  HydroView hydro;
  View found;
  WalkUnits units;
  double length;
  double point_strength, point_center[3], point_softening;  // the first is G M
  double period[3];                                         // 0 along an axis that has none
} AdoptArgs;
#define ADOPT_READS MASS, FIXED_VELOCITY, POSITION, INVERSE_H, HALF_AGE
#define ADOPT_WRITES VELOCITY, GRAVITY, POTENTIAL, POTENTIAL_ENERGY, FALL_RATE, SOFTENING_SHARE
DECLARE_REDUCTION(adopt_gravity, AdoptArgs)  // gives the work of grips against the change of g

KERNEL_FN int leaf_start(const TreeArgs *tree, int leaf) { return READ(int, tree->leaf_starts, leaf); }

KERNEL_FN double source_get(const TreeArgs *tree, int component, int place) {
  return point_get(tree->sources, component, READ(int, tree->old_point, place));
}

// Moments are summed in two sweeps over the parts: for the centre, and then about it.
KERNEL_FN void add_to_center(Moments *sum, const Moments *part) {
  sum->mass += part->mass;
  UNROLL for (int axis = 0; axis < 3; axis++) sum->center[axis] += part->mass * part->center[axis];
}

KERNEL_FN void settle_center(Moments *sum) {
  UNROLL for (int axis = 0; axis < 3; axis++) sum->center[axis] /= sum->mass;
}

KERNEL_FN void add_about_center(Moments *sum, const Moments *part) {
  const double x = part->center[0] - sum->center[0], y = part->center[1] - sum->center[1],
               z = part->center[2] - sum->center[2];
  const double products[] = {x * x, x * y, x * z, y * y, y * z, z * z};
  UNROLL for (int c = 0; c < 6; c++) sum->second[c] += part->second[c] + part->mass * products[c];
  const double size = sqrt(x * x + y * y + z * z) + part->size;
  sum->size = size > sum->size ? size : sum->size;
  sum->reach = part->reach > sum->reach ? part->reach : sum->reach;
}

// From the fewest leaves and blocks that make up the span.
KERNEL_FN Moments moments_of_span(const TreeArgs *tree, Span span) {
  Moments sum = {0};
  UNROLL for (int sweep = 0; sweep < 2; sweep++) {
    for (int first = span.first, end = span.end, level = 0, count = tree->leaves; first < end;) {
      const bool from_first = first % BLOCK_PARTS || end - first < BLOCK_PARTS;
      if (!from_first && end % BLOCK_PARTS == 0) {
        level += count, count /= BLOCK_PARTS, first /= BLOCK_PARTS, end /= BLOCK_PARTS;
        continue;
      }
      const Moments *part = &READ(Moments, tree->moments, level + (from_first ? first++ : --end));
      if (sweep == 0) add_to_center(&sum, part);
      if (sweep == 1) add_about_center(&sum, part);
    }
    if (sweep == 0) settle_center(&sum);
  }
  return sum;
}
