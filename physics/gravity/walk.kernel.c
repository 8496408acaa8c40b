// The walk. Each lane is a node that makes its own tests, and adds the same terms in the same order whatever the other
// lanes do. The batch goes into a cell if any lane opens it, and the lanes that took it wait for its end.
#include "kernels/node_loop.h"
#include "physics/gravity/softening.h"
#include "physics/gravity/tree.h"

// A centre is the sum of two numbers, and a leaf's members are placed from it. So close nodes are told apart in single
// precision however far others have flown.
typedef struct __attribute__((aligned(16))) {
  scalar high[3], low[3], mass, quadrupole[6];
  scalar size, clear_squared, error_scale;
  scalar first_mark, end_mark;
  int child, next;  // -1 for none
  int first, end;   // of its members
} Cell;

typedef struct __attribute__((aligned(16))) {
  scalar offset[3], mass, e, inverse_e, inverse_e_cubed, share;
} Member;

// A number that rises with the leaf, as a float's value would not beyond 2^24.
KERNEL_FN scalar mark_of(int leaf) {
  const union {
    uint32_t bits;
    float number;
  } mark = {(1u << 23) + (uint32_t)leaf};
  return mark.number;
}

KERNEL_FN void pack_members(const WalkArgs *args, const Moments *leaf, int first, int end) {
  const WalkUnits *units = &args->units;
  for (int place = first; place < end; place++) {
    Member member;
    UNROLL for (int axis = 0; axis < 3; axis++) {
      member.offset[axis] = (scalar)((source_get(&args->tree, axis, place) - leaf->center[axis]) * units->per_length);
    }
    member.mass = (scalar)(source_get(&args->tree, SOURCE_MASS, place) * units->per_mass);
    member.inverse_e = (scalar)(source_get(&args->tree, SOURCE_INVERSE_E, place) * (1 / units->per_length));
    member.e = 1 / member.inverse_e;
    member.inverse_e_cubed = member.inverse_e * member.inverse_e * member.inverse_e;
    member.share = (scalar)source_get(&args->tree, SOURCE_SHARE, place);
    WRITE(Member, args->members, place) = member;
  }
}

KERNEL_FN void pack_cell(const WalkArgs *args, int index) {
  const TreeArgs *tree = &args->tree;
  const WalkUnits *units = &args->units;
  const Span span = READ(Span, tree->spans, index);
  const Moments sum = index % 2 ? moments_of_span(tree, span) : READ(Moments, tree->moments, span.first);
  Cell cell;
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const double x = (sum.center[axis] - units->origin[axis]) * units->per_length;
    cell.high[axis] = (scalar)x;
    cell.low[axis] = (scalar)(x - cell.high[axis]);
  }
  const double per_second = units->per_mass * units->per_length * units->per_length;
  const double trace = (sum.second[0] + sum.second[3] + sum.second[5]) * per_second;
  UNROLL for (int c = 0; c < 6; c++) {
    cell.quadrupole[c] = (scalar)(3 * sum.second[c] * per_second - (c == 0 || c == 3 || c == 5 ? trace : 0));
  }
  const double size = sum.size * units->per_length;
  const double clear = fmax(size + sum.reach * units->per_length, size / args->widest_angle);
  cell.mass = (scalar)(sum.mass * units->per_mass);
  cell.size = (scalar)size;
  cell.clear_squared = (scalar)(args->widest_angle > 0 ? clear * clear : INFINITY);
  cell.error_scale = (scalar)pow(4 * trace * size, 0.4);  // over r^5, it bounds the octupole
  cell.first_mark = mark_of(span.first), cell.end_mark = mark_of(span.end);
  cell.child = index % 2 ? READ(int, tree->children, index) : -1;
  cell.next = span.end < tree->leaves ? READ(int, tree->children, 2 * span.end) : -1;
  cell.first = leaf_start(tree, span.first), cell.end = leaf_start(tree, span.end);
  WRITE(Cell, args->cells, index) = cell;
  if (cell.child < 0) pack_members(args, &sum, cell.first, cell.end);
}

typedef struct {
  Vec g;
  real depth, z, weight;
} Sums;

// In the walk's units, far below any e.
#define LEAST_R_SQUARED 0x1p-60f

// Equation 19, with x from the centre to the node.
KERNEL_FN void take_cell(const Cell *cell, mask takes, Vec x, real r_squared, Sums *sums) {
  const scalar *q = cell->quadrupole;
  const real inverse_r = keep(takes, real_rsqrt(r_squared)), inverse_squared = square(inverse_r);
  const real inverse_fifth = square(inverse_squared) * inverse_r;
  const Vec qx = vec(q[0] * x.x + q[1] * x.y + q[2] * x.z, q[1] * x.x + q[3] * x.y + q[4] * x.z,
                     q[2] * x.x + q[4] * x.y + q[5] * x.z);
  const real monopole = cell->mass * inverse_r, quadrupole = vec_dot(qx, x) * inverse_fifth;
  sums->g =
      vec_add_scaled(vec_add_scaled(sums->g, inverse_fifth, qx), -(monopole + 2.5f * quadrupole) * inverse_squared, x);
  sums->depth += monopole + 0.5f * quadrupole;
}

