#include "neighbor/ghosts.h"

#include "kernels/node_loop.h"

// Beyond an open face there are no images, and so none of that face's mirror image either.
KERNEL_FN bool cell_exists(const Domain *domain, int axis, int cell) {
  const bool lo = domain->lo_face[axis] != FACE_OPEN, hi = domain->hi_face[axis] != FACE_OPEN;
  return (lo && hi) || (lo && cell == -1) || (hi && cell == 1);
}

// How many cells in a row, going `step` at a time from the box, have a node's image inside the window.
KERNEL_FN real cells_in_window(const GhostArgs *args, int axis, int step, Nodes n) {
  const Domain *domain = &args->domain;
  const real x = load_component(args->set.position, axis, n);
  real count = zero();
  mask inside = first_lanes(n.count);
  for (int cell = step; cell_exists(domain, axis, cell); cell += step) {
    const real y = image(domain, axis, cell, 0) + (is_mirrored(domain, axis, cell) ? -x : x);
    inside &=
        step < 0 ? less_equal(broadcast(args->window.lo[axis]), y) : less_equal(y, broadcast(args->window.hi[axis]));
    if (!any_lane(inside)) break;
    count += keep(inside, broadcast(1));
  }
  return count;
}

// The block of cells in which a node has images, and how many ghosts that makes.
typedef struct {
  real below[3], above[3], ghosts;
} Cells;

KERNEL_FN Cells cells_of(const GhostArgs *args, Nodes n) {
  Cells cells;
  real images = broadcast(1);
  UNROLL for (int axis = 0; axis < 3; axis++) {
    cells.below[axis] = cells_in_window(args, axis, -1, n);
    cells.above[axis] = cells_in_window(args, axis, 1, n);
    images *= cells.below[axis] + 1 + cells.above[axis];
  }
  cells.ghosts = images - 1;
  return cells;
}

KERNEL_FN void measure_in(const Domain *domain, const NodeSetView *set, Nodes n, real *values) {
  const Vec half_width = support_of(set, n).reach;
  const real reach[3] = {half_width.x, half_width.y, half_width.z};
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const real x = load_component(set->position, axis, n);
    real gap = broadcast(INFINITY);
    if (domain->lo_face[axis] != FACE_OPEN) gap = x - domain->lo[axis];
    if (domain->hi_face[axis] != FACE_OPEN) gap = real_min(gap, domain->hi[axis] - x);
    values[MEASURE_MINUS_LO + axis] = -x;
    values[MEASURE_HI + axis] = x;
    values[MEASURE_REACH + axis] = keep(less_equal(gap, reach[axis]), reach[axis]);
  }
}

KERNEL_FN void measure(const GhostArgs *args, Nodes n, real *values) {
  measure_in(&args->domain, &args->set, n, values);
}
REDUCTION_KERNEL(ghosts_measure_nodes, GhostArgs, measure, 0, MEASURE_COUNT)

KERNEL_FN void count_images(const GhostArgs *args, Nodes n) {
  real ghosts = cells_of(args, n).ghosts;
  double count = 0;
  UNROLL FOR_EACH_LANE (l) count += LANE(ghosts, l);
  WRITE(int, args->counts, n.first / LANES) = (int)count;
}
NODE_KERNEL(ghosts_count, GhostArgs, count_images)

KERNEL_FN void describe(const GhostArgs *args, Nodes n) {
  const Support support = support_of(&args->set, n);
  const Nodes to = {args->first + n.first, n.count};
  store_vec(args->points, to, load_vec(args->set.position, n));
  const real sign = args->set.has_sleepers ? 1 - 2 * load(args->set.asleep, n) : broadcast(1);
  store_component(args->points, POINT_RADIUS_SQUARED, to, sign * support.radius_squared);
  UNROLL FOR_EACH_LANE (l) {
    if (l < n.count) point_set_bits(args->points, POINT_NODE, to.first + l, READ(uint64_t, args->set.id, n.first + l));
  }
  if (!args->set.ellipsoids) return;
  store_components(args->points, POINT_REACH, to, support.reach);
  store_sym_components(args->points, POINT_METRIC, to, support.metric);
}

