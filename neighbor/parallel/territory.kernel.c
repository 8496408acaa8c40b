#include "neighbor/parallel/territory.h"

#include "kernels/node_loop.h"

// Far more than the rounding of a shift by a period, so that no pair hides in that.
#define RADIUS_MARGIN (1 + 1e-4)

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

KERNEL_FN void place_members(const TerritoryArgs *args, Nodes n) {
  const Domain *domain = &args->domain;
  const NodeSetView *set = &args->set;
  const int *members = READ_SPAN(int, args->members, n.first, n.count);
  int node[LANES];
  UNROLL FOR_EACH_LANE (l) node[l] = members[l < n.count ? l : 0];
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

KERNEL_FN Bounds shifted(Bounds bounds, Vec shift) {
  bounds.lo = vec_add(bounds.lo, shift);
  bounds.hi = vec_add(bounds.hi, shift);
  return bounds;
}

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
  const int first = item / own->box_count[0] * SUMMARY_BOXES * (own->ellipsoids ? BOX_END : BOX_REACH);
  const TreeView summary = {.points = own->points,
                            .boxes = args->summaries,
                            .ellipsoids = own->ellipsoids,
                            .point_count = 0,
                            .levels = 2,
                            .first_box = {first, first + SUMMARY_LEAVES},
                            .box_count = {SUMMARY_LEAVES, BRANCH}};
  const int root = first + SUMMARY_ROOT;
  const double radius =
      sqrt(fmax(point_get(own->boxes, BOX_RADIUS_SQUARED, leaf), point_get(args->summaries, BOX_RADIUS_SQUARED, root)));
  double period[3], least[3], cells[3], images = 1;
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const double below =
        point_get(args->summaries, BOX_LO + axis, root) - radius - point_get(own->boxes, BOX_HI + axis, leaf);
    const double above =
        point_get(args->summaries, BOX_HI + axis, root) + radius - point_get(own->boxes, BOX_LO + axis, leaf);
    const bool periodic = args->domain.lo_face[axis] == FACE_PERIODIC;
    period[axis] = args->domain.hi[axis] - args->domain.lo[axis];
    least[axis] = periodic ? ceil(below / period[axis]) : 0;
    cells[axis] = periodic ? fmax(0.0, floor(above / period[axis]) - least[axis] + 1) : below <= 0 && above >= 0;
    images *= cells[axis];
  }
  const int points = own->point_count - leaf * BRANCH;
  const unsigned all = points < BRANCH ? (1u << points) - 1 : (1u << BRANCH) - 1;
  unsigned left = images <= MOST_IMAGES_TRIED ? all : 0;
  for (int image = 0; left && image < images; image++) {
    double shift[3];
    int rest = image;
    UNROLL for (int axis = 0; axis < 3; axis++) {
      shift[axis] = (least[axis] + rest % (int)cells[axis]) * period[axis];
      rest /= (int)cells[axis];
    }
    left = choose_in_image(own, &summary, leaf, vec_broadcast(shift), left);
  }
  int count = 0;
  for (unsigned bits = all & ~left; bits; bits &= bits - 1) count++;
  WRITE(unsigned, args->chosen, item) = all & ~left;
  WRITE(int, args->counts, item) = count;
}
ITEM_KERNEL(territory_choose_nodes, TerritoryArgs, choose_nodes)

KERNEL_FN void list_nodes(const TerritoryArgs *args, int item) {
  int64_t next = READ(int64_t, args->offsets, item);
  for (unsigned bits = READ(unsigned, args->chosen, item); bits; bits &= bits - 1)
    WRITE(int, args->sources, next++) =
        READ(int, args->members, item % args->own.box_count[0] * BRANCH + lowest_bit(bits));
}
ITEM_KERNEL(territory_list_nodes, TerritoryArgs, list_nodes)

KERNEL_FN void rename_node(const RenameArgs *args, int k) {
  const int node = READ(int, args->nodes, k);
  WRITE(int, args->nodes, k) = READ(int, args->new_index, node);
}
ITEM_KERNEL(rename_nodes, RenameArgs, rename_node)
