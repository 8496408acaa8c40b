#include "physics/ticks/roll.h"

#include "kernels/node_loop.h"
#include "physics/advance.h"

KERNEL_FN double midpoint(const RollArgs *args) { return args->tick.start + args->tick.length / 2; }

// A sleeper whose path crosses a wall waits there.
KERNEL_FN Vec within_walls(const Domain *domain, Vec x) {
  real of[] = {x.x, x.y, x.z};
  UNROLL for (int axis = 0; axis < 3; axis++) {
    if (domain->lo_face[axis] == FACE_REFLECT) of[axis] = real_max(broadcast(domain->lo[axis]), of[axis]);
    if (domain->hi_face[axis] == FACE_REFLECT) of[axis] = real_min(broadcast(domain->hi[axis]), of[axis]);
  }
  return vec(of[0], of[1], of[2]);
}

KERNEL_FN Vec within_periods(const Domain *domain, Vec x) {
  real of[] = {x.x, x.y, x.z};
  UNROLL for (int axis = 0; axis < 3; axis++) {
    if (domain->lo_face[axis] != FACE_PERIODIC) continue;
    const double period = domain->hi[axis] - domain->lo[axis];
    of[axis] -= period * real_floor((of[axis] - domain->lo[axis]) * (1 / period));
  }
  return vec(of[0], of[1], of[2]);
}

// Before its limits. With ASPH, it is the least eigenvalue of H.
KERNEL_FN real least_inverse_h(const HydroView *hydro, Nodes n, real age) {
  if (!(hydro->features & ASPH)) return predicted_inverse_h(hydro, n, age);
  return vec_least(repeat_in_unused(sym_eigen(predicted_h_tensor(hydro, n, age)).value, hydro->dimension));
}

KERNEL_FN real radius_of(const HydroView *hydro, real inverse_h) {
  return RADIUS_MARGIN * hydro->kernel.extent / limit_inverse_h(hydro, inverse_h);
}

KERNEL_FN real due_time(const HydroView *hydro, Nodes n) {
  return load(hydro->field.of[LAST_TIME], n) + 1 / load(hydro->field.of[CLOSING_RATE], n);
}

KERNEL_FN mask is_due(const RollArgs *args, real due) {
  return args->tick.horizon == INFINITY ? first_lanes(LANES) : less(due, broadcast(args->tick.horizon));
}

KERNEL_FN mask closes(const RollArgs *args, Nodes n) {
  return is_due(args, due_time(&args->hydro, n)) &
         less(load(args->hydro.field.of[LAST_TIME], n), broadcast(args->tick.end));
}

KERNEL_FN int candidates_from(int first, int end) { return end - first < BRANCH ? end - first : (int)BRANCH; }
KERNEL_FN unsigned first_bits(int count) { return count > 0 ? (1u << count) - 1 : 0; }

KERNEL_FN void mark(const RollArgs *args, int64_t item, unsigned passed) {
  WRITE(unsigned, args->masks, item) = passed;
  WRITE(int, args->counts, item) = count_bits(passed);
}

KERNEL_FN Vec corner_of_blocks(const RollArgs *args, int first, Nodes n, real age) {
  return along_path(load_components(args->bounds, first, n), load_components(args->bounds, first + 3, n),
                    load_components(args->bounds, first + 6, n), age);
}

KERNEL_FN void reach_of_blocks(const RollArgs *args, Nodes n, Vec *lo, Vec *hi, real *radius) {
  const View bounds = args->bounds;
  const real age = midpoint(args) - load_component(bounds, BOUND_TIME, n);
  *lo = within_walls(&args->awake.domain, vec_scale(broadcast(-1), corner_of_blocks(args, BOUND_MINUS_MOTION, n, age)));
  *hi = within_walls(&args->awake.domain, corner_of_blocks(args, BOUND_MOTION, n, age));
  const real least = -load_component(bounds, BOUND_MINUS_SCALE, n) - age * load_component(bounds, BOUND_SCALE_FALL, n);
  *radius = RADIUS_MARGIN * radius_of(&args->hydro, least);
}

KERNEL_FN void mark_some_blocks(const RollArgs *args, const int64_t *cell) {
  const int first = (int)cell[0] * BRANCH, count = candidates_from(first, args->block_count);
  unsigned passed = 0;
  Candidates candidates;
  for (int k = 0; k < count; k += LANES) {
    const Nodes n = nodes_from(first + k, first + count);
    passed |= mask_bits(is_due(args, -load_component(args->bounds, BOUND_MINUS_DUE, n))) << k;
    if (args->sifting != SIFT_WITH_FRINGE) continue;
    Vec lo, hi;
    real radius;
    reach_of_blocks(args, n, &lo, &hi, &radius);
    set_candidates(&candidates, k, lo, hi, radius);
  }
  if (args->sifting == SIFT_WITH_FRINGE)
    passed |= candidates_in_reach(&args->awake, &candidates, count, first_bits(count) & ~passed);
  mark(args, cell[0], passed & first_bits(count));
}
MESH_KERNEL(mark_blocks, RollArgs, mark_some_blocks)

