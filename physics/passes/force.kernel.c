// The second pass of a derivative evaluation: the force and its work, conduction and XSPH.
#include "physics/terms/conduction.h"

#define PASS force_pass
#define SHARES END_SHARES, ENERGY
#define READS FIXED_VELOCITY
#define WRITES ACCELERATION, POSITION_RATE, ENERGY_RATE, CONDUCTION_RATE, VISCOUS_PRESSURE, HOOP_PUSH
typedef PassArgs Args;
#ifndef SPH_SINGLE
#define DIVIDES_AHEAD
#endif

typedef struct {
  End end;
  Thermal thermal;
} In;
#define DISPLACEMENT(a, b) position_difference((a)->end.x, (b)->end.x)

typedef struct {
  Vec acceleration, xsph_velocity;
  real energy_rate, conduction_rate, xsph_weight, hoop_push;
  real half_viscosity;
} Out;

KERNEL_FN Form form_of(const Args *args) {
  const Features features = args->hydro.features;
  return force_form(features) | (features & (features & KEEPS_PAIR_FORCE ? XSPH | ANY_COMPATIBLE : XSPH));
}
// clang-format off
#define PLAIN (CUBIC_KERNELS | BY_PRECISION(0, COMPATIBLE))
#define FLAT (QUINTIC_KERNELS | LIMITED_VISCOSITY | CONDUCTION | COMPATIBLE)
#define SOLID (CUBIC_KERNELS | LIMITED_VISCOSITY | STRENGTH | TENSILE_CORRECTION | CONJUGATE | COMPATIBLE)
#define FREE (ANY_COMPATIBLE | CONDUCTION | GRAVITATION | KNOWN_KERNELS | BALSARA)
#define FAST_FORMS(DO) \
  DO(sph, PLAIN | CONDUCTION, 0) \
  DO(balsara, PLAIN | CONDUCTION | BALSARA, 0) \
  DO(star, PLAIN | CONDUCTION | GRAVITATION, 0) \
  DO(lean, CUBIC_KERNELS | BALSARA, 0) \
  DO(plain, 0, FREE) \
  DO(switched, ANY_SWITCH, FREE) \
  DO(flat, FLAT, 0) \
  DO(weighted, QUINTIC_KERNELS | LIMITED_VISCOSITY | COMPATIBLE_WEIGHTED, 0) \
  DO(limited, LIMITED_VISCOSITY, FREE | XSPH) \
  DO(asph, FLAT | ASPH, 0) \
  DO(liquid, FLAT | CONJUGATE, 0) \
  DO(liquid_3d, CUBIC_KERNELS | CONDUCTION | COMPATIBLE | CONJUGATE, 0) \
  DO(planet, CUBIC_KERNELS | CONDUCTION | GRAVITATION | COMPATIBLE | CONJUGATE | MIXTURE, 0) \
  DO(mixture, FLAT | CONJUGATE | MIXTURE, 0) \
  DO(solid, SOLID, 0) \
  DO(gas_rings, FLAT | RINGS, 0) \
  DO(solid_rings, SOLID | RINGS, 0) \
  DO(brittle_rings, SOLID | RINGS | DAMAGEABLE, 0) \
  DO(bodies, SOLID | FREE_CONTACT, 0) \
  DO(brittle, SOLID | DAMAGEABLE, 0) \
  DO(brittle_mixture, SOLID | DAMAGEABLE | MIXTURE, 0)
// clang-format on

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->end.x);
  record_real(r, &in->end.mass);
  record_vec(r, &in->end.v);
  record_end(r, form, &in->end);
  record_thermal(r, &in->end, &in->thermal);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  record_vec(r, &out->acceleration);
  record_real(r, &out->energy_rate);
  record_real(r, &out->conduction_rate);
  if (form & XSPH) record_vec(r, &out->xsph_velocity), record_real(r, &out->xsph_weight);
  if (form & RINGS) record_real(r, &out->hoop_push);
  record_maxima(r);
  record_real(r, &out->half_viscosity);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const HydroView *hydro = &args->hydro;
  load_end(hydro, form, n, &in->end);
  in->thermal = load_thermal(hydro, form, n);
}

