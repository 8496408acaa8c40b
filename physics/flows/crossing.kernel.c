// Which nodes leave, and which come. The last node of each row at an inflow face is copied a lattice's step back, as
// soon as that place is inside. It has been held since it came, so the copy has the region's state.
#include "kernels/node_loop.h"
#include "physics/flows/flows.h"
#include "physics/solid/damage.h"

KERNEL_FN mask stays(const CrossingArgs *args, Nodes n) {
  return less_equal(zero(), depth_inside(&args->domain, load_vec(args->hydro.field.of[POSITION], n)));
}

// The step to the node that is due, along one axis; or 0.
KERNEL_FN Vec due_step(const CrossingArgs *args, Nodes n) {
  const View *field = args->hydro.field.of;
  real due[3];
  mask may_be_due = stays(args, n);
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const real step = load_component(field[INFLOW_STEP], axis, n);
    const real depth = depth_along(&args->domain, FLOW_IN, axis, load_component(field[POSITION], axis, n) + step);
    due[axis] = keep(may_be_due & less_equal(zero(), depth), step);
    may_be_due &= equal(due[axis], zero());
  }
  return vec(due[0], due[1], due[2]);
}

KERNEL_FN mask is_step(Vec step) { return positive(vec_sum(vec_abs(step))); }

// The lattice may slide along the face where it is made up again, by a period or another inflow. Elsewhere the new
// node goes back along the stream, so that the source stays where it is.
KERNEL_FN Vec move_for(const CrossingArgs *args, Nodes n, Vec step) {
  const Domain *domain = &args->domain;
  const Vec v = load_vec(args->hydro.field.of[VELOCITY], n);
  const real time = divide_or_zero(vec_dot(step, step), -vec_dot(step, v));
  real move[3] = {step.x, step.y, step.z};
  UNROLL for (int axis = 0; axis < 3; axis++) {
    if (domain->lo_face[axis] == FACE_PERIODIC || domain->lo_flow[axis] == FLOW_IN || domain->hi_flow[axis] == FLOW_IN)
      continue;
    move[axis] = -time * load_component(args->hydro.field.of[VELOCITY], axis, n);
  }
  return vec(move[0], move[1], move[2]);
}

KERNEL_FN real potential_after(const HydroView *hydro, Nodes n, Vec step) {
  const View *field = hydro->field.of;
  return hydro->features & GRAVITATION ? load(field[POTENTIAL_ENERGY], n) - vec_dot(load_vec(field[GRAVITY], n), step)
                                       : zero();
}

KERNEL_FN void crossings(const CrossingArgs *args, Nodes n, real *value) {
  const View *field = args->hydro.field.of;
  const Vec v = load_vec(field[VELOCITY], n), step = due_step(args, n);
  const real energy =
      0.5 * vec_dot(v, v) + load(field[ENERGY], n) + potential_after(&args->hydro, n, move_for(args, n, step));
  value[CROSSING_LEAVING] = choose(stays(args, n), zero(), broadcast(1));
  value[CROSSING_DUE] = keep(is_step(step), broadcast(1));
  value[CROSSING_ENERGY] = (value[CROSSING_DUE] - value[CROSSING_LEAVING]) * load(field[MASS], n) * energy;

  const real depth = depth_behind(&args->domain, FLOW_IN, load_vec(field[POSITION], n));
  const mask is_in = less_equal(GUIDED_SUPPORTS * args->hydro.kernel.extent / load(field[INVERSE_H], n), depth);
  store_where(is_in & equal(vec_sum(vec_abs(load_vec(field[INFLOW_STEP], n))), zero()), field[ENTERING], n, zero());
}
REDUCTION_KERNEL(find_crossings, CrossingArgs, crossings, CROSSING_COUNT, 0)

KERNEL_FN unsigned listed(const CrossingArgs *args, Nodes n) {
  return mask_bits(first_lanes(n.count) & (args->of_due ? is_step(due_step(args, n)) : stays(args, n)));
}

KERNEL_FN void count_batch(const CrossingArgs *args, Nodes n) {
  WRITE(int, args->counts, n.first / LANES) = count_bits(listed(args, n));
}
NODE_KERNEL(count_listed, CrossingArgs, count_batch)

KERNEL_FN void list_batch(const CrossingArgs *args, Nodes n) {
  int64_t at = (args->of_due ? args->staying : 0) + READ(int64_t, args->offsets, n.first / LANES);
  for (unsigned found = listed(args, n); found; found &= found - 1)
    WRITE(int, args->sources, at++) = n.first + lowest_bit(found);
}
NODE_KERNEL(list_sources, CrossingArgs, list_batch)

KERNEL_FN void name_node(const CrossingArgs *args, int i) {
  const View *field = args->hydro.field.of;
  const Material *material = material_of_node(&args->hydro, i);
  WRITE(uint64_t, field[ID], i) = READ(uint64_t, args->ids, i - args->staying);
  if (material->damage == DAMAGE_GRADY_KIPP)
    WRITE(double, field[WEAKEST_FLAW], i) = weakest_flaw(material, flaws_of_node(field, i));
}

// The copy takes the step, and is then the last of its row.
KERNEL_FN void place(const CrossingArgs *args, Nodes n) {
  const View *field = args->hydro.field.of;
  const mask is_old = first_lanes(args->staying - n.first);
  const Vec step = due_step(args, n), none = vec_of(zero()), move = vec_choose(is_old, none, move_for(args, n, step));
  store_vec(field[POSITION], n, vec_add(load_vec(field[POSITION], n), move));
  store_vec(field[INFLOW_STEP], n, vec_sub(load_vec(field[INFLOW_STEP], n), vec_choose(is_old, step, none)));
  if (args->hydro.features & GRAVITATION) store(field[POTENTIAL_ENERGY], n, potential_after(&args->hydro, n, move));
  for (int i = n.first; i < n.first + n.count; i++) {
    if (i >= args->staying) name_node(args, i);
  }
}
NODE_KERNEL(place_new_nodes, CrossingArgs, place)