KERNEL_FN void list_some_blocks(const RollArgs *args, int item) {
  int64_t next = READ(int64_t, args->offsets, item);
  for (unsigned bits = READ(unsigned, args->masks, item); bits; bits &= bits - 1)
    WRITE(int, args->blocks, next++) = item * BRANCH + lowest_bit(bits);
}
ITEM_KERNEL(list_blocks, RollArgs, list_some_blocks)

KERNEL_FN int block_at(const RollArgs *args, int64_t k) {
  return args->blocks.owner ? READ(int, args->blocks, k) : (int)k;
}
KERNEL_FN int first_node_of(const RollArgs *args, const int64_t *cell) {
  return block_at(args, cell[0]) * BLOCK_NODES + (int)cell[2] * BRANCH;
}

KERNEL_FN void mark_some_nodes(const RollArgs *args, const int64_t *cell) {
  const HydroView *hydro = &args->hydro;
  const int first = first_node_of(args, cell), count = candidates_from(first, args->nodes);
  unsigned passed = 0;
  for (int k = 0; k < count; k += LANES) passed |= mask_bits(closes(args, nodes_from(first + k, first + count))) << k;
  const unsigned asleep = first_bits(count) & ~passed;
  if (asleep && args->sifting == SIFT_WITH_FRINGE) {
    Candidates candidates;
    for (int k = 0; k < count; k += LANES) {
      const Nodes n = nodes_from(first + k, first + count);
      const real age = midpoint(args) - load(hydro->field.of[LAST_TIME], n);
      const Vec x = within_walls(&args->awake.domain, position_at_age(hydro, n, age));
      set_candidates(&candidates, k, x, x, radius_of(hydro, least_inverse_h(hydro, n, age)));
    }
    passed |= candidates_in_reach(&args->awake, &candidates, count, asleep);
  }
  mark(args, cell[0] * BLOCK_ITEMS + cell[2], passed & first_bits(count));
}
MESH_KERNEL(mark_nodes, RollArgs, mark_some_nodes)

// The chosen lanes, end to end.
KERNEL_FN void append(View to, int component, int at, unsigned chosen, real x) {
  for (; chosen; chosen &= chosen - 1) point_set(to, component, at++, LANE(x, lowest_bit(chosen)));
}

KERNEL_FN void append_vec(View to, int first, int at, unsigned chosen, Vec v) {
  append(to, first, at, chosen, v.x), append(to, first + 1, at, chosen, v.y), append(to, first + 2, at, chosen, v.z);
}

KERNEL_FN void place_batch(const RollArgs *args, Nodes n, int at, unsigned chosen) {
  const HydroView *hydro = &args->hydro;
  const Domain *domain = &args->awake.domain;
  const real age = midpoint(args) - load(hydro->field.of[LAST_TIME], n);
  append_vec(args->place[PLACE_POSITION], 0, at, chosen,
             within_periods(domain, within_walls(domain, position_at_age(hydro, n, age))));
  if (hydro->features & ASPH) {
    Vec value;
    const Sym h = limit_h_tensor(hydro, predicted_h_tensor(hydro, n, age), &value);
    append_vec(args->place[PLACE_SCALE], 0, at, chosen, vec(h.xx, h.xy, h.xz));
    append_vec(args->place[PLACE_SCALE], 3, at, chosen, vec(h.yy, h.yz, h.zz));
  } else {
    append(args->place[PLACE_SCALE], 0, at, chosen, limit_inverse_h(hydro, predicted_inverse_h(hydro, n, age)));
  }
  if (args->sifting == SIFT_CLOSING) return;
  const mask awake = args->sifting == SIFT_NONE_OUT ? first_lanes(LANES) : closes(args, n);
  append(args->place[PLACE_ASLEEP], 0, at, chosen, choose(awake, zero(), broadcast(1)));
  for (; chosen; chosen &= chosen - 1, at++) {
    const int i = n.first + lowest_bit(chosen);
    WRITE(int, args->sources, at) = i;
    point_set_bits(args->place[PLACE_ID], 0, at, point_bits(hydro->field.of[ID], 0, i));
  }
}

