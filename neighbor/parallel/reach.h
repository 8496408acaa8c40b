// Whether boxes or points could pair with the nodes of a territory, this rank's or a peer's, in any image. An image in
// a mirror is never nearer than its node, so only periodic ones count.
#pragma once
#include "neighbor/parallel/summary.h"

// The nodes that are awake, as this rank sees them.
typedef struct {
  Domain domain;
  TreeView own;
  Extent own_extent;
  View summaries;
  int peers;
} Awake;

// As many boxes as a leaf has points, each with a round support.
enum { CANDIDATE_RADIUS = BOX_RADIUS_SQUARED, CANDIDATE_NUMBERS };
typedef struct {
  double of[CANDIDATE_NUMBERS][BRANCH];
} Candidates;

KERNEL_FN Bounds round_bounds(const real *number) {
  const Bounds bounds = {vec(number[0], number[1], number[2]), vec(number[3], number[4], number[5]),
                         square(number[CANDIDATE_RADIUS]), vec_of(number[CANDIDATE_RADIUS])};
  return bounds;
}

KERNEL_FN void set_candidates(Candidates *all, int first, Vec lo, Vec hi, real radius) {
  const real number[] = {lo.x, lo.y, lo.z, hi.x, hi.y, hi.z, radius};
  UNROLL for (int c = 0; c < CANDIDATE_NUMBERS; c++) store_doubles(all->of[c] + first, number[c]);
}

// Those from `first` on; or that one, in every lane.
KERNEL_FN Bounds candidate_bounds(const Candidates *all, int first, bool only_one) {
  real number[CANDIDATE_NUMBERS];
  UNROLL for (int c = 0; c < CANDIDATE_NUMBERS; c++) number[c] =
      only_one ? broadcast(all->of[c][first]) : load_doubles(all->of[c] + first);
  return round_bounds(number);
}

KERNEL_FN Extent extent_of_candidates(const Candidates *all, int count) {
  double most[CANDIDATE_NUMBERS];
  UNROLL for (int c = 0; c < CANDIDATE_NUMBERS; c++) {
    real greatest = broadcast(-INFINITY);
    for (int k = 0; k < count; k += LANES) {
      const real value = (c < BOX_HI ? -1.0 : 1.0) * load_doubles(all->of[c] + k);
      greatest = choose(first_lanes(count - k), real_max(value, greatest), greatest);
    }
    most[c] = greatest_lane(greatest);
  }
  const Extent extent = {{-most[0], -most[1], -most[2]}, {most[3], most[4], most[5]}, most[6] * most[6]};
  return extent;
}

KERNEL_FN bool reaches_point_in_leaf(const TreeView *tree, int leaf, Bounds candidate) {
  unsigned reached = 0;
  for (int k = 0; k < BRANCH; k += LANES) {
    if (LANES == 1 && leaf * BRANCH + k == tree->point_count) break;
    reached |= mask_bits(may_hold_pair(tree, candidate, bounds_of_points(tree, batch_at(leaf * BRANCH + k)))) << k;
  }
  return reached & awake_in_leaf(tree, leaf);
}

// Clears the bit of each candidate that is within reach of a tree's points, or of its leaves if it has none.
KERNEL_FN unsigned left_by_tree(const TreeView *tree, const Candidates *all, Bounds query, Vec shift, unsigned left) {
  Walk walk;
  walk_begin(tree, query, &walk);
  for (int leaf; left && (leaf = walk_next(tree, query, &walk)) >= 0;) {
    const Bounds box = bounds_of_box(tree, tree->first_box[0] + leaf);
    unsigned near = 0;
    for (int k = 0; left >> k; k += LANES) {  // unrolled, it would take more registers than a GPU has
      if (left >> k & ((1u << LANES) - 1))
        near |= mask_bits(may_hold_pair(tree, box, shifted(candidate_bounds(all, k, false), shift))) << k;
    }
    for (near &= left; near; near &= near - 1) {
      const int k = lowest_bit(near);
      if (!tree->point_count || reaches_point_in_leaf(tree, leaf, shifted(candidate_bounds(all, k, true), shift)))
        left &= ~(1u << k);
    }
  }
  return left;
}

// Of the `wanted` among the first `count` candidates, those within reach. On a lone rank the answer for each depends on
// nothing but itself and the nodes that are awake.
KERNEL_FN unsigned candidates_in_reach(const Awake *awake, const Candidates *all, int count, unsigned wanted) {
  const Extent extent = extent_of_candidates(all, count);
  const Bounds query = {vec_broadcast(extent.lo), vec_broadcast(extent.hi), broadcast(extent.radius_squared),
                        vec_of(broadcast(RADIUS_MARGIN * sqrt(extent.radius_squared)))};
  unsigned left = wanted;
  for (int peer = -1; left && peer < awake->peers; peer++) {
    const TreeView tree = peer < 0 ? awake->own : summary_tree(&awake->own, awake->summaries, peer);
    const Extent theirs = peer < 0 ? awake->own_extent : extent_of_summary(&tree);
    if (theirs.radius_squared < 0) continue;  // no nodes
    const Shifts shifts = shifts_between(&awake->domain, extent, theirs);
    for (int k = 0; left && k < shifts.count; k++) {
      const Vec shift = shift_at(&shifts, k);
      left = left_by_tree(&tree, all, shifted(query, shift), shift, left);
    }
  }
  return wanted & ~left;
}
