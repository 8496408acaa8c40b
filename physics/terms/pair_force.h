// The force of a pair, put together from its terms. The force pass sums it, and the energy pass turns its work into
// heat.
#pragma once
#include "physics/material/interface.h"
#include "physics/material/liquid.h"
#include "physics/solid/bond.h"
#include "physics/terms/contact.h"
#include "physics/terms/stress.h"
#include "physics/terms/viscosity.h"

// What the force reads of a node.
typedef struct {
  Vec x, v;
  real mass;
  Scale scale;
  real norm;      // gradient_norm
  real pressure;  // over Omega rho^2
  real density, material, contact_side, radius, first_section;
  Viscous viscous;
  Stress stress;
  Bond bond;
  Surface surface;
} End;

// The features that decide a pair's force and conduction.
KERNEL_FN Form force_form(Features features) {
  const Features materials = features & (CONDUCTION | BLENDED_MASSES | CONJUGATE) ? MIXTURE : 0;
  const Features switched = features & ANY_SWITCH ? ANY_SWITCH : 0;  // a pair treats the two alike
  const Features signal = features & CONDUCTION ? GRAVITATION : 0;
  return switched | (features & (ANY_VISCOSITY | CONJUGATE | WETTED_GRIPS | ASPH | TENSILE_CORRECTION | STRENGTH |
                                 DAMAGEABLE | CONDUCTION | KNOWN_KERNELS | RINGS | FREE_CONTACT | materials | signal));
}

// The members that follow the position, the mass and the velocity.
KERNEL_FN void record_end(Record *r, Form form, End *end) {
  record_scale(r, form, &end->scale);
  record_real(r, &end->norm);
  record_real(r, &end->pressure);
  if (form & RINGS) record_radius(r, &end->radius);
  if (form & FREE_CONTACT) record_vec(r, &end->surface.normal);
  record_viscous(r, form, &end->viscous);
  if (form & SEVERAL_MATERIALS) record_real(r, &end->material);
  if (form & WETTED_GRIPS) record_real(r, &end->contact_side);
  if (form & STRENGTH) record_stress(r, form, &end->stress);
  if (form & DAMAGEABLE) record_bond(r, &end->bond);
  if ((form & RINGS) && (form & SEVERAL_MATERIALS)) record_real(r, &end->first_section);
  if (form & FREE_CONTACT) record_surface_scalars(r, &end->surface);
}

#define END_SHARES                                                                                                    \
  POSITION, VELOCITY, MASS, DENSITY, PRESSURE, INVERSE_OMEGA, FIXED_VELOCITY, STRESS, STRESS_CORRECTION, SCALE_READS, \
      VISCOUS_READS, BOND_SHARES, BODY, SURFACE_FIELDS, FIRST_SECTION
KERNEL_FN void load_end(const HydroView *hydro, Form form, Nodes n, End *end) {
  const View *field = hydro->field.of;
  end->x = load_position(field[POSITION], n);
  end->v = load_vec(field[VELOCITY], n);
  end->mass = load(field[MASS], n);
  end->scale = load_scale(field, form, n);
  end->norm = gradient_norm(hydro, form, end->scale);
  end->density = load(field[DENSITY], n);
  const real inverse_density = 1 / end->density, factor = over_omega_rho_squared(field, n, inverse_density);
  end->pressure = load(field[PRESSURE], n) * factor;
  load_viscous(hydro, form, n, end->scale, inverse_density, &end->viscous);
  if (form & SEVERAL_MATERIALS) end->material = signed_material(hydro, n);
  if (form & WETTED_GRIPS) end->contact_side = contact_side(hydro, n);
  if (form & STRENGTH) end->stress = load_stress(hydro, form, n, end->scale, factor, end->pressure);
  if (form & DAMAGEABLE) end->bond = load_bond(field, n);
  if (form & RINGS) end->radius = ring_radius(hydro, n), end->first_section = load(field[FIRST_SECTION], n);
  if (form & FREE_CONTACT) end->surface = load_surface(hydro, n);
}

KERNEL_FN Blend blend_at(Form form, const End *end) {
  return blend_of(end->material, form & RINGS ? end->first_section : end->mass, end->density);
}

// Equation 7 for one end: F = -(radial * x_ij + oblique). Without OBLIQUE_FORCE the second part is 0; with it, the
// first.
typedef struct {
  real radial;
  Vec oblique;
  Sample k;
  real half_viscosity;  // Pi / 2, or the greatest on its diagonal
  real crack_work;      // the part of v_ij . -F that a crack keeps out of the energy rate
} EndForce;

typedef struct {
  Vec v;                // v_ij
  real coupling;        // equation 15
  real extent;          // with rings or free contact, a factor on both kernels
  real hoop_a, hoop_b;  // with rings, what each end feels besides along y, for a unit of the other's mass
  ViscousPair viscous;
  EndForce a, b;
} PairForce;

