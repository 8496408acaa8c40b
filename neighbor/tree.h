// A tree of bounding boxes over the sorted points, and the walk that finds the leaves within reach of a box.
#pragma once
#include "kernels/launch.h"
#include "neighbor/points.h"
#include "neighbor/workspace.h"

enum { MAX_LEVELS = 8 };
enum { BOX_LO = 0, BOX_HI = 3, BOX_RADIUS_SQUARED = 6, BOX_REACH, BOX_END = BOX_REACH + 3 };

// Level 0 has a box for each leaf, and the top level at most BRANCH. Each level is padded with empty boxes.
typedef struct {
  View points, boxes;
  bool ellipsoids;
  int point_count, levels;
  int first_box[MAX_LEVELS], box_count[MAX_LEVELS];
  int sleepers;  // the last points, which pair only with the others
} TreeView;

KERNEL_FN bool is_asleep(const TreeView *tree, int point) { return point >= tree->point_count - tree->sleepers; }

// The leaves from here on hold no partner of this point.
KERNEL_FN int end_of_leaves(const TreeView *tree, int point) {
  return is_asleep(tree, point) ? whole_leaves(tree->point_count - tree->sleepers) / BRANCH : tree->box_count[0];
}

// A bit for each of a leaf's points that is not asleep.
KERNEL_FN unsigned awake_in_leaf(const TreeView *tree, int leaf) {
  const int awake = tree->point_count - tree->sleepers - leaf * BRANCH;
  return (1u << (awake < 0 ? 0 : awake < BRANCH ? awake : (int)BRANCH)) - 1;
}

typedef struct {
  Executor *executor;
  Buffer boxes;
} Tree;

void tree_create(Tree *tree, Workspace *work);

// Over the points in their present order. The view lasts until the next rebuild, or until their storage is reused.
TreeView tree_rebuild(Tree *tree, Points points);

// Each box bounds a run of consecutive children, which are points or boxes. Past the last child, boxes are empty.
typedef struct {
  View children, boxes;
  int first_child, child_count, run, first_box;
  bool of_points, ellipsoids;
} BoxArgs;
DECLARE_KERNEL(tree_make_boxes, BoxArgs)

// Makes a level of `count` boxes and its padding, and turns `args` to the level above.
void tree_add_level(Executor *executor, BoxArgs *args, int count);

// A box of points, with the largest of their radii and, for ellipsoids, of their half-widths.
typedef struct {
  Vec lo, hi;
  real radius_squared;
  Vec reach;
} Bounds;

KERNEL_FN Bounds bounds_of_points(const TreeView *tree, Nodes n) {
  const Vec x = load_vec(tree->points, n);
  const Bounds bounds = {x, x, load_component(tree->points, POINT_RADIUS_SQUARED, n),
                         tree->ellipsoids ? load_components(tree->points, POINT_REACH, n) : vec_of(zero())};
  return bounds;
}

KERNEL_FN Bounds bounds_of_boxes(const TreeView *tree, Nodes n) {
  const Bounds bounds = {load_components(tree->boxes, BOX_LO, n), load_components(tree->boxes, BOX_HI, n),
                         load_component(tree->boxes, BOX_RADIUS_SQUARED, n),
                         tree->ellipsoids ? load_components(tree->boxes, BOX_REACH, n) : vec_of(zero())};
  return bounds;
}

KERNEL_FN Nodes batch_at(int first) {
  const Nodes n = {first, LANES};
  return n;
}

KERNEL_FN Vec vec_at(View view, int component, int i) {
  return vec(broadcast(point_get(view, component, i)), broadcast(point_get(view, component + 1, i)),
             broadcast(point_get(view, component + 2, i)));
}

KERNEL_FN Sym sym_at(View view, int component, int i) {
  return sym_of_halves(vec_at(view, component, i), vec_at(view, component + 3, i));
}

// One box, in every lane.
KERNEL_FN Bounds bounds_of_box(const TreeView *tree, int box) {
  const Bounds bounds = {vec_at(tree->boxes, BOX_LO, box), vec_at(tree->boxes, BOX_HI, box),
                         broadcast(point_get(tree->boxes, BOX_RADIUS_SQUARED, box)),
                         tree->ellipsoids ? vec_at(tree->boxes, BOX_REACH, box) : vec_of(zero())};
  return bounds;
}

KERNEL_FN real gap(real lo_a, real hi_a, real lo_b, real hi_b) {
  return positive_part(real_max(lo_a - hi_b, lo_b - hi_a));
}

KERNEL_FN mask may_hold_pair(const TreeView *tree, Bounds a, Bounds b) {
  const Vec apart = vec(gap(a.lo.x, a.hi.x, b.lo.x, b.hi.x), gap(a.lo.y, a.hi.y, b.lo.y, b.hi.y),
                        gap(a.lo.z, a.hi.z, b.lo.z, b.hi.z));
  const mask near = is_pair(apart, a.radius_squared, b.radius_squared);
  if (!tree->ellipsoids) return near;
  return near &
         less_equal(real_min(vec_greatest(vec_sub(apart, a.reach)), vec_greatest(vec_sub(apart, b.reach))), zero());
}

// Gives the leaves in ascending order, so that the order of a row depends on the points alone.
typedef struct {
  int level, first;              // the BRANCH siblings being visited
  unsigned pending[MAX_LEVELS];  // for each level, those within reach and not yet visited
} Walk;

KERNEL_FN void walk_enter(const TreeView *tree, Bounds query, Walk *walk) {
  unsigned reached = 0;
  const int first = tree->first_box[walk->level] + walk->first;
  for (int k = 0; k < BRANCH; k += LANES) {
    reached |= mask_bits(may_hold_pair(tree, query, bounds_of_boxes(tree, batch_at(first + k)))) << k;
  }
  // Padding is out of reach of any finite query, but a run that is failing may make others.
  const int boxes = tree->box_count[walk->level] - walk->first;
  walk->pending[walk->level] = boxes < BRANCH ? reached & ((1u << boxes) - 1) : reached;
}

KERNEL_FN void walk_begin(const TreeView *tree, Bounds query, Walk *walk) {
  walk->level = tree->levels - 1, walk->first = 0;
  walk_enter(tree, query, walk);
}

// The next leaf, or -1.
KERNEL_FN int walk_next(const TreeView *tree, Bounds query, Walk *walk) {
  while (walk->level < tree->levels) {
    const unsigned pending = walk->pending[walk->level];
    if (!pending) {
      walk->level++, walk->first = walk->first / (BRANCH * BRANCH) * BRANCH;
      continue;
    }
    walk->pending[walk->level] = pending & (pending - 1);
    const int box = walk->first + lowest_bit(pending);
    if (walk->level == 0) return box;
    walk->level--, walk->first = box * BRANCH;
    walk_enter(tree, query, walk);
  }
  return -1;
}