KERNEL_FN void place_some_nodes(const RollArgs *args, const int64_t *cell) {
  const int64_t item = cell[0] * BLOCK_ITEMS + cell[2];
  const int first = first_node_of(args, cell), count = candidates_from(first, args->nodes);
  const bool all = args->sifting == SIFT_NONE_OUT;
  const unsigned marked = all ? first_bits(count) : READ(unsigned, args->masks, item);
  int at = all ? first : (int)READ(int64_t, args->offsets, item);
  for (int k = 0; k < count; k += LANES) {
    const unsigned chosen = marked >> k & first_bits(LANES);
    if (chosen) place_batch(args, nodes_from(first + k, first + count), at, chosen);
    at += count_bits(chosen);
  }
}
MESH_KERNEL(place_nodes, RollArgs, place_some_nodes)

KERNEL_FN real scale_fall(const HydroView *hydro, Nodes n) {
  if (!(hydro->features & ASPH)) return hydro->features & FIXED_H ? zero() : -load(hydro->field.of[INVERSE_H_RATE], n);
  const Sym rate = load_sym(hydro->field.of[H_TENSOR_RATE], n);
  return real_sqrt(sym_contract(rate, rate));  // which bounds the change of any eigenvalue
}

KERNEL_FN void bound_block(const RollArgs *args, const int64_t *cell) {
  const HydroView *hydro = &args->hydro;
  unsigned marked = !args->blocks.owner;
  for (int k = 0; !marked && k < BLOCK_ITEMS; k++) marked = READ(unsigned, args->masks, cell[0] * BLOCK_ITEMS + k);
  if (!marked) return;
  const int block = block_at(args, cell[0]), first = block * BLOCK_NODES;
  const int end = args->nodes - first < BLOCK_NODES ? args->nodes : first + BLOCK_NODES;
  real most[BOUND_TIME];
  UNROLL for (int c = 0; c < BOUND_TIME; c++) most[c] = broadcast(-INFINITY);
  for (int i = first; i < end; i += LANES) {
    const Nodes n = nodes_from(i, end);
    const real age = args->tick.end - load(hydro->field.of[LAST_TIME], n);
    const Vec a = applied_acceleration(hydro, n), x = position_at_age(hydro, n, age);
    const Vec v = vec_add_scaled(load_vec(hydro->field.of[VELOCITY], n), age, a);
    real value[BOUND_TIME] = {x.x, x.y, x.z, v.x, v.y, v.z, a.x, a.y, a.z};
    UNROLL for (int c = 0; c < BOUND_MINUS_MOTION; c++) value[BOUND_MINUS_MOTION + c] = -value[c];
    value[BOUND_MINUS_SCALE] = -least_inverse_h(hydro, n, age);
    value[BOUND_SCALE_FALL] = scale_fall(hydro, n);
    value[BOUND_MINUS_DUE] = -due_time(hydro, n);
    value[BOUND_RATE] = load(hydro->field.of[CLOSING_RATE], n);
    reduction_add(most, value, n, 0, BOUND_TIME);
  }
  UNROLL for (int c = 0; c < BOUND_TIME; c++) point_set(args->bounds, c, block, greatest_lane(most[c]));
  point_set(args->bounds, BOUND_TIME, block, args->tick.end);
}
MESH_KERNEL(bound_blocks, RollArgs, bound_block)

KERNEL_FN void rate_of_blocks(const RollArgs *args, Nodes n, real *rate) {
  *rate = load_component(args->bounds, BOUND_RATE, n);
}
REDUCTION_KERNEL(find_fastest_block, RollArgs, rate_of_blocks, 0, 1)

KERNEL_FN void extent_of_blocks(const RollArgs *args, Nodes n, real *value) {
  Vec lo, hi;
  reach_of_blocks(args, n, &lo, &hi, &value[CANDIDATE_RADIUS]);
  value[0] = -lo.x, value[1] = -lo.y, value[2] = -lo.z, value[3] = hi.x, value[4] = hi.y, value[5] = hi.z;
}
REDUCTION_KERNEL(enclose_blocks, RollArgs, extent_of_blocks, 0, CANDIDATE_NUMBERS)

KERNEL_FN void weigh(const WeighArgs *args, Nodes n, real *chance) {
  *chance = chance_of_closing(load(args->rates, n), args->length);
  for (int l = 0; l < n.count; l++) WRITE(int, args->weights, n.first + l) = (int)(args->scale * LANE(*chance, l));
}
REDUCTION_KERNEL(weigh_by_closings, WeighArgs, weigh, 1, 0)
