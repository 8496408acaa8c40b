// Johnson and Cook's failure strain (Eng. Fract. Mech. 21, 31, 1985).
#pragma once
#include "physics/hydro.h"
#include "physics/solid/strength.h"
#include "physics/solid/stress.h"

// Their fit holds no further. The least strain only keeps a fit that falls below 0 from healing the metal.
#define GREATEST_TRIAXIALITY 1.5
#define LEAST_FAILURE_STRAIN 1e-6

KERNEL_FN real failure_strain(const Material *material, SolidState s, real triaxiality) {
  const real exponent = material->jc_d3 * real_min(triaxiality, broadcast(GREATEST_TRIAXIALITY));
  real strain = material->jc_d1 + material->jc_d2 * real_exp(real_min(exponent, broadcast(100)));
  if (material->strength == STRENGTH_JOHNSON_COOK)
    strain *= (1 + material->jc_d4 * log_rate(material, s)) * (1 + material->jc_d5 * homologous(material, s));
  return real_max(strain, broadcast(LEAST_FAILURE_STRAIN));
}

// Takes the state after the return to yield, and gives its damage. A node that flows is at its yield stress.
KERNEL_FN real advance_failure(const HydroView *hydro, const View *to, Nodes n, real tau, SolidState s) {
  const View *from = hydro->field.of;
  const real triaxiality = divide_or_zero(-load(from[PRESSURE], n), load(from[YIELD_STRESS], n));
  real spent = load(from[FAILURE_FRACTION], n);
  for (int m = 0; m < hydro->material_count; m++) {
    const Material *material = &READ(Material, hydro->materials, m);
    const mask flows = equal(load(from[MATERIAL], n), broadcast(m)) & positive(s.plastic_strain_rate);
    if (material->damage != DAMAGE_JOHNSON_COOK || !any_lane(flows & first_lanes(n.count))) continue;
    spent += keep(flows, tau * s.plastic_strain_rate / failure_strain(material, s, triaxiality));
  }
  const mask whole = less(spent, broadcast(1));
  const real damage = choose(whole, s.damage, broadcast(1));
  store(to[FAILURE_FRACTION], n, real_min(spent, broadcast(1)));
  store_sym(to[DAMAGE_TENSOR], n, sym_choose(whole, load_sym(to[DAMAGE_TENSOR], n), used_identity(hydro->dimension)));
  store(to[DAMAGE], n, damage);
  return damage;
}
