// The kernels that change the state of a node.
#include "physics/advance.h"
#include "kernels/node_loop.h"

KERNEL_FN void apply_eos(const HydroView *hydro, Nodes n) {
  const View *field = hydro->field.of;
  const SolidState state = {load(field[DENSITY], n),
                            load(field[ENERGY], n),
                            zero(),
                            hydro->features & STRENGTH ? load(field[PLASTIC_STRAIN], n) : zero(),
                            zero(),
                            hydro->features & DAMAGEABLE ? load(field[DAMAGE], n) : zero()};
  store_response(hydro, field, n, state);
}
NODE_KERNEL(apply_equations_of_state, HydroView, apply_eos)

// Also gives the work of uniform gravity, grips and flow faces.
KERNEL_FN real advance_motion(const AdvanceArgs *args, Nodes n, real *work) {
  const View *from = args->hydro.field.of, *to = args->to;
  const real tau = broadcast(args->how.tau);
  const Vec start = load_vec(from[VELOCITY], n), applied = applied_acceleration(&args->hydro, n);
  Vec external = vec_sub(applied, load_vec(from[ACCELERATION], n));
  if (args->hydro.features & GRAVITATION)
    external = outside_acceleration(&args->hydro, n, load_vec(from[ACCELERATION], n));
  if ((args->hydro.features & FLOWS) && !args->how.predicting)
    external = vec_add(external, load_vec(from[FACE_PUSH], n));
  *work = tau * load(from[MASS], n) * vec_dot(vec_add_scaled(start, 0.5 * tau, applied), external);

  Vec motion = args->how.drifts_with_velocity ? start : load_vec(from[POSITION_RATE], n);
  // So that a node moves just as far as the work of gravity, or of its faces, says.
  if ((args->hydro.features & (GRAVITATION | FACES)) && args->how.drift == args->how.tau)
    motion = vec_add_scaled(start, 0.5 * tau, applied);
  const Vec x = vec_add_scaled(load_vec(from[POSITION], n), broadcast(args->how.drift), motion),
            v = vec_add_scaled(start, tau, applied);
  store_vec(to[POSITION], n, x), store_vec(to[VELOCITY], n, v);
  return vec_sum(x) + vec_sum(v);
}

KERNEL_FN void advance(const AdvanceArgs *args, Nodes n, real *result) {
  const HydroView *hydro = &args->hydro;
  const real tau = broadcast(args->how.tau);
  const bool compatible = !args->how.predicting && (hydro->features & ANY_COMPATIBLE);
  real energy = advanced_energy(hydro, compatible ? COMPATIBLE_ENERGY_RATE : ENERGY_RATE, n, tau);
  if (!args->how.predicting && (hydro->features & FACES)) energy -= unforeseen_work(hydro, n, tau);
  real unheated = zero();
  if (hydro->features & FLOWS) {
    const real before = load(hydro->field.of[ENERGY], n),
               kept = choose(positive(load(hydro->field.of[ENTERING], n)), before, energy);
    unheated = load(hydro->field.of[MASS], n) * (energy - kept);
    energy = kept;
  }
  real all = advance_matter(hydro, args->to, n, tau, advanced_density(hydro, n, tau, args->how.predicting), energy);
  all += advance_smoothing_scale(hydro, args->to, n, tau, args->how.predicting);
  all += advance_motion(args, n, &result[ADVANCE_WORK]);
  result[ADVANCE_WORK] -= unheated;
  result[ADVANCE_NOT_FINITE] = is_not_finite(all);
}
REDUCTION_KERNEL(advance_nodes, AdvanceArgs, advance, ADVANCE_RESULTS, 0)

KERNEL_FN void damp(const DampArgs *args, Nodes n, real *work) {
  const HydroView *hydro = &args->hydro;
  const real free = hydro->features & FLOWS ? 1 - load(hydro->field.of[ENTERING], n) : broadcast(1);
  const real left = real_exp(free * freedom(hydro, n) * closed_span(hydro, n, args->length) / -args->damping_time);
  const Vec v = load_vec(hydro->field.of[VELOCITY], n);
  *work = 0.5 * load(hydro->field.of[MASS], n) * vec_dot(v, v) * (square(left) - 1);
  store_vec(hydro->field.of[VELOCITY], n, vec_scale(left, v));
}
REDUCTION_KERNEL(damp_nodes, DampArgs, damp, 1, 0)