KERNEL_FN void add_terms(const HydroView *hydro, Form form, Pair pair, const PairForce *both, const End *end,
                         const End *other, EndForce *force) {
  const Sample k = force->k;
  const KernelTable *own_table = &hydro->viscosity.kernel;
  const real viscous_gradient = form & VISCOSITY_KERNEL
                                    ? sample(own_table, form, pair, end->scale).gradient *
                                          broadcast(own_table->slope_unit / hydro->kernel.slope_unit)
                                    : k.gradient;
  const bool may_bear = form & (WETTED_GRIPS | FREE_CONTACT);
  mask contact = form & WETTED_GRIPS ? is_contact(end->contact_side, other->contact_side) : positive(zero());
  if (form & FREE_CONTACT) contact |= are_two_bodies(end->surface.body, other->surface.body);
  const real bearing = may_bear ? choose(contact, positive_part(end->pressure), end->pressure) : end->pressure;
  const real pressure = pressure_term(hydro, form, bearing, k);
  const real viscosity = form & TENSOR_VISCOSITY ? zero() : viscosity_term(form, &both->viscous, &end->viscous, k);
  real weight = end->norm * mass_share(form, blend_at(form, end), blend_at(form, other));
  if (form & FREE_CONTACT) weight *= both->extent;
  const real gradient = weight * k.gradient;
  force->half_viscosity = viscosity;
  force->radial = form & VISCOSITY_KERNEL ? pressure * gradient + viscosity * (weight * viscous_gradient)
                                          : (pressure + viscosity) * gradient;
  force->oblique = vec_scale(force->radial, k.direction);

  if (form & STRENGTH) {
    const Vec stress = vec_scale(may_bear ? choose(contact, zero(), gradient) : gradient,
                                 stress_term(hydro, form, &end->stress, bearing, both->coupling, k));
    force->oblique = vec_add(force->oblique, stress);
    if (form & DAMAGEABLE)
      force->crack_work =
          (1 - both->coupling) * vec_dot(both->v, vec_add_scaled(stress, pressure * gradient, k.direction));
  }
  if ((form & TENSOR_VISCOSITY) && any_lane(positive(both->viscous.tensor_onset))) {
    const Tensor t = tensor_viscosity_term(&both->viscous, &end->viscous, pair.s, k.q);
    force->half_viscosity = vec_greatest(vec_abs(vec(t.x.x, t.y.y, t.z.z)));
    force->oblique = vec_add_scaled(force->oblique, weight * viscous_gradient, tensor_times(t, k.direction));
  }
}

KERNEL_FN void add_contact(const HydroView *hydro, Pair pair, Vec normal, const End *a, const End *b,
                           PairForce *force) {
  const mask apart = are_apart(a->surface.body, b->surface.body);
  const Vec push =
      contact_push(pair, normal, force->v, &a->surface, &b->surface, a->density, b->density, hydro->dimension);
  const Vec half = vec_choose(apart, vec_scale(broadcast(0.5), push), vec_of(zero()));
  force->a.oblique = vec_add(force->a.oblique, half);
  force->b.oblique = vec_add(force->b.oblique, half);
}

KERNEL_FN void scale_force(real factor, EndForce *force) {
  force->radial *= factor;
  force->oblique = vec_scale(factor, force->oblique);
  force->crack_work *= factor;
}

// From the force between the sections to that between the rings.
KERNEL_FN void revolve(const HydroView *hydro, Form form, Pair pair, const End *a, const End *b, PairForce *force) {
  const PairRadii radii =
      pair_radii(hydro, form, pair, a->radius, b->radius, real_min(a->scale.inverse_h, b->scale.inverse_h));
  const real unit = over_circumference(broadcast(1), a->radius * b->radius);
  const real outward = force->a.oblique.y + force->b.oblique.y;
  force->hoop_a = unit * (radii.a - radii.shared) * outward;
  force->hoop_b = unit * (radii.shared - radii.b) * outward;
  force->extent *= unit * radii.shared;
  scale_force(unit * radii.shared, &force->a);
  scale_force(unit * radii.shared, &force->b);
}

KERNEL_FN PairForce pair_force(const HydroView *hydro, Form form, Pair pair, const End *a, const End *b) {
  PairForce force;
  force.v = vec_sub(a->v, b->v);
  force.coupling = form & DAMAGEABLE ? damage_coupling(&a->bond, &b->bond, pair.s.x, pair.s.inverse_r) : broadcast(1);
  force.extent =
      form & FREE_CONTACT ? keep(are_neighbors(a->surface.body, b->surface.body), broadcast(1)) : broadcast(1);
  force.a.k = sample(&hydro->kernel, form, pair, a->scale);
  force.b.k = sample(&hydro->kernel, form, pair, b->scale);
  force.a.crack_work = force.b.crack_work = zero();
  force.viscous =
      viscous_pair(hydro, form, pair, force.v, &a->viscous, &b->viscous, real_min(force.a.k.q, force.b.k.q));
  const mask meeting = form & FREE_CONTACT ? are_two_bodies(a->surface.body, b->surface.body) : positive(zero());
  const bool any_meeting = (form & FREE_CONTACT) && any_lane(meeting);
  const Vec normal = any_meeting ? contact_normal(pair, &a->surface, &b->surface) : vec_of(zero());
  if (any_meeting) {
    force.viscous.u = vec_choose(meeting, vec_scale(vec_dot(force.v, normal), normal), force.viscous.u);
    force.viscous.approach = choose(meeting, vec_dot(force.viscous.u, pair.s.x), force.viscous.approach);
  }
  add_terms(hydro, form, pair, &force, a, b, &force.a);
  add_terms(hydro, form, pair, &force, b, a, &force.b);
  if (any_meeting) add_contact(hydro, pair, normal, a, b, &force);
  if (form & RINGS) revolve(hydro, form, pair, a, b, &force);
  return force;
}
