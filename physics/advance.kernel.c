// The kernels that change the state of a node.
#include "kernels/node_loop.h"
#include "physics/material/response.h"
#include "physics/smoothing/asph.h"
#include "physics/solid/damage.h"
#include "physics/terms/switches.h"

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

KERNEL_FN real advanced(const AdvanceArgs *args, int value, int rate, Nodes n) {
  return load(args->hydro.field.of[value], n) + args->how.tau * load(args->hydro.field.of[rate], n);
}

// These three return the sum of what they store, to be checked. The return to yield uses the strength from before.
KERNEL_FN real advance_stress(const AdvanceArgs *args, Nodes n, SolidState *state) {
  const View *from = args->hydro.field.of, *to = args->to;
  Sym stress = sym_add_scaled(load_sym(from[STRESS], n), broadcast(args->how.tau), load_sym(from[STRESS_RATE], n));
  const real flow =
      return_to_yield(&stress, load(from[SHEAR_MODULUS], n), load(from[YIELD_STRESS], n), args->hydro.dimension);
  state->plastic_strain = load(from[PLASTIC_STRAIN], n) + flow, state->plastic_strain_rate = flow / args->how.tau;
  store_sym(to[STRESS], n, stress), store(to[PLASTIC_STRAIN], n, state->plastic_strain);
  return sym_sum(stress) + state->plastic_strain;
}

KERNEL_FN real advance_smoothing_scale(const AdvanceArgs *args, Nodes n) {
  const HydroView *hydro = &args->hydro;
  const View *from = hydro->field.of;
  if (hydro->features & ASPH) {
    const Sym h = args->how.predicting ? sym_add_scaled(load_sym(from[H_TENSOR], n), broadcast(args->how.tau),
                                                        load_sym(from[H_TENSOR_RATE], n))
                                       : load_sym(from[IDEAL_H_TENSOR], n);
    store_h_tensor(hydro, args->to, n, h);
    return sym_sum(h);
  }
  const real inverse_h = hydro->features & FIXED_H ? load(from[INVERSE_H], n)
                         : args->how.predicting    ? advanced(args, INVERSE_H, INVERSE_H_RATE, n)
                                                   : load(from[IDEAL_INVERSE_H], n);
  store(args->to[INVERSE_H], n, limit_inverse_h(hydro, inverse_h));
  return inverse_h;
}

// Also gives the work of gravity and of grips.
KERNEL_FN real advance_motion(const AdvanceArgs *args, Nodes n, real *work) {
  const View *from = args->hydro.field.of, *to = args->to;
  const real tau = broadcast(args->how.tau);
  const Vec start = load_vec(from[VELOCITY], n), applied = applied_acceleration(&args->hydro, n);
  const Vec external = vec_sub(applied, load_vec(from[ACCELERATION], n));
  *work = tau * load(from[MASS], n) * vec_dot(vec_add_scaled(start, 0.5 * tau, applied), external);

  const Vec motion = args->how.drifts_with_velocity ? start : load_vec(from[POSITION_RATE], n);
  const Vec x = vec_add_scaled(load_vec(from[POSITION], n), broadcast(args->how.drift), motion),
            v = vec_add_scaled(start, tau, applied);
  store_vec(to[POSITION], n, x), store_vec(to[VELOCITY], n, v);
  return vec_sum(x) + vec_sum(v);
}

KERNEL_FN void advance(const AdvanceArgs *args, Nodes n, real *result) {
  const HydroView *hydro = &args->hydro;
  const View *to = args->to;
  const bool compatible = !args->how.predicting && (hydro->features & ANY_COMPATIBLE);
  real energy = advanced(args, ENERGY, compatible ? COMPATIBLE_ENERGY_RATE : ENERGY_RATE, n);
  if (hydro->features & CONDUCTION) energy += args->how.tau * load(hydro->field.of[CONDUCTION_RATE], n);
  const real unlimited_density = advanced(args, DENSITY, DENSITY_RATE, n);
  SolidState state = {
      limit(unlimited_density, hydro->density_min, hydro->density_max), energy, zero(), zero(), zero(), zero()};
  store(to[ENERGY], n, energy);
  // First, since it reads the state before, which `to` may be.
  if (hydro->features & DAMAGEABLE) state.damage = advance_damage(hydro, to, n, args->how.tau);
  for (int k = 0; k < 2 && (hydro->features & MORRIS_MONAGHAN); k++) {
    store(to[ALPHA_LINEAR + k], n,
          limit(advanced(args, ALPHA_LINEAR + k, ALPHA_LINEAR_RATE + k, n), MORRIS_MONAGHAN_LEAST, SWITCH_MOST));
  }

  real all = energy + unlimited_density + advance_smoothing_scale(args, n);
  all += advance_motion(args, n, &result[ADVANCE_WORK]);
  if (hydro->features & STRENGTH) all += advance_stress(args, n, &state) + state.damage;
  all += store_response(hydro, to, n, state);
  result[ADVANCE_NOT_FINITE] = choose(less(real_abs(all), broadcast(INFINITY)), zero(), broadcast(1));
}
REDUCTION_KERNEL(advance_nodes, AdvanceArgs, advance, ADVANCE_RESULTS, 0)
