// Axisymmetry. A node is a ring about the x axis, and has the ring's whole mass. Kernels stay those of the plane.
//
// A pair's force is that between the two nodes' sections, over the circumference midway between them. So it is equal
// and opposite, and its work is found as in a plane. What is left, mostly the hoop stress, pushes each ring by itself,
// at the cost of its own energy.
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

// Equation 30: the radii whose circumferences a pair's force acts on.
typedef struct {
  real shared;  // for the part that is equal and opposite
  real a, b;    // for the whole radial force on each end
} PairRadii;

// A gas's light inner rings would turn any error near the axis into a jet. So across it, the shared radius keeps a
// plane wave plane for the inner ring; and near it, the radial force is the plane's. Integrated densities are unstable
// with either, and an even pressure balances only if all pairs agree.
KERNEL_FN bool is_plane_at_axis(Form form) { return !(form & (CONJUGATE | STRENGTH)); }

KERNEL_FN PairRadii pair_radii(const HydroView *hydro, Form form, Pair pair, real a, real signed_b, real inverse_h) {
  const real b = real_abs(signed_b), mean = 0.5f * (a + b);
  const real supports = mean * inverse_h / broadcast(hydro->kernel.extent);
  const mask across = less(signed_b, zero()) & less(mean, pair.s.x.y);
  const real plane = is_plane_at_axis(form) ? clamp(0.5f * (3 - supports), 0, 1) : zero();
  const real rest = choose(across, zero(), (1 - plane) * mean);
  const PairRadii radii = {choose(across, -0.5f * plane * real_abs(a - b), mean), rest + plane * a, rest + plane * b};
  return radii;
}

// Otherwise a ring has no pair with its own far side, so that viscosity is here. It spares what a smooth
// flow explains.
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
