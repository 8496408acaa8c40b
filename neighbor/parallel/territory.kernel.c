#include "neighbor/parallel/territory.h"
#include "kernels/node_loop.h"

// A leaf that is within reach in more images than this is sent whole.
enum { MOST_IMAGES_TRIED = 64 };

KERNEL_FN real member_values(View field, int component, const int *node) {
  real x;
  UNROLL FOR_EACH_LANE (l) LANE(x, l) = point_get(field, component, node[l]);
  return x;
}

KERNEL_FN Vec member_vec(View field, int first, const int *node) {
  return vec(member_values(field, first, node), member_values(field, first + 1, node),
             member_values(field, first + 2, node));
}

KERNEL_FN int member_at(const TerritoryArgs *args, int k) {
  return args->members.owner ? READ(int, args->members, k) : k;
}

KERNEL_FN void place_members(const TerritoryArgs *args, Nodes n) {
  const Domain *domain = &args->domain;
  const NodeSetView *set = &args->set;
  int node[LANES];
  UNROLL FOR_EACH_LANE (l) node[l] = member_at(args, n.first + (l < n.count ? l : 0));
  UNROLL for (int axis = 0; axis < 3; axis++) {
    real x = member_values(set->position, axis, node);
    if (domain->lo_face[axis] == FACE_PERIODIC && args->own.levels) {  // the image nearest to where its leaf was
      const double period = domain->hi[axis] - domain->lo[axis];
      x -= period * real_floor((x - point_get(args->own.boxes, BOX_LO + axis, n.first / BRANCH)) * (1 / period) + 0.5);
    }
    store_component(args->points, axis, n, x);
  }
  const Support support =
      set->ellipsoids
          ? ellipsoid_support(set, sym_of_halves(member_vec(set->scale, 0, node), member_vec(set->scale, 3, node)))
          : round_support(set, member_values(set->scale, 0, node));
  store_component(args->points, POINT_RADIUS_SQUARED, n, RADIUS_MARGIN * RADIUS_MARGIN * support.radius_squared);
  if (set->ellipsoids)
    store_components(args->points, POINT_REACH, n, vec_scale(broadcast(RADIUS_MARGIN), support.reach));
}
NODE_KERNEL(territory_place_members, TerritoryArgs, place_members)

// Either side's support may make a pair, so a fine node is sent to a coarse one, however far away that is.
KERNEL_FN unsigned choose_in_image(const TreeView *own, const TreeView *summary, int leaf, Vec shift, unsigned left) {
  const Bounds query = shifted(bounds_of_box(own, leaf), shift);
  Walk walk;
  walk_begin(summary, query, &walk);
  for (int box; left && (box = walk_next(summary, query, &walk)) >= 0;) {
    const Bounds theirs = bounds_of_box(summary, summary->first_box[0] + box);
    for (int k = 0; k < BRANCH; k += LANES) {
      const Bounds points = shifted(bounds_of_points(own, batch_at(leaf * BRANCH + k)), shift);
      left &= ~(mask_bits(may_hold_pair(own, theirs, points)) << k);
    }
  }
  return left;
}

KERNEL_FN void choose_nodes(const TerritoryArgs *args, int item) {
  const TreeView *own = &args->own;
  const int leaf = item % own->box_count[0];
  const TreeView summary = summary_tree(own, args->summaries, item / own->box_count[0]);
  const Shifts shifts = shifts_between(&args->domain, extent_of_box(own->boxes, leaf), extent_of_summary(&summary));
  const unsigned all = awake_in_leaf(own, leaf);
  unsigned left = shifts.count <= MOST_IMAGES_TRIED ? all : 0;
  for (int k = 0; left && k < shifts.count; k++)
    left = choose_in_image(own, &summary, leaf, shift_at(&shifts, k), left);
  WRITE(unsigned, args->chosen, item) = all & ~left;
  WRITE(int, args->counts, item) = count_bits(all & ~left);
}
ITEM_KERNEL(territory_choose_nodes, TerritoryArgs, choose_nodes)

KERNEL_FN void list_nodes(const TerritoryArgs *args, int item) {
  int64_t next = READ(int64_t, args->offsets, item);
  for (unsigned bits = READ(unsigned, args->chosen, item); bits; bits &= bits - 1)
    WRITE(int, args->sources, next++) = member_at(args, item % args->own.box_count[0] * BRANCH + lowest_bit(bits));
}
ITEM_KERNEL(territory_list_nodes, TerritoryArgs, list_nodes)
