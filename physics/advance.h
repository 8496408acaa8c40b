// The parts of an advance that global steps and ticks share. Each goes by a time `tau` of the node's own, from the
// state of `hydro` into `to`, which may be the same fields; and returns the sum of what it stores, to be checked.
#pragma once
#include "physics/material/response.h"
#include "physics/schemes/accurate/advance.h"
#include "physics/smoothing/asph.h"
#include "physics/solid/damage.h"
#include "physics/solid/ductile.h"
#include "physics/terms/switches.h"

KERNEL_FN real advanced(const HydroView *hydro, int value, int rate, Nodes n, real tau) {
  return load(hydro->field.of[value], n) + tau * load(hydro->field.of[rate], n);
}

KERNEL_FN real advanced_density(const HydroView *hydro, Nodes n, real tau, bool predicting) {
  return hydro->features & FACES ? density_by_volume(hydro, n, tau, predicting)
                                 : advanced(hydro, DENSITY, DENSITY_RATE, n, tau);
}

KERNEL_FN real advanced_energy(const HydroView *hydro, int rate, Nodes n, real tau) {
  const real energy = advanced(hydro, ENERGY, rate, n, tau);
  return hydro->features & CONDUCTION ? energy + tau * load(hydro->field.of[CONDUCTION_RATE], n) : energy;
}

KERNEL_FN Vec along_path(Vec x, Vec v, Vec a, real time) {
  return vec_add_scaled(x, time, vec_add_scaled(v, 0.5 * time, a));
}

KERNEL_FN Vec position_at_age(const HydroView *hydro, Nodes n, real age) {
  const View *field = hydro->field.of;
  return along_path(load_vec(field[POSITION], n), load_vec(field[VELOCITY], n), applied_acceleration(hydro, n), age);
}

// With [gravity], whose work is no outside work: what uniform gravity adds, or what a grip takes away.
KERNEL_FN Vec outside_acceleration(const HydroView *hydro, Nodes n, Vec by_pairs) {
  const Vec held = vec_sub(vec_of(zero()), vec_add(by_pairs, load_vec(hydro->field.of[GRAVITY], n)));
  return vec_choose(positive(freedom(hydro, n)), vec_broadcast(hydro->gravity), held);
}

// Of a node's step that has just ended with a step or tick of this length.
KERNEL_FN real closed_span(const HydroView *hydro, Nodes n, double length) {
  return hydro->features & TICKING ? 2 * load(hydro->field.of[HALF_AGE], n) + length : broadcast(length);
}

KERNEL_FN Sym predicted_h_tensor(const HydroView *hydro, Nodes n, real tau) {
  return sym_add_scaled(load_sym(hydro->field.of[H_TENSOR], n), tau, load_sym(hydro->field.of[H_TENSOR_RATE], n));
}

KERNEL_FN real predicted_inverse_h(const HydroView *hydro, Nodes n, real tau) {
  return hydro->features & FIXED_H ? load(hydro->field.of[INVERSE_H], n)
                                   : advanced(hydro, INVERSE_H, INVERSE_H_RATE, n, tau);
}

// Unless it is predicting, it adopts the ideal one.
KERNEL_FN real advance_smoothing_scale(const HydroView *hydro, const View *to, Nodes n, real tau, bool predicting) {
  const View *from = hydro->field.of;
  if (hydro->features & ASPH) {
    const Sym h = predicting ? predicted_h_tensor(hydro, n, tau) : load_sym(from[IDEAL_H_TENSOR], n);
    store_h_tensor(hydro, to, n, h);
    return sym_sum(h);
  }
  const real inverse_h =
      predicting || (hydro->features & FIXED_H) ? predicted_inverse_h(hydro, n, tau) : load(from[IDEAL_INVERSE_H], n);
  store(to[INVERSE_H], n, limit_inverse_h(hydro, inverse_h));
  return inverse_h;
}

// The return to yield uses the strength from before.
KERNEL_FN real advance_stress(const HydroView *hydro, const View *to, Nodes n, real tau, SolidState *state) {
  const View *from = hydro->field.of;
  Sym stress = sym_add_scaled(load_sym(from[STRESS], n), tau, load_sym(from[STRESS_RATE], n));
  const real flow =
      return_to_yield(&stress, load(from[SHEAR_MODULUS], n), load(from[YIELD_STRESS], n), hydro->dimension);
  state->plastic_strain = load(from[PLASTIC_STRAIN], n) + flow;
  state->plastic_strain_rate = divide_or_zero(flow, tau);
  store_sym(to[STRESS], n, stress), store(to[PLASTIC_STRAIN], n, state->plastic_strain);
  return sym_sum(stress) + state->plastic_strain;
}

// All but the motion and the smoothing scale. It reads the scale before, so call it first.
KERNEL_FN real advance_matter(const HydroView *hydro, const View *to, Nodes n, real tau, real density, real energy) {
  SolidState state = {limit(density, hydro->density_min, hydro->density_max), energy, zero(), zero(), zero(), zero()};
  store(to[ENERGY], n, energy);
  if (hydro->features & DAMAGEABLE) state.damage = advance_damage(hydro, to, n, tau);
  for (int k = 0; k < 2 && (hydro->features & MORRIS_MONAGHAN); k++) {
    store(to[ALPHA_LINEAR + k], n,
          limit(advanced(hydro, ALPHA_LINEAR + k, ALPHA_LINEAR_RATE + k, n, tau), MORRIS_MONAGHAN_LEAST, SWITCH_MOST));
  }
  real all = energy + density;
  if (hydro->features & STRENGTH) all += advance_stress(hydro, to, n, tau, &state) + state.damage;
  if (hydro->features & DUCTILE) state.damage = advance_failure(hydro, to, n, tau, state);
  return all + store_response(hydro, to, n, state);
}

// 1 or 0.
KERNEL_FN real is_not_finite(real x) { return choose(less(real_abs(x), broadcast(INFINITY)), zero(), broadcast(1)); }
