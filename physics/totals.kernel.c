// Sums and ranges over all nodes.
#include "kernels/node_loop.h"
#include "physics/material/response.h"

// What a node has booked counts as if it had closed, but for the fall since.
KERNEL_FN void add_books(const HydroView *hydro, Nodes n, real mass, real *value) {
  const View *field = hydro->field.of;
  const Vec impulse = load_vec(field[IMPULSE], n), gained = vec_scale(mass * freedom(hydro, n), impulse);
  const real own_part = 0.5 * vec_dot(gained, impulse);
  value[TOTAL_KINETIC] +=
      mass * (vec_dot(load_vec(field[VELOCITY], n), impulse) + load(field[FALL_WORK], n)) + own_part;
  value[TOTAL_INTERNAL] += mass * load(field[HEAT], n) - own_part;
  value[TOTAL_ABSOLUTE_INTERNAL] = real_abs(value[TOTAL_INTERNAL]);
  value[TOTAL_MOMENTUM] += gained.x, value[TOTAL_MOMENTUM + 1] += gained.y, value[TOTAL_MOMENTUM + 2] += gained.z;
}

KERNEL_FN void node_totals(const HydroView *hydro, Nodes n, real *value) {
  const View *field = hydro->field.of;
  const real mass = load(field[MASS], n), energy = load(field[ENERGY], n);
  real speed_squared = zero();
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const real v = load_component(field[VELOCITY], axis, n);
    speed_squared += v * v;
    value[TOTAL_MOMENTUM + axis] = mass * v;
    value[TOTAL_MOST_VELOCITY + axis] = v, value[TOTAL_MOST_MINUS_VELOCITY + axis] = -v;
  }
  const mask negative = less(energy, zero());
  value[TOTAL_MOST_MINUS_GAS_ENERGY] =
      any_lane(negative) ? keep(negative & has_trait(hydro, n, TRAIT_GAS), -energy) : zero();
  value[TOTAL_MASS] = mass, value[TOTAL_WORK] = zero();
  value[TOTAL_KINETIC] = 0.5 * mass * speed_squared;
  value[TOTAL_INTERNAL] = mass * energy, value[TOTAL_ABSOLUTE_INTERNAL] = mass * real_abs(energy);
  value[TOTAL_ABSOLUTE_MOMENTUM] = mass * real_sqrt(speed_squared);
  value[TOTAL_AT_H_MAX] =
      keep(less_equal(load(field[INVERSE_H], n), broadcast(hydro->inverse_h_min * (1 + 1e-12))), broadcast(1));
  value[TOTAL_OFF_TABLE] = hydro->features & TABLES ? count_off_table(hydro, n) : zero();
  value[TOTAL_POTENTIAL] = hydro->features & GRAVITATION ? mass * load(field[POTENTIAL_ENERGY], n) : zero();
  if (hydro->features & TICKING) add_books(hydro, n, mass, value);
}
REDUCTION_KERNEL(sum_totals, HydroView, node_totals, TOTAL_SUMS, TOTAL_COUNT - TOTAL_SUMS)

KERNEL_FN void ranges(const HydroView *hydro, Nodes n, real *value) {
  value[RANGE_H] = 1 / load(hydro->field.of[INVERSE_H], n);
  value[RANGE_INVERSE_H] = load(hydro->field.of[hydro->features & ASPH ? LARGEST_INVERSE_H : INVERSE_H], n);
  value[RANGE_SPEED] = load(hydro->field.of[SOUND_SPEED], n) + vec_sum(vec_abs(load_vec(hydro->field.of[VELOCITY], n)));
  if (hydro->features & GRAVITATION) value[RANGE_SPEED] += load(hydro->field.of[FALL_RATE], n) * value[RANGE_H];
  value[RANGE_DENSITY] = load(hydro->field.of[DENSITY], n), value[RANGE_MINUS_DENSITY] = -value[RANGE_DENSITY];
}
REDUCTION_KERNEL(find_ranges, HydroView, ranges, 0, RANGE_COUNT)

// An internal energy may be counted from any zero, so a stressed body can rightly spend more than it shows. An
// isothermal gas spends most: c^2 for each e-fold that it expands, down to the least density allowed.
#define MOST_SPENT_OVER_STRAIN_ENERGY 50

// What a state holds besides its kinetic and internal energy.
KERNEL_FN void reserves(const HydroView *hydro, Nodes n, real *value) {
  const View *field = hydro->field.of;
  const real mass = load(field[MASS], n), density = load(field[DENSITY], n), c = load(field[SOUND_SPEED], n);
  const real pressure = load(field[PRESSURE], n);
  real stress = real_abs(pressure), strain_energy = 0.5 * square(divide_or_zero(pressure, density * c));
  if (hydro->features & STRENGTH) {
    const Sym s = load_sym(field[STRESS], n);
    stress += real_sqrt(sym_contract(s, s));
    strain_energy += divide_or_zero(sym_contract(s, s), 4 * density * load(field[SHEAR_MODULUS], n));
  }
  const real round_off = 1e-12 * c * c;
  value[RESERVE_STRAIN] = mass * strain_energy;
  value[RESERVE_ALL] = mass * (stress / density + MOST_SPENT_OVER_STRAIN_ENERGY * strain_energy + round_off);
}
REDUCTION_KERNEL(sum_reserves, HydroView, reserves, RESERVE_COUNT, 0)
