#include "neighbor/tree.h"

#include "kernels/node_loop.h"

// The greatest of `sign` times one component, over `count` consecutive children.
KERNEL_FN double greatest(View children, int component, int first, int count, double sign) {
  real most = broadcast(-INFINITY);
  for (int k = 0; k < count; k += LANES) {
    const real values = sign * load_component(children, component, batch_at(first + k));
    most = choose(first_lanes(count - k), real_max(values, most), most);
  }
  return greatest_lane(most);
}

KERNEL_FN void make_box(const BoxArgs *args, int box) {
  const bool leaf = args->of_points;
  const View children = args->children;
  const int first = args->first_child + box * args->run, left = args->child_count - box * args->run;
  const int count = left < args->run ? left : args->run, at = args->first_box + box;
  UNROLL for (int axis = 0; axis < 3; axis++) {
    point_set(args->boxes, BOX_LO + axis, at, -greatest(children, axis, first, count, -1));
    point_set(args->boxes, BOX_HI + axis, at, greatest(children, leaf ? axis : BOX_HI + axis, first, count, 1));
  }
  const int radius = leaf ? (int)POINT_RADIUS_SQUARED : (int)BOX_RADIUS_SQUARED,
            reach = leaf ? (int)POINT_REACH : (int)BOX_REACH;
  point_set(args->boxes, BOX_RADIUS_SQUARED, at, greatest(children, radius, first, count, 1));
  for (int axis = 0; args->ellipsoids && axis < 3; axis++) {
    point_set(args->boxes, BOX_REACH + axis, at, greatest(children, reach + axis, first, count, 1));
  }
}
ITEM_KERNEL(tree_make_boxes, BoxArgs, make_box)
