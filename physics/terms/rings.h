// Axisymmetry. A node is a ring about the x axis, and has the ring's whole mass. Kernels stay those of the plane.
//
// A pair's force is that between the two nodes' sections, over the circumference midway between them. So it is equal
// and opposite, and the energy pass and the ticks need know nothing of it. What is left is the hoop stress, which
// pushes each ring by itself, at its own cost.
#pragma once
#include "physics/smoothing/kernel_sample.h"

// In node spacings. A ring on the axis would have a section without bound.
#define LEAST_RADIUS 0.05

KERNEL_FN real radius_at(const HydroView *hydro, real y, real inverse_h) {
  return real_max(real_abs(y), broadcast(LEAST_RADIUS / hydro->nodes_per_h) / inverse_h);
}

KERNEL_FN real ring_radius(const HydroView *hydro, Nodes n) {
  return radius_at(hydro, load_component(hydro->field.of[POSITION], 1, n), load(hydro->field.of[INVERSE_H], n));
}

KERNEL_FN real over_circumference(real x, real radius) { return x / (broadcast(2 * M_PI) * real_abs(radius)); }

// The mass that kernel sums take: with rings, that of a unit length of one.
KERNEL_FN real section_mass(const HydroView *hydro, Nodes n) {
  const real mass = load(hydro->field.of[MASS], n);
  return hydro->features & RINGS ? over_circumference(mass, ring_radius(hydro, n)) : mass;
}

// A mirror image's radius is negative.
KERNEL_FN void record_radius(Record *r, real *radius) { record_member(r, radius, 2); }

// Equation 30. Across the axis, it is what keeps a plane wave plane for the inner ring, which is the lighter.
KERNEL_FN real pair_radius(Pair pair, real a, real b) {
  const real mean = 0.5f * (a + real_abs(b));
  return choose(less(b, zero()) & less(mean, pair.s.x.y), -0.5f * real_abs(a + b), mean);
}

// The factor on a pair's force, where masses are whole rings'.
KERNEL_FN real ring_factor(Pair pair, real a, real b) { return over_circumference(pair_radius(pair, a, b) / a, b); }

// A ring has no pair with its own far side, so that viscosity is here. It spares what a smooth flow explains.
KERNEL_FN real axis_viscosity(const HydroView *hydro, Nodes n, real radius, real radial_stretching) {
  const View *field = hydro->field.of;
  const real inverse_h = load(field[INVERSE_H], n);
  const real nearness = positive_part(1 - radius * inverse_h * broadcast(2 / hydro->kernel.extent));
  const real closing =
      positive_part(radius * real_min(radial_stretching, zero()) - load_component(field[VELOCITY], 1, n));
  return nearness * inverse_h * closing *
         (broadcast(hydro->viscosity.linear) * load(field[SOUND_SPEED], n) +
          broadcast(hydro->viscosity.quadratic) * closing);
}
