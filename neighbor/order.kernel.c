#include "neighbor/order.h"

#include "kernels/node_loop.h"

// Moves bit k to bit k * dimension, by halves.
KERNEL_FN word spread_bits(word x, int dimension) {
  const uint64_t in_a_plane[] = {0x0000ffff0000ffff, 0x00ff00ff00ff00ff, 0x0f0f0f0f0f0f0f0f, 0x3333333333333333,
                                 0x5555555555555555};
  const uint64_t in_space[] = {0x001f00000000ffff, 0x001f0000ff0000ff, 0x100f00f00f00f00f, 0x10c30c30c30c30c3,
                               0x1249249249249249};
  UNROLL for (int k = 0; k < 5; k++) x =
      (x | x << (16 >> k) * (dimension - 1)) & (dimension == 2 ? in_a_plane[k] : in_space[k]);
  return x;
}

// The place of a cell along the Hilbert curve (Skilling, AIP Conf. Proc. 707, 381, 2004), without branches.
KERNEL_FN word hilbert_key(word *cell, int dimension) {
  const int bits = CURVE_BITS(dimension);
  for (int level = bits - 1; level > 0; level--) {
    const uint64_t below = ((uint64_t)1 << level) - 1;
    word inverted[3];
    UNROLL for (int axis = 0; axis < dimension; axis++) inverted[axis] = below & -(cell[axis] >> level & 1);
    UNROLL for (int axis = 0; axis < dimension; axis++) {
      const word exchanged = below ^ inverted[axis], first = cell[0];
      if (axis > 0) cell[0] = (first & ~exchanged) | (cell[axis] & exchanged);
      if (axis > 0) cell[axis] = (cell[axis] & ~exchanged) | (first & exchanged);
      cell[0] ^= inverted[axis];
    }
  }
  word key = spread_bits(cell[0], dimension);
  UNROLL for (int axis = 1; axis < dimension; axis++) key = key << 1 | spread_bits(cell[axis], dimension);
  UNROLL for (int shift = 1; shift < 64; shift *= 2) key ^= key >> shift;  // from Gray code
  return key;
}

KERNEL_FN word curve_key(const KeyArgs *args, Nodes n, const int *point) {
  const double cells = (double)((uint64_t)1 << CURVE_BITS(args->dimension));
  word cell[3];
  UNROLL for (int axis = 0; axis < 3; axis++) {
    real x = load_component(args->points, axis, n);
    for (int l = 0; !args->first_sort && l < n.count; l++) LANE(x, l) = point_get(args->points, axis, point[l]);
    x = (x - args->origin[axis]) * args->cells_per_length;
    if (args->kind == KEY_FINE) x = (x - real_floor(x)) * cells;
    cell[axis] = CONVERT(clamp(x, 0, cells - 1), word);
  }
  if (args->dimension == 1) return cell[0];
  return args->dimension == 2 ? hilbert_key(cell, 2) : hilbert_key(cell, 3);
}

KERNEL_FN void make_key(const KeyArgs *args, Nodes n) {
  int point[LANES];
  UNROLL FOR_EACH_LANE (l) {
    const int at = n.first + (l < n.count ? l : 0);
    point[l] = args->first_sort ? at : READ(int, args->old_point, at);
  }
  word key = curve_key(args, n, point);
  for (int l = 0; l < n.count; l++) {
    WRITE(uint64_t, args->keys, n.first + l) =
        args->kind == KEY_ID ? point_bits(args->points, POINT_NODE, point[l]) : LANE(key, l);
    WRITE(int, args->old_point, n.first + l) = point[l];
  }
}
NODE_KERNEL(order_make_keys, KeyArgs, make_key)

KERNEL_FN void find_ties(const KeyArgs *args, Nodes n, real *ties) {
  const uint64_t *key = READ_SPAN(uint64_t, args->keys, n.first, n.count + 1);
  int count = 0;
  for (int l = 0; l < n.count; l++) count += key[l] == key[l + 1];
  *ties = keep(first_lanes(1), broadcast(count));
}
REDUCTION_KERNEL(order_count_ties, KeyArgs, find_ties, 1, 0)

KERNEL_FN void count_nodes(const ArrangeArgs *args, Nodes n) {
  int nodes = 0;
  UNROLL FOR_EACH_LANE (l) nodes +=
      n.first + l < args->from.count && READ(int, args->old_point, n.first + l) < args->from.nodes;
  WRITE(int, args->counts, n.first / LANES) = nodes;
}
NODE_KERNEL(order_count_nodes, ArrangeArgs, count_nodes)

KERNEL_FN void arrange_points(const ArrangeArgs *args, Nodes n) {
  const Points *from = &args->from;
  const int components = point_components(from->ellipsoids);
  int next = (int)READ(int64_t, args->nodes_before, n.first / LANES);
  for (int at = n.first; at < n.first + n.count; at++) {
    if (at >= from->count) {  // padding: a ghost out of everyone's reach
      for (int c = 0; c < components; c++)
        point_set(args->to, c, at, c < 3 ? INFINITY : c == POINT_NODE ? from->count : 0.0);
      continue;
    }
    const int old = READ(int, args->old_point, at);
    int node = old;
    if (old < from->nodes) {
      node = next++;
      WRITE(int, args->old_index, node) = old;
      WRITE(int, args->new_index, old) = node;
      WRITE(int, args->point_of_node, node) = at;
    }
    UNROLL for (int c = 0; c < POINT_NODE; c++) point_set(args->to, c, at, point_get(from->view, c, old));
    point_set(args->to, POINT_NODE, at, node);
    for (int c = POINT_REACH; c < components; c++) point_set(args->to, c, at, point_get(from->view, c, old));
  }
}
NODE_KERNEL(order_arrange_points, ArrangeArgs, arrange_points)

// A field has room for a whole batch from any node.
KERNEL_FN void copy_nodes(const PermuteArgs *args, Nodes n) {
  for (int c = 0; c < args->components; c++)
    store_doubles(WRITE_SPAN(double, args->to, field_index(args->to, c, n.first), LANES),
                  load_wide(args->from, c, n.first));
}
NODE_KERNEL(order_copy_field, PermuteArgs, copy_nodes)

// Moves bits, since IDs are not numbers.
KERNEL_FN void permute_nodes(const PermuteArgs *args, Nodes n) {
  const int *old = READ_SPAN(int, args->old_index, n.first, n.count);
  for (int c = 0; c < args->components; c++) {
    uint64_t *to = WRITE_SPAN(uint64_t, args->to, field_index(args->to, c, n.first), n.count);
    UNROLL FOR_EACH_LANE (l) {
      if (l < n.count) to[l] = READ(uint64_t, args->from, field_index(args->from, c, old[l]));
    }
  }
}
NODE_KERNEL(order_permute_field, PermuteArgs, permute_nodes)