// Both of these add equation 6, and keep what the energy pass needs.
KERNEL_FN void add_radial_force(const Args *args, Form form, Pair pair, const PairForce *force, const End *a,
                                const End *b, Out *to_a, Out *to_b) {
  const real both = force->a.radial + force->b.radial, approach = vec_dot(force->v, pair.s.x);
  to_a->acceleration = vec_add_scaled(to_a->acceleration, b->mass * both, pair.s.x);
  to_b->acceleration = vec_scale(-a->mass * both, pair.s.x);
  to_a->energy_rate -= b->mass * approach * force->a.radial;
  to_b->energy_rate -= a->mass * approach * force->b.radial;
  if (form & ANY_COMPATIBLE) pair_store(args->pair_force, 0, pair, form & COMPATIBLE ? force->a.radial : both);
  if ((form & COMPATIBLE) && pair.both_ends) pair_store(args->pair_force, 1, pair, force->b.radial);
}

KERNEL_FN void add_oblique_force(const Args *args, Form form, Pair pair, const PairForce *force, const End *a,
                                 const End *b, Out *to_a, Out *to_b) {
  const Vec both = vec_add(force->a.oblique, force->b.oblique);
  to_a->acceleration = vec_add_scaled(to_a->acceleration, b->mass, both);
  to_b->acceleration = vec_scale(-a->mass, both);
  to_a->energy_rate -= b->mass * (vec_dot(force->v, force->a.oblique) - force->a.crack_work);
  to_b->energy_rate -= a->mass * (vec_dot(force->v, force->b.oblique) - force->b.crack_work);
  if (form & ANY_COMPATIBLE) pair_store_vec(args->pair_force, 0, pair, form & COMPATIBLE ? force->a.oblique : both);
  if ((form & COMPATIBLE) && pair.both_ends) pair_store_vec(args->pair_force, 3, pair, force->b.oblique);
}

// The node's volume times det H, over the unit of the kernel's slope.
KERNEL_FN real xsph_volume(Form form, const End *end) {
  const real mass = form & RINGS ? over_circumference(end->mass, end->radius) : end->mass;
  return mass * end->norm / (end->density * eta_unit(form, end->scale));
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  const PairForce force = pair_force(&args->hydro, form, pair, &a->end, &b->end);
  to_a->half_viscosity = real_max(force.a.half_viscosity, to_a->half_viscosity);
  to_b->half_viscosity = force.b.half_viscosity;
  if (form & OBLIQUE_FORCE) {
    add_oblique_force(args, form, pair, &force, &a->end, &b->end, to_a, to_b);
  } else {
    add_radial_force(args, form, pair, &force, &a->end, &b->end, to_a, to_b);
  }
  if (form & RINGS) {
    to_a->hoop_push += b->end.mass * force.hoop_a;
    to_b->hoop_push += a->end.mass * force.hoop_b;
  }
  if (form & XSPH) {  // equation 12
    real weight = 0.5f * (xsph_volume(form, &a->end) * force.a.k.w + xsph_volume(form, &b->end) * force.b.k.w);
    if (form & FREE_CONTACT) weight = keep(are_neighbors(a->end.surface.body, b->end.surface.body), weight);
    to_a->xsph_weight += weight;
    to_b->xsph_weight += weight;
    to_a->xsph_velocity = vec_add_scaled(to_a->xsph_velocity, -weight, force.v);
    to_b->xsph_velocity = vec_scale(weight, force.v);
  }
  if (form & CONDUCTION) {
    const real heat = conduction_term(form, pair, &force, &a->end, &b->end, a->thermal, b->thermal);
    to_a->conduction_rate += b->end.mass * heat;
    to_b->conduction_rate -= a->end.mass * heat;
  }
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const real density = load(field[DENSITY], n);
  Vec motion = load_vec(field[VELOCITY], n);
  const real hoop = form & RINGS ? load(field[HOOP_PUSH], n) + sum->hoop_push : zero();
  if (form & RINGS) store(field[HOOP_PUSH], n, hoop);
  store_vec(field[ACCELERATION], n, vec_add(sum->acceleration, vec(zero(), hoop, zero())));
  store(field[ENERGY_RATE], n, form & RINGS ? sum->energy_rate - motion.y * hoop : sum->energy_rate);
  store(field[VISCOUS_PRESSURE], n, 2 * density * (density * sum->half_viscosity));
  if (form & CONDUCTION) store(field[CONDUCTION_RATE], n, conduction_unit(hydro) * sum->conduction_rate);

  if (form & XSPH) {
    const real det = det_h(load(field[INVERSE_H], n), hydro->dimension) * broadcast(hydro->kernel.slope_unit);
    const real self = section_mass(hydro, n) / density * det * central_shape(&hydro->kernel);
    motion = vec_add_scaled(motion, freedom(hydro, n) / (sum->xsph_weight + self), sum->xsph_velocity);
  }
  store_vec(field[POSITION_RATE], n, motion);
}

#include "kernels/pair_pass.h"
