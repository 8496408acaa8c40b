#include "neighbor/order.h"

#include "kernels/node_loop.h"

// These two move bits, since IDs are not numbers, and whole batches, for which fields and points have room.
KERNEL_FN void store_batch(View to, int component, Nodes n, real x) {
  store_lanes(WRITE_SPAN(double, to, field_index(to, component, n.first), LANES), x);
}

KERNEL_FN real fetch_batch(View from, int component, const int *index) {
  word bits;
  UNROLL FOR_EACH_LANE (l) LANE(bits, l) = point_bits(from, component, index[l]);
  return from_bits(bits);
}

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

// Turns cells into their places along the Hilbert curve, in Gray code and with the bits dealt out among the axes
// (Skilling, AIP Conf. Proc. 707, 381, 2004). A word holds `dimension` cells side by side.
KERNEL_FN void follow_curve(word cells[][3], int dimension) {
  uint64_t ones = 0;
  UNROLL for (int k = 0; k < dimension; k++) ones = ones << CURVE_BITS(dimension) | 1;
  for (int level = CURVE_BITS(dimension) - 1; level > 0; level--) {
    const uint64_t bit = ones << level, below = bit - ones;
    UNROLL for (int w = 0; w < KEY_BATCHES / dimension; w++) {
      word *cell = cells[w];
      UNROLL for (int axis = 0; axis < dimension; axis++) {
        const word inverted = (cell[axis] & bit) - ((cell[axis] & bit) >> level);
        const word exchanged = (cell[0] ^ cell[axis]) & below & ~inverted;
        cell[axis] ^= exchanged;
        cell[0] ^= exchanged ^ inverted;
      }
    }
  }
}

KERNEL_FN word key_of(const word *cell, int shift, int dimension) {
  const uint64_t all = ((uint64_t)1 << CURVE_BITS(dimension)) - 1;
  word key = {0};
  UNROLL for (int axis = 0; axis < dimension; axis++) key =
      key << 1 | spread_bits(cell[axis] >> shift & all, dimension);
  UNROLL for (int step = 1; step < 64; step *= 2) key ^= key >> step;  // from Gray code
  return key;
}

KERNEL_FN word cell_along(const KeyArgs *args, int axis, Nodes n) {
  const double cells = (double)((uint64_t)1 << CURVE_BITS(args->dimension));
  real x = load_component(args->points, axis, n);
  for (int l = 0; !args->first_sort && l < n.count; l++)
    LANE(x, l) = point_get(args->points, axis, READ(int, args->old_point, n.first + l));
  x = (x - args->origin[axis]) * args->cells_per_length;
  if (args->kind == KEY_FINE) x = (x - real_floor(x)) * cells;
  // Adding 2^52 leaves a whole number in the low bits, and AVX2 has no conversion.
  return bits_of(real_floor(clamp(x, 0, cells - 1)) + 0x1p52) ^ bits_of(broadcast(0x1p52));
}

KERNEL_FN void store_keys(const KeyArgs *args, Nodes n, word keys) {
  store_batch(args->keys, 0, n, from_bits(keys));
  for (int i = n.first; args->has_sleepers && args->kind == KEY_COARSE && i < n.first + n.count; i++) {
    const int point = args->first_sort ? i : READ(int, args->old_point, i);
    const uint64_t asleep = point_bits(args->points, POINT_RADIUS_SQUARED, point) >> 63;
    point_set_bits(args->keys, 0, i, LANE(keys, i - n.first) | asleep << args->dimension * CURVE_BITS(args->dimension));
  }
  for (int i = n.first; args->padded && i < n.first + n.count; i++) {
    const uint64_t beyond = (uint64_t)1 << args->dimension * CURVE_BITS(args->dimension);
    if (isnan(point_get(args->points, 0, i))) point_set_bits(args->keys, 0, i, beyond + i);
  }
  if (args->first_sort)
    store_ints(WRITE_SPAN(int, args->old_point, n.first, LANES), CONVERT(lane_numbers(), ints) + n.first);
}

KERNEL_FN void make_curve_keys(const KeyArgs *args, int first, int dimension) {
  word cells[KEY_BATCHES / 2][3] = {0};
  UNROLL for (int b = 0; b < KEY_BATCHES; b++) {
    const int at = first + b * args->apart, shift = b % dimension * CURVE_BITS(dimension);
    if (at >= args->count) break;
    UNROLL for (int axis = 0; axis < dimension; axis++) cells[b / dimension][axis] |=
        cell_along(args, axis, nodes_from(at, args->count)) << shift;
  }
  follow_curve(cells, dimension);
  for (int b = 0; b < KEY_BATCHES; b++) {
    const int at = first + b * args->apart, shift = b % dimension * CURVE_BITS(dimension);
    if (at >= args->count) break;
    store_keys(args, nodes_from(at, args->count), key_of(cells[b / dimension], shift, dimension));
  }
}

KERNEL_FN void make_keys(const KeyArgs *args, Nodes n) {
  if (args->dimension == 2) {
    make_curve_keys(args, n.first, 2);
  } else {
    make_curve_keys(args, n.first, 3);
  }
}
NODE_KERNEL(order_make_curve_keys, KeyArgs, make_keys)

