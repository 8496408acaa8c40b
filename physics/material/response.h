// How a node's material answers its density and energy: pressure, sound speed and strength.
#pragma once
#include "physics/hydro.h"
#include "physics/material/eos.h"
#include "physics/solid/strength.h"

typedef struct {
  real density, pressure, sound_speed_squared;
  Strength strength;
} Response;

// The pressure of `s` is not read. Cracks carry no tension.
KERNEL_FN Response response_of(const Material *material, const double *constants, SolidState s) {
  s.density = limit_compression(material, s.density);
  const Thermo state = equation_of_state(material, constants, s.density, s.energy);
  s.pressure = choose(less(state.pressure, zero()), (1 - s.damage) * state.pressure, state.pressure);
  Response response = {s.density, s.pressure, state.sound_speed_squared, {zero(), zero()}};
  if (material->strength == STRENGTH_NONE) return response;
  response.strength = strength_of(material, s);
  response.sound_speed_squared += response.strength.shear_modulus * (4.0 / 3) / s.density;
  return response;
}

// 1 or 0.
KERNEL_FN real count_off_table(const HydroView *hydro, Nodes n) {
  const View *field = hydro->field.of;
  real count = zero();
  for (int m = 0; m < hydro->material_count; m++) {
    const Material *material = &READ(Material, hydro->materials, m);
    const mask made_of = equal(load(field[MATERIAL], n), broadcast(m));
    if (!material->table_size || !any_lane(made_of)) continue;
    const mask off = is_off_table(eos_constants(hydro, material), load(field[DENSITY], n), load(field[ENERGY], n));
    count += keep(made_of & off, broadcast(1));
  }
  return count;
}

// Returns the sum of the values, to be checked.
KERNEL_FN real store_response(const HydroView *hydro, const View *to, Nodes n, SolidState s) {
  const real material = load(hydro->field.of[MATERIAL], n);
  Response all = {zero(), zero(), zero(), {zero(), zero()}};
  for (int m = 0; m < hydro->material_count; m++) {
    const mask live = first_lanes(n.count), made_of = equal(material, broadcast(m)) & live;
    if (!any_lane(made_of)) continue;
    const Material *of = &READ(Material, hydro->materials, m);
    const Response own = response_of(of, eos_constants(hydro, of), s);
    all.density += keep(made_of, own.density), all.pressure += keep(made_of, own.pressure);
    all.sound_speed_squared += keep(made_of, own.sound_speed_squared);
    all.strength.shear_modulus += keep(made_of, own.strength.shear_modulus);
    all.strength.yield_stress += keep(made_of, own.strength.yield_stress);
  }
  store(to[DENSITY], n, all.density), store(to[PRESSURE], n, all.pressure);
  store(to[SOUND_SPEED], n, real_sqrt(all.sound_speed_squared));
  if (hydro->features & STRENGTH)
    store(to[SHEAR_MODULUS], n, all.strength.shear_modulus), store(to[YIELD_STRESS], n, all.strength.yield_stress);
  return all.pressure + all.sound_speed_squared + all.strength.yield_stress;
}
