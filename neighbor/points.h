// What the sort and the search know of a node or a ghost.
#pragma once
#include "kernels/access.h"

// The components after the position. Until the points are sorted, the node's ID stands in for its index, and a
// sleeper's squared radius is negative. Where supports are ellipsoids the radius bounds one, and two more follow: its
// half-width along each axis, and the metric in which it has radius 1.
enum {
  POINT_RADIUS_SQUARED = 3,
  POINT_NODE,
  POINT_REACH,
  POINT_METRIC = POINT_REACH + 3,
  POINT_END = POINT_METRIC + 6
};

KERNEL_FN int point_components(bool ellipsoids) { return ellipsoids ? POINT_END : POINT_REACH; }

// The first `nodes` are this rank's nodes, until the points are sorted. Then those of sleepers come last.
typedef struct {
  View view;
  int nodes, count;
  bool ellipsoids, has_sleepers;
  int sleepers;  // once they are sorted
} Points;

typedef struct {
  double lo[3], hi[3];
} Box;

// A lattice can put pairs exactly at the edge of the support, where rounding would list them for one end only. They
// are inside this radius, and no lattice meets its edge.
#define SUPPORT_SLACK (1 + 1e-9)

KERNEL_FN double point_get(View points, int component, int i) {
  return READ(double, points, field_index(points, component, i));
}
KERNEL_FN void point_set(View points, int component, int i, double value) {
  WRITE(double, points, field_index(points, component, i)) = value;
}

// For IDs, which are not numbers.
KERNEL_FN uint64_t point_bits(View points, int component, int i) {
  return READ(uint64_t, points, field_index(points, component, i));
}
KERNEL_FN void point_set_bits(View points, int component, int i, uint64_t bits) {
  WRITE(uint64_t, points, field_index(points, component, i)) = bits;
}

// The tests of membership, for round supports and for ellipsoids.
KERNEL_FN mask is_pair(Vec separation, real radius_squared_a, real radius_squared_b) {
  return less_equal(vec_dot(separation, separation), real_max(radius_squared_a, radius_squared_b));
}

KERNEL_FN mask is_ellipsoid_pair(Vec separation, Sym metric_a, Sym metric_b) {
  return less_equal(real_min(sym_quadratic(metric_a, separation), sym_quadratic(metric_b, separation)), broadcast(1));
}

// Points in a leaf of the search tree, and children of each box above. Sorted points are padded to whole leaves.
enum { BRANCH = 16 };
KERNEL_FN int whole_leaves(int count) { return (count + BRANCH - 1) / BRANCH * BRANCH; }
