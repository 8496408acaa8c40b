// Price's artificial conduction of heat.
#pragma once
#include "physics/terms/pair_force.h"

typedef struct {
  real pressure, energy;  // a solid escapes by a pressure of 0
} Thermal;

KERNEL_FN void record_thermal(Record *r, End *end, Thermal *thermal) {
  record_real(r, &end->density), record_real(r, &thermal->pressure), record_real(r, &thermal->energy);
}

KERNEL_FN Thermal load_thermal(const HydroView *hydro, Form form, Nodes n) {
  Thermal thermal = {load(hydro->field.of[PRESSURE], n), load(hydro->field.of[ENERGY], n)};
  if (form & SEVERAL_MATERIALS) thermal.pressure = keep(has_trait(hydro, n, TRAIT_FLUID), thermal.pressure);
  return thermal;
}

// Equation 11: the heat that a gains, over m_a m_b and conduction_unit.
KERNEL_FN real conduction_term(Form form, const PairForce *force, const End *a, const End *b, Thermal of_a,
                               Thermal of_b) {
  const Sample k_a = force->a.k, k_b = force->b.k;
  const real gradients = form & ASPH ? vec_norm(vec_add_scaled(vec_scale(a->norm * k_a.gradient, k_a.direction),
                                                               b->norm * k_b.gradient, k_b.direction))
                                     : a->norm * k_a.slope + b->norm * k_b.slope;
  const real densities = a->density + b->density, jump = real_abs(of_a.pressure - of_b.pressure);
#ifdef ESTIMATES_ROOTS
  const real speed_over_density = jump * rsqrt_or_zero((jump * densities) * square(densities));
#else
  const real speed_over_density = real_sqrt(jump / (densities * square(densities)));
#endif
  const real heat = (of_b.energy - of_a.energy) * gradients * speed_over_density;
  return form & SEVERAL_MATERIALS ? keep(equal(a->material, b->material), heat) : heat;
}

// With the halves of the two means.
KERNEL_FN real conduction_unit(const HydroView *hydro) { return broadcast(M_SQRT2 * hydro->conduction); }