KERNEL_FN void make_plain_keys(const KeyArgs *args, Nodes n) {
  store_keys(args, n,
             args->kind == KEY_ID ? bits_of(load_wide(args->points, POINT_NODE, n.first)) : cell_along(args, 0, n));
}
NODE_KERNEL(order_make_plain_keys, KeyArgs, make_plain_keys)

KERNEL_FN void count_nodes(const ArrangeArgs *args, Nodes n, real *found) {
  int nodes = 0, equal_keys = 0;
  UNROLL FOR_EACH_LANE (l) {
    const int i = n.first + l;
    nodes += i < args->from.count && READ(int, args->old_point, i) < args->from.nodes;
    equal_keys += i + 1 < args->from.count && point_bits(args->keys, 0, i) == point_bits(args->keys, 0, i + 1);
  }
  WRITE(int, args->counts, n.first / LANES) = nodes;
  found[FOUND_TIES] = keep(first_lanes(1), broadcast(equal_keys));
  found[FOUND_SLEEPERS] = zero();
  if (!args->from.has_sleepers) return;
  const mask asleep = less(load_component(args->from.view, POINT_RADIUS_SQUARED, n), zero());
  found[FOUND_SLEEPERS] = keep(asleep & first_lanes(args->from.count - n.first), broadcast(1));
}
REDUCTION_KERNEL(order_count_nodes, ArrangeArgs, count_nodes, FOUND_COUNT, 0)

KERNEL_FN void arrange_points(const ArrangeArgs *args, Nodes n) {
  const Points *from = &args->from;
  int next = (int)READ(int64_t, args->nodes_before, n.first / LANES), old[LANES];
  real node = broadcast(from->count);
  UNROLL FOR_EACH_LANE (l) {
    old[l] = 0;
    if (n.first + l >= from->count) continue;
    old[l] = READ(int, args->old_point, n.first + l);
    LANE(node, l) = old[l] < from->nodes ? next : old[l];
    if (old[l] >= from->nodes) continue;
    WRITE(int, args->old_index, next) = old[l];
    WRITE(int, args->new_index, old[l]) = next;
    WRITE(int, args->point_of_node, next++) = n.first + l;
  }
  const mask live = first_lanes(from->count - n.first);  // the padding is ghosts out of everyone's reach
  UNROLL for (int c = 0; c < POINT_END; c++) {
    if (c == POINT_NODE || c >= point_components(from->ellipsoids)) continue;
    const real value = choose(live, fetch_batch(from->view, c, old), broadcast(c < 3 ? INFINITY : 0));
    store_batch(args->to, c, n, c == POINT_RADIUS_SQUARED ? real_abs(value) : value);
  }
  store_batch(args->to, POINT_NODE, n, node);
}
NODE_KERNEL(order_arrange_points, ArrangeArgs, arrange_points)

KERNEL_FN void permute_nodes(const PermuteArgs *args, Nodes n) {
  if (args->next.owner) store_batch(args->aside, !args->slot, n, load_wide(args->next, args->next_component, n.first));
  if (!args->field.owner) return;
  const int *index = READ_SPAN(int, args->old_index, n.first, n.count);
  int old[LANES];
  UNROLL FOR_EACH_LANE (l) old[l] = index[l < n.count ? l : 0];
  store_batch(args->field, args->component, n, fetch_batch(args->aside, args->slot, old));
}
NODE_KERNEL(order_permute_component, PermuteArgs, permute_nodes)

KERNEL_FN void copy_from_listed(const CopyArgs *args, Nodes n) {
  const int *list = READ_SPAN(int, args->list, args->first_listed + n.first, n.count);
  int listed[LANES];
  UNROLL FOR_EACH_LANE (l) listed[l] = list[l < n.count ? l : 0];
  for (int c = 0; c < args->components; c++) store_batch(args->consecutive, c, n, fetch_batch(args->listed, c, listed));
}
NODE_KERNEL(order_copy_from_listed, CopyArgs, copy_from_listed)

KERNEL_FN void copy_to_listed(const CopyArgs *args, int i) {
  const int listed = READ(int, args->list, args->first_listed + i);
  for (int c = 0; c < args->components; c++)
    point_set_bits(args->listed, c, listed, point_bits(args->consecutive, c, i));
}
ITEM_KERNEL(order_copy_to_listed, CopyArgs, copy_to_listed)

KERNEL_FN void rename_node(const RenameArgs *args, int k) {
  const int node = READ(int, args->nodes, k);
  WRITE(int, args->nodes, k) = READ(int, args->new_index, node);
}
ITEM_KERNEL(rename_nodes, RenameArgs, rename_node)

KERNEL_FN void move_node(const MoveArgs *args, int i) {
  const int old = READ(int, args->old_index, i), from = args->back ? i : old, to = args->back ? old : i;
  for (int f = 0; f < args->count; f++) {
    for (int c = 0; c < args->components[f]; c++)
      point_set_bits(args->to[f], c, to, point_bits(args->from[f], c, from));
  }
}
ITEM_KERNEL(order_move_fields, MoveArgs, move_node)
