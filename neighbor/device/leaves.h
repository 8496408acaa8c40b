// The leaves within reach of a batch of consecutive nodes, and a node's partners among the points of one leaf.
#pragma once
#include "kernels/node_loop.h"
#include "neighbor/pair_list.h"

// Half a warp. A whole one would reach a third more leaves, and every lane tests them all.
enum { BATCH_NODES = 16 };

typedef struct {
  TreeView tree;
  PairListView pairs;
  View point_of_node;
  View leaf_counts, leaves;  // ints: for each batch, how many leaves it reaches, and the first `most_leaves` of them
  View hits;                 // for each node, the first `most_hits` leaves in which it has partners
  View group_length;         // int: the longest row of each group of `width`
  int most_leaves, most_hits, width;
} RowArgs;

KERNEL_FN Bounds bounds_of_point(const TreeView *tree, int point) {
  const Vec x = vec_at(tree->points, 0, point);
  const Bounds bounds = {x, x, point_get(tree->points, POINT_RADIUS_SQUARED, point),
                         tree->ellipsoids ? vec_at(tree->points, POINT_REACH, point) : vec_of(zero())};
  return bounds;
}

KERNEL_FN Vec lower_corner(Vec a, Vec b) { return vec(real_min(a.x, b.x), real_min(a.y, b.y), real_min(a.z, b.z)); }
KERNEL_FN Vec upper_corner(Vec a, Vec b) { return vec(real_max(a.x, b.x), real_max(a.y, b.y), real_max(a.z, b.z)); }

KERNEL_FN Bounds bounds_of_nodes(const RowArgs *args, int first, int end) {
  Bounds all = {vec_of(INFINITY), vec_of(-INFINITY), 0, vec_of(zero())};
  for (int i = first; i < end; i++) {
    const Bounds one = bounds_of_point(&args->tree, READ(int, args->point_of_node, i));
    all.lo = lower_corner(one.lo, all.lo);
    all.hi = upper_corner(one.hi, all.hi);
    all.radius_squared = real_max(one.radius_squared, all.radius_squared);
    all.reach = upper_corner(one.reach, all.reach);
  }
  return all;
}

// Stops soon after the list is full, since it is then of no use.
KERNEL_FN void list_leaves(const RowArgs *args, int batch, Bounds query) {
  const int end_leaf = end_of_leaves(&args->tree, READ(int, args->point_of_node, batch *BATCH_NODES));
  int count = 0;
  Walk walk;
  walk_begin(&args->tree, query, &walk);
  while (count <= args->most_leaves) {
    next_trip();
    const int leaf = walk_next(&args->tree, query, &walk);
    if (leaf < 0 || leaf >= end_leaf) break;
    // Its siblings go with it, so that each trip takes every lane on to new boxes.
    for (unsigned left = walk.pending[0] | 1u << leaf % BRANCH; left; left &= left - 1, count++) {
      const size_t at = (size_t)batch * args->most_leaves + count;
      if (count < args->most_leaves) WRITE(int, args->leaves, at) = walk.first + lowest_bit(left);
    }
    walk.pending[0] = 0;
  }
  end_trips();
  WRITE(int, args->leaf_counts, batch) = count;
}

// The node whose row a thread makes.
typedef struct {
  int node, point;
  Bounds bounds;
} Seeker;

KERNEL_FN Seeker seeker_of(const RowArgs *args, int node) {
  const int point = READ(int, args->point_of_node, node);
  const Seeker seeker = {node, point, bounds_of_point(&args->tree, point)};
  return seeker;
}

// One component of a leaf's points. Their alignment lets a GPU load two at once.
typedef struct {
  double of[BRANCH];
} LeafValues;

KERNEL_FN LeafValues copy_aligned(const double *from) {
  LeafValues values;
  UNROLL for (int k = 0; k < BRANCH; k++) values.of[k] = ((const double *)__builtin_assume_aligned(from, 16))[k];
  return values;
}

KERNEL_FN LeafValues leaf_values(View points, int component, int leaf) {
  return copy_aligned(READ_SPAN(double, points, field_index(points, component, leaf * BRANCH), BRANCH));
}

// A bit for each point that is in the seeker's round support, or has it in its own.
KERNEL_FN unsigned points_in_reach(View points, const Seeker *seeker, int leaf) {
  const LeafValues x = leaf_values(points, 0, leaf), y = leaf_values(points, 1, leaf), z = leaf_values(points, 2, leaf);
  const LeafValues radius_squared = leaf_values(points, POINT_RADIUS_SQUARED, leaf);
  unsigned found = 0;
  UNROLL for (int k = 0; k < BRANCH; k++) {
    const Vec apart = vec_sub(seeker->bounds.lo, vec(x.of[k], y.of[k], z.of[k]));
    found |= mask_bits(is_pair(apart, seeker->bounds.radius_squared, radius_squared.of[k])) << k;
  }
  return found;
}

// For a point that is in reach.
KERNEL_FN bool belongs_in_row(const RowArgs *args, const Seeker *seeker, int point) {
  const View points = args->tree.points;
  const int i = seeker->node, j = (int)READ(double, points, field_index(points, POINT_NODE, point));
  if (j >= i - i % args->pairs.tile && j <= i) return false;  // the tile's earlier nodes list their pairs with this one
  return !args->tree.ellipsoids ||
         is_ellipsoid_pair(vec_sub(seeker->bounds.lo, vec_at(points, 0, point)),
                           sym_at(points, POINT_METRIC, seeker->point), sym_at(points, POINT_METRIC, point));
}

// A bit for each of the leaf's points that is in the seeker's row. Nothing else decides what a row holds.
KERNEL_FN unsigned partners_in_leaf(const RowArgs *args, const Seeker *seeker, int leaf) {
  unsigned partners = points_in_reach(args->tree.points, seeker, leaf);
  if (is_asleep(&args->tree, seeker->point)) partners &= awake_in_leaf(&args->tree, leaf);
  if (leaf == seeker->point / BRANCH) partners &= ~(1u << seeker->point % BRANCH);
  for (unsigned doubtful = args->tree.ellipsoids || args->pairs.tile > 1 ? partners : 0; doubtful;
       doubtful &= doubtful - 1) {
    const int k = lowest_bit(doubtful);
    if (!belongs_in_row(args, seeker, leaf * BRANCH + k)) partners &= ~(1u << k);
  }
  return partners;
}