KERNEL_FN void sum_members(const WalkArgs *args, const Cell *leaf, mask opens, Vec from_center, Ball own, Sums *sums) {
  for (int place = leaf->first; place < leaf->end; place++) {
    const Member *member = &READ(Member, args->members, place);
    const Vec x =
        vec(from_center.x - member->offset[0], from_center.y - member->offset[1], from_center.z - member->offset[2]);
    const real r_squared = LEAST_R_SQUARED + x.x * x.x + x.y * x.y + x.z * x.z;
    const real inverse_r = real_rsqrt(r_squared), r = r_squared * inverse_r;
    const mask near = opens & less(0.5f * r, real_max(own.e, broadcast(member->e)));
    const real mass = keep(opens, broadcast(member->mass));
    real depth = inverse_r, pull = inverse_r * square(inverse_r);
    if (any_lane(near)) {
      const Ball other = {broadcast(member->e), broadcast(member->inverse_e), broadcast(member->inverse_e_cubed),
                          broadcast(member->share)};
      const Softened mine = softened(own, r, inverse_r), theirs = softened(other, r, inverse_r);
      depth = choose(near, 0.5f * (mine.depth + theirs.depth), depth);
      pull = choose(near, 0.5f * (mine.pull + theirs.pull), pull);
      sums->z += keep(near, mass) * mine.z;
      sums->weight += keep(near, mass) * mine.weight;
    }
    sums->g = vec_add_scaled(sums->g, -(mass * pull), x);
    sums->depth += mass * depth;
  }
}

KERNEL_FN real load_scaled(View field, int component, Nodes n, double factor) {
  return CONVERT(load_wide(field, component, n.first) * factor, real);
}

// The third test is r^2 > error_scale * strictness.
KERNEL_FN real strictness_of(const WalkArgs *args, Nodes n) {
  const double factor = args->tolerance / args->units.acceleration;
  if (factor == 0) return zero();
  const real allowed = vec_norm(vec(load_scaled(args->gravity, 0, n, factor), load_scaled(args->gravity, 1, n, factor),
                                    load_scaled(args->gravity, 2, n, factor)));
  return real_pow(real_max(allowed, broadcast(0x1p-100)), -0.4);
}

KERNEL_FN void walk(const WalkArgs *args, const int64_t *batch) {
  const Nodes n = nodes_from((int)batch[0] * LANES, args->nodes);
  const WalkUnits *units = &args->units;
  const mask live = first_lanes(n.count);
  real high[3], low[3];
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const wide x = (load_wide(args->position, axis, n.first) - units->origin[axis]) * units->per_length;
    high[axis] = CONVERT(x, real);
    low[axis] = CONVERT(x - CONVERT(high[axis], wide), real);
  }
  const real inverse_e = load_scaled(args->inverse_h, 0, n, 2 / args->extent / units->per_length);
  const Ball own = {1 / inverse_e, inverse_e, inverse_e * inverse_e * inverse_e, load_scaled(args->share, 0, n, 1)};
  const real strictness = strictness_of(args, n);

  Sums sums = {vec_of(zero()), zero(), zero(), zero()};
  real resumes = choose(live, zero(), broadcast(INFINITY));
  for (int index = READ(int, args->tree.children, 0); index >= 0;) {
    const Cell *cell = &READ(Cell, args->cells, index);
    const Vec x =
        vec((high[0] - cell->high[0]) + (low[0] - cell->low[0]), (high[1] - cell->high[1]) + (low[1] - cell->low[1]),
            (high[2] - cell->high[2]) + (low[2] - cell->low[2]));
    const real r_squared = vec_dot(x, x);
    const real least = real_max(real_max(square(cell->size + 2 * own.e), broadcast(cell->clear_squared)),
                                cell->error_scale * strictness);
    const mask here = less_equal(resumes, broadcast(cell->first_mark));
    const mask takes = here & less(least, r_squared), opens = here & less_equal(r_squared, least);
    if (LANES > 1 || any_lane(takes)) take_cell(cell, takes, x, r_squared, &sums);
    resumes = choose(takes, broadcast(cell->end_mark), resumes);
    if (any_lane(opens) && cell->child >= 0) {
      index = cell->child;
      continue;
    }
    if (any_lane(opens)) sum_members(args, cell, opens, x, own, &sums);
    index = cell->next;
  }
  store_components(args->found, FOUND_PULL, n, sums.g);
  store_component(args->found, FOUND_DEPTH, n, sums.depth);
  store_component(args->found, FOUND_SHARE, n,
                  softening_share(sums.z, sums.weight, load_scaled(args->mass, 0, n, units->per_mass)));
}

#ifdef SPH_SINGLE
ITEM_KERNEL(pack_cells_single, WalkArgs, pack_cell)
MESH_KERNEL(walk_tree_single, WalkArgs, walk)
#else
ITEM_KERNEL(pack_cells_double, WalkArgs, pack_cell)
MESH_KERNEL(walk_tree_double, WalkArgs, walk)
#endif
