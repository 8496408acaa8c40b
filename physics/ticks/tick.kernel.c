// The states of a tick's nodes: predicted for its passes, and then closed.
#include "kernels/node_loop.h"
#include "physics/advance.h"
#include "physics/ticks/ticks.h"

KERNEL_FN mask is_closing(const TickArgs *args, Nodes n) { return first_lanes(args->closing - n.first); }

// The motion is that of the tick's midpoint, and so is the rest where the density is summed there. An integrated state
// is that of the middle of the node's step so far, so that its rates are centred.
KERNEL_FN void predict_node_motion(const TickArgs *args, Nodes n) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const real age = args->tick.start - load(field[LAST_TIME], n), to_midpoint = age + args->tick.length / 2;
  store_vec(args->trial[VELOCITY], n,
            vec_add_scaled(load_vec(field[VELOCITY], n), to_midpoint, applied_acceleration(hydro, n)));
  advance_smoothing_scale(hydro, args->trial, n, to_midpoint, true);
  store(field[HALF_AGE], n, 0.5 * age);
  store(field[STATE_LAG], n,
        hydro->features & LAGGED ? keep(has_trait(hydro, n, TRAIT_INTEGRATED), 0.5 * age) : zero());
  store_where(is_closing(args, n), field[CLOSING_RATE], n, zero());
}
NODE_KERNEL(predict_motion, TickArgs, predict_node_motion)

KERNEL_FN mask is_summed(const HydroView *hydro, Nodes n) {
  return hydro->features & LAGGED ? has_trait(hydro, n, TRAIT_SUMMED) : first_lanes(LANES);
}

KERNEL_FN real push_of(const View *field, Nodes n) {
  return load(field[PRESSURE], n) / square(load(field[DENSITY], n));
}

// After the closing nodes have summed their densities.
KERNEL_FN void predict_node_matter(const TickArgs *args, Nodes n) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const real tau = 2 * load(field[HALF_AGE], n) + args->tick.length / 2 - load(field[STATE_LAG], n);
  real density = advanced_density(hydro, n, tau, true);
  if (!(hydro->features & FACES))
    density = choose(is_closing(args, n) & is_summed(hydro, n), load(args->trial[DENSITY], n), density);
  advance_matter(hydro, args->trial, n, tau, density, advanced_energy(hydro, ENERGY_RATE, n, tau));
  store(field[PUSH_RATE], n, divide_or_zero(push_of(args->trial, n) - push_of(field, n), tau));
  if (hydro->features & FACES)
    store(field[PRESSURE_RATE], n, divide_or_zero(load(args->trial[PRESSURE], n) - load(field[PRESSURE], n), tau));
}
NODE_KERNEL(predict_matter, TickArgs, predict_node_matter)

// Also gives the work of uniform gravity and of grips, less what the books held of it.
KERNEL_FN real close_motion(const HydroView *hydro, Nodes n, real span, Vec impulse, real *work) {
  const View *field = hydro->field.of;
  const real free = freedom(hydro, n);
  const Vec start = load_vec(field[VELOCITY], n), fall = vec_scale(free * span, gravity_at(hydro, n));
  const Vec drift = vec_add_scaled(start, 0.5 * span, applied_acceleration(hydro, n));
  const Vec x = vec_add_scaled(load_vec(field[POSITION], n), span, drift);
  const Vec kicked = vec_add_scaled(start, free, impulse), v = vec_add(kicked, fall);
  real fall_work = 0.5 * vec_dot(fall, vec_add(kicked, v)) - load(field[FALL_WORK], n);
  if (hydro->features & GRAVITATION) fall_work = span * vec_dot(drift, outside_acceleration(hydro, n, vec_of(zero())));
  *work = load(field[MASS], n) * (fall_work - (1 - free) * vec_dot(start, impulse));
  store_vec(field[POSITION], n, x), store_vec(field[VELOCITY], n, v), store_vec(field[POSITION_RATE], n, drift);
  store_vec(field[ACCELERATION], n, vec_scale(1 / span, impulse));
  return vec_sum(x) + vec_sum(v);
}

KERNEL_FN real close_density(const TickArgs *args, Nodes n, real span) {
  const View *field = args->hydro.field.of;
  const real density = advanced_density(&args->hydro, n, span, false);
  if (args->hydro.features & FACES) return density;
  return choose(is_summed(&args->hydro, n),
                load(args->trial[DENSITY], n) + args->tick.length / 2 * load(field[DENSITY_RATE], n), density);
}

// It belongs to no pair, so it acts once a step, with the pressure of the step's middle.
KERNEL_FN void book_hoop(const TickArgs *args, Nodes n, real span) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const real lag = load(field[HALF_AGE], n) - load(field[STATE_LAG], n);
  const real pressure = load(args->trial[PRESSURE], n), density = load(args->trial[DENSITY], n);
  const real push = load(field[HOOP_PUSH], n);
  const real since = push * clamp(divide_or_zero(lag * load(field[PUSH_RATE], n) * square(density), pressure), -1, 1);
  const real impulse = span * (push - since), v = load_component(field[VELOCITY], 1, n);
  add_to_component(field[IMPULSE], 1, n, impulse);
  add_to_component(field[HEAT], 0, n, -v * impulse);
  add_to_component(field[WORK], 0, n, -(v + 0.5 * freedom(hydro, n) * load_component(field[IMPULSE], 1, n)) * impulse);
}

KERNEL_FN void close_node(const TickArgs *args, Nodes n, real *result) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const real span = args->tick.end - load(field[LAST_TIME], n);
  if (hydro->features & RINGS) book_hoop(args, n, span);
  const Vec impulse = load_vec(field[IMPULSE], n);
  const real density = close_density(args, n, span);
  const real heat = load(field[HEAT], n) - 0.5 * freedom(hydro, n) * vec_dot(impulse, impulse);
  real all = advance_matter(hydro, field, n, span, density, load(field[ENERGY], n) + heat);
  all += advance_smoothing_scale(hydro, field, n, span, false);
  all += close_motion(hydro, n, span, impulse, &result[ADVANCE_WORK]);
  result[ADVANCE_NOT_FINITE] = is_not_finite(all);

  store(field[ENERGY_RATE], n, load(field[WORK], n) / span);
  if (hydro->features & CONDUCTION) store(field[CONDUCTION_RATE], n, zero());  // the work includes it
  if (hydro->features & FACES) store(field[VOLUME_GAIN], n, zero());
  store(field[LAST_TIME], n, broadcast(args->tick.end));
  store_vec(field[IMPULSE], n, vec_of(zero()));
  store(field[HEAT], n, zero()), store(field[WORK], n, zero()), store(field[FALL_WORK], n, zero());
}
REDUCTION_KERNEL(close_nodes, TickArgs, close_node, ADVANCE_RESULTS, 0)

KERNEL_FN void row_in_use(const RowCountArgs *args, Nodes n, real *used) {
  *used = zero();
  for (int l = 0; l < n.count; l++) LANE(*used, l) = READ(int, args->row_length, n.first + l) > 0;
}
REDUCTION_KERNEL(count_rows_in_use, RowCountArgs, row_in_use, 1, 0)
