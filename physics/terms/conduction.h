// Price's artificial conduction of heat.
#pragma once
#include "physics/terms/pair_force.h"

typedef struct {
  real pressure, energy;  // a solid escapes by making both 0
} Thermal;

KERNEL_FN void record_thermal(Record *r, End *end, Thermal *thermal) {
  record_real(r, &end->density), record_real(r, &thermal->pressure), record_real(r, &thermal->energy);
}

KERNEL_FN Thermal load_thermal(const HydroView *hydro, Form form, Nodes n) {
  Thermal thermal = {load(hydro->field.of[PRESSURE], n), load(hydro->field.of[ENERGY], n)};
  if (!(form & SEVERAL_MATERIALS)) return thermal;
  const mask fluid = has_trait(hydro, n, TRAIT_FLUID);
  thermal.pressure = keep(fluid, thermal.pressure), thermal.energy = keep(fluid, thermal.energy);
  return thermal;
}

// Both signals are a speed over the mean density, and over the root of 8.
KERNEL_FN real signal_of_pressure(real difference, real densities) {
  const real jump = real_abs(difference);
#ifdef ESTIMATES_ROOTS
  return jump * rsqrt_or_zero((jump * densities) * square(densities));
#else
  return real_sqrt(jump / (densities * square(densities)));
#endif
}

// Under gravity the pressure differs between nodes at rest, and would drain a star's core for ever.
KERNEL_FN real signal_of_motion(Pair pair, Vec v, real densities) {
  return broadcast(M_SQRT1_2) * real_abs(vec_dot(v, pair.s.x)) * pair.s.inverse_r / densities;
}

// Equation 11: the heat that a gains, over m_a m_b and conduction_unit.
KERNEL_FN real conduction_term(Form form, Pair pair, const PairForce *force, const End *a, const End *b, Thermal of_a,
                               Thermal of_b) {
  const Sample k_a = force->a.k, k_b = force->b.k;
  const real gradients = form & ASPH ? vec_norm(vec_add_scaled(vec_scale(a->norm * k_a.gradient, k_a.direction),
                                                               b->norm * k_b.gradient, k_b.direction))
                                     : a->norm * k_a.slope + b->norm * k_b.slope;
  const real densities = a->density + b->density;
  const real speed_over_density = form & GRAVITATION ? signal_of_motion(pair, force->v, densities)
                                                     : signal_of_pressure(of_a.pressure - of_b.pressure, densities);
  real heat = (of_b.energy - of_a.energy) * gradients * speed_over_density;
  if (form & (RINGS | FREE_CONTACT)) heat *= positive_part(force->extent);
  return form & SEVERAL_MATERIALS ? keep(equal(a->material, b->material), heat) : heat;
}

// With the halves of the two means.
KERNEL_FN real conduction_unit(const HydroView *hydro) { return broadcast(M_SQRT2 * hydro->conduction); }