KERNEL_FN void place_image(const GhostArgs *args, Ghost ghost, int point) {
  const View points = args->points;
  double sign[3];
  UNROLL for (int axis = 0; axis < 3; axis++) {
    point_set(points, axis, point, image(&args->domain, axis, ghost.cell[axis], point_get(points, axis, ghost.source)));
    sign[axis] = is_mirrored(&args->domain, axis, ghost.cell[axis]) ? -1 : 1;
  }
  point_set(points, POINT_RADIUS_SQUARED, point, point_get(points, POINT_RADIUS_SQUARED, ghost.source));
  point_set_bits(points, POINT_NODE, point, point_bits(points, POINT_NODE, ghost.source));
  if (!args->set.ellipsoids) return;
  const double factor[] = {1, 1, 1, 1, sign[0] * sign[1], sign[0] * sign[2], 1, sign[1] * sign[2], 1};
  UNROLL for (int c = POINT_REACH; c < POINT_END; c++)
      point_set(points, c, point, factor[c - POINT_REACH] * point_get(points, c, ghost.source));
}

// The nodes share out the room that a guess has left over.
KERNEL_FN void pad_ghosts(const GhostArgs *args, Nodes n) {
  const int nodes = args->set.nodes;
  const Ghost nowhere = {args->first, {0, 0, 0}};
  for (int64_t from = READ(int64_t, args->offsets, (nodes + LANES - 1) / LANES) + n.first; from < args->room;
       from += nodes) {
    for (int g = (int)from; g < from + n.count && g < args->room; g++) {
      WRITE(Ghost, args->ghosts, g) = nowhere;
      for (int c = 0; c < point_components(args->set.ellipsoids); c++)
        point_set(args->points, c, args->first + nodes + g, NAN);
    }
  }
}

// Writes the nodes' points, and the point and the entry of each of their ghosts, as far as there is room.
KERNEL_FN void make_points(const GhostArgs *args, Nodes n) {
  describe(args, n);
  pad_ghosts(args, n);
  const int64_t start = READ(int64_t, args->offsets, n.first / LANES);
  if (start >= args->room || start == READ(int64_t, args->offsets, n.first / LANES + 1)) return;
  int next = (int)start;
  Cells cells = cells_of(args, n);
  for (int l = 0; l < n.count; l++) {
    for (int z = -(int)LANE(cells.below[2], l); z <= (int)LANE(cells.above[2], l); z++) {
      for (int y = -(int)LANE(cells.below[1], l); y <= (int)LANE(cells.above[1], l); y++) {
        for (int x = -(int)LANE(cells.below[0], l); x <= (int)LANE(cells.above[0], l); x++) {
          if (!(x | y | z)) continue;
          if (next == args->room) return;
          const Ghost ghost = {args->first + n.first + l, {x, y, z}};
          place_image(args, ghost, args->first + args->set.nodes + next);
          WRITE(Ghost, args->ghosts, next++) = ghost;
        }
      }
    }
  }
}
NODE_KERNEL(ghosts_make_points, GhostArgs, make_points)

KERNEL_FN void rename_source(const GhostArgs *args, int g) {
  const int source = READ(Ghost, args->ghosts, g).source;
  WRITE(Ghost, args->ghosts, g).source = READ(int, args->new_index, source);
}
ITEM_KERNEL(ghosts_rename_sources, GhostArgs, rename_source)

KERNEL_FN void mirror_fields(const FaceArgs *args, int axis, int i) {
  for (int index = 0; index < FIELD_LIST_CAPACITY; index++) {
    const View field = args->fields.of[index];
    for (int c = 0; args->odd_components[index][axis] >> c; c++) {
      if (args->odd_components[index][axis] >> c & 1) point_set(field, c, i, -point_get(field, c, i));
    }
  }
}

KERNEL_FN void return_node(const FaceArgs *args, int i) {
  const Domain *domain = &args->domain;
  const View position = args->fields.of[args->position];
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const double x = point_get(position, axis, i), lo = domain->lo[axis], hi = domain->hi[axis];
    const bool below = x < lo && domain->lo_face[axis] != FACE_OPEN,
               above = x > hi && domain->hi_face[axis] != FACE_OPEN;
    if (!below && !above) continue;
    int cell = below ? -1 : 1;
    if (cell_exists(domain, axis, 2))
      cell = (int)fmax(-MAX_CROSSINGS, fmin(floor((x - lo) / (hi - lo)), MAX_CROSSINGS));
    const bool mirrored = is_mirrored(domain, axis, cell);
    point_set(position, axis, i, image(domain, axis, mirrored ? cell : -cell, x));
    const bool held = args->held >= 0 && point_get(args->fields.of[args->held], 0, i) != 0;
    if (mirrored && !held) mirror_fields(args, axis, i);
  }
}

KERNEL_FN void return_and_measure(const FaceArgs *args, Nodes n, real *values) {
  for (int l = 0; l < n.count; l++) return_node(args, n.first + l);
  measure_in(&args->domain, &args->set, n, values);
}
REDUCTION_KERNEL(ghosts_return_nodes, FaceArgs, return_and_measure, 0, MEASURE_COUNT)
