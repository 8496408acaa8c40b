// The few boxes by which a rank tells others where its nodes are, and the periodic shifts that bring two within reach.
#pragma once
#include "kernels/domain.h"
#include "neighbor/tree.h"

// A summary is a tree of two levels, and then one box of everything.
enum {
  SUMMARY_LEAVES = BRANCH * BRANCH,
  SUMMARY_ROOT = SUMMARY_LEAVES + BRANCH,
  SUMMARY_BOXES = SUMMARY_ROOT + BRANCH
};

typedef struct {
  double value[BOX_END][SUMMARY_BOXES];
} Summary;

typedef struct {
  double lo[3], hi[3], radius_squared;
} Extent;

// Far more than the rounding of a shift by a period, so that no pair hides in that.
#define RADIUS_MARGIN (1 + 1e-4)

KERNEL_FN Extent extent_of_box(View boxes, int box) {
  Extent extent;
  UNROLL for (int axis = 0; axis < 3; axis++) {
    extent.lo[axis] = point_get(boxes, BOX_LO + axis, box);
    extent.hi[axis] = point_get(boxes, BOX_HI + axis, box);
  }
  extent.radius_squared = point_get(boxes, BOX_RADIUS_SQUARED, box);
  return extent;
}

KERNEL_FN TreeView summary_tree(const TreeView *own, View summaries, int peer) {
  const int first = peer * SUMMARY_BOXES * (own->ellipsoids ? BOX_END : BOX_REACH);
  const TreeView tree = {.points = own->points,
                         .boxes = summaries,
                         .ellipsoids = own->ellipsoids,
                         .point_count = 0,
                         .levels = 2,
                         .first_box = {first, first + SUMMARY_LEAVES},
                         .box_count = {SUMMARY_LEAVES, BRANCH}};
  return tree;
}

KERNEL_FN Extent extent_of_summary(const TreeView *summary) {
  return extent_of_box(summary->boxes, summary->first_box[0] + SUMMARY_ROOT);
}

// The shifts by whole periods that bring one box within reach of another.
typedef struct {
  double period[3], least[3], cells[3], count;
} Shifts;

KERNEL_FN Shifts shifts_between(const Domain *domain, Extent moved, Extent fixed) {
  const double radius = sqrt(fmax(moved.radius_squared, fixed.radius_squared));
  Shifts shifts;
  shifts.count = 1;
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const double below = fixed.lo[axis] - radius - moved.hi[axis], above = fixed.hi[axis] + radius - moved.lo[axis];
    const double period = shifts.period[axis] = domain->hi[axis] - domain->lo[axis];
    const bool periodic = domain->lo_face[axis] == FACE_PERIODIC;
    shifts.least[axis] = periodic ? ceil(below / period) : 0;
    shifts.cells[axis] =
        periodic ? fmax(0.0, floor(above / period) - shifts.least[axis] + 1) : below <= 0 && above >= 0;
    shifts.count *= shifts.cells[axis];
  }
  return shifts;
}

KERNEL_FN Vec shift_at(const Shifts *shifts, int k) {
  double shift[3];
  UNROLL for (int axis = 0; axis < 3; axis++) {
    shift[axis] = (shifts->least[axis] + k % (int)shifts->cells[axis]) * shifts->period[axis];
    k /= (int)shifts->cells[axis];
  }
  return vec_broadcast(shift);
}

KERNEL_FN Bounds shifted(Bounds bounds, Vec shift) {
  bounds.lo = vec_add(bounds.lo, shift);
  bounds.hi = vec_add(bounds.hi, shift);
  return bounds;
}
