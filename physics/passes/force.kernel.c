// The second pass of a derivative evaluation: pressure, stress and viscous forces, their work, conduction and XSPH.
#include "physics/material/interface.h"
#include "physics/material/liquid.h"
#include "physics/solid/pair_stress.h"
#include "physics/viscosity/viscosity.h"

#define PASS force_pass
typedef PassArgs Args;

typedef struct {
  Vec x, v;
  Scale scale;
  real mass, det_h, density, inverse_density;
  real pressure_term;     // P / (Omega rho^2)
  real pressure, energy;  // for conduction, which a solid escapes by a pressure of 0
  real material;
  real contact_side;
  Viscous viscous;
  StressTerms stress;
  Bond bond;
} In;

typedef struct {
  Vec acceleration, xsph_velocity;
  real energy_rate, conduction_rate, xsph_weight;
  real viscous_pressure;
} Out;

KERNEL_FN Form form_of(const Args *args) {
  const unsigned features = args->hydro.features;
  const unsigned kept = features & KEEPS_PAIR_FORCE ? ANY_COMPATIBLE : 0;
  const unsigned materials =
      features & (CONDUCTION | BLENDED_MASSES | CONJUGATE) ? SEVERAL_MATERIALS | BLENDED_MASSES : 0;
  return args->hydro.viscosity.form |
         (features & (CONJUGATE | WETTED_GRIPS | ASPH | XSPH | TENSILE_CORRECTION | STRENGTH | DAMAGEABLE | CONDUCTION |
                      CUBIC_KERNELS | kept | materials));
}
// clang-format off
#define FAST_FORMS(DO)                                                        \
  DO(sph, CUBIC_KERNELS | CONDUCTION | BY_PRECISION(0, COMPATIBLE))                                         \
  DO(lean, CUBIC_KERNELS | BALSARA)                                           \
  DO(sph_limited, LIMITED_VISCOSITY | CONDUCTION | COMPATIBLE)                \
  DO(spheral, CUBIC_KERNELS | LIMITED_VISCOSITY | XSPH | COMPATIBLE_WEIGHTED) \
  DO(solid, CUBIC_KERNELS | LIMITED_VISCOSITY | STRENGTH | TENSILE_CORRECTION | COMPATIBLE | CONJUGATE)
// clang-format on

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->x), record_vec(r, &in->v), record_real(r, &in->mass), record_real(r, &in->det_h);
  record_real(r, &in->density), record_real(r, &in->inverse_density), record_real(r, &in->pressure_term);
  record_scale(r, form, &in->scale), record_viscous(r, form, &in->viscous);
  if (form & CONDUCTION) record_real(r, &in->pressure), record_real(r, &in->energy);
  if (form & SEVERAL_MATERIALS) record_real(r, &in->material);
  if (form & WETTED_GRIPS) record_real(r, &in->contact_side);
  if (form & STRENGTH) record_stress(r, form, &in->stress);
  if (form & DAMAGEABLE) record_bond(r, &in->bond);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  record_vec(r, &out->acceleration), record_real(r, &out->energy_rate);
  if (form & CONDUCTION) record_real(r, &out->conduction_rate);
  if (form & XSPH) record_vec(r, &out->xsph_velocity), record_real(r, &out->xsph_weight);
  record_maxima(r), record_real(r, &out->viscous_pressure);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  in->x = load_position(field[POSITION], n), in->v = load_vec(field[VELOCITY], n), in->mass = load(field[MASS], n);
  in->scale = load_scale(field, form, n), in->det_h = det_h(in->scale.inverse_h, args->hydro.dimension);
  in->density = load(field[DENSITY], n), in->inverse_density = 1 / in->density, in->pressure = load(field[PRESSURE], n);
  const real factor = load(field[INVERSE_OMEGA], n) * square(in->inverse_density);
  in->pressure_term = in->pressure * factor;
  if (form & STRENGTH) in->stress = load_stress(&args->hydro, form, n, factor, in->pressure_term);
  if (form & WETTED_GRIPS) in->contact_side = contact_side(&args->hydro, n);
  if (form & DAMAGEABLE) in->bond = load_bond(field, n);
  load_viscous(field, form, n, &in->viscous);
  if (form & CONDUCTION) in->energy = load(field[ENERGY], n);
  if (form & SEVERAL_MATERIALS) {
    in->material = signed_material(&args->hydro, n);
    in->pressure = keep(has_trait(&args->hydro, n, TRAIT_FLUID), in->pressure);
  }
}

// What the two ends of a pair share.
typedef struct {
  Pair pair;
  Separation s;
  Vec v;
  Coefficients coefficients;
  real tensor_onset, coupling;
} Link;

// One end's F, as -(radial * Sample.along + oblique).
typedef struct {
  real radial;
  Vec oblique;
  real unfelt;  // the part of v_ij . -F that a crack keeps out of the energy rate
} Push;

// Also notes that end's viscous pressure.
KERNEL_FN Push push_of(const HydroView *hydro, Form form, const Link *link, const In *end, const In *other, Sample k,
                       real closing, Out *sum) {
  const real viscous_pull =
      form & VISCOSITY_KERNEL ? sample(&hydro->viscosity.kernel, form, link->pair, link->s, end->scale).pull : k.pull;
  Push push = {zero(), vec_of(zero()), zero()};
  real viscous = zero();
  if (!(form & TENSOR_VISCOSITY)) {
    viscous = viscous_energy(link->coefficients, &end->viscous, closing);
    sum->viscous_pressure = real_max(end->density * viscous, sum->viscous_pressure);
  } else if (any_lane(positive(link->tensor_onset))) {
    const Tensor t = tensor_scale(link->tensor_onset,
                                  viscous_energy_tensor(link->coefficients, &end->viscous, link->s, link->v, k.q));
    const real greatest = vec_greatest(vec_abs(vec(t.x.x, t.y.y, t.z.z)));
    sum->viscous_pressure = real_max(end->density * greatest, sum->viscous_pressure);
    push.oblique = vec_scale(0.5f * end->inverse_density * end->det_h * viscous_pull, tensor_times(t, k.along));
  }
  const real half_pi = half_viscosity(viscous, end->inverse_density), pull = end->det_h * k.pull;

  const mask contact = is_contact(end->contact_side, other->contact_side);
  real pressure = end->pressure_term;
  if (form & WETTED_GRIPS) pressure = choose(contact, positive_part(pressure), pressure);
  Vec stress = vec_of(zero());
  if (form & STRENGTH) {
    stress = vec_scale(pull, stress_push(hydro, form, &end->stress, pressure, link->coupling, k));
    if (form & WETTED_GRIPS) stress = vec_choose(contact, vec_of(zero()), stress);
    push.oblique = vec_add(push.oblique, stress);
  } else if (form & TENSILE_CORRECTION) {
    pressure += repulsion(hydro, k) * positive_part(-pressure);
  }
  push.radial =
      form & VISCOSITY_KERNEL ? pressure * pull + half_pi * (end->det_h * viscous_pull) : (pressure + half_pi) * pull;
  if (form & DAMAGEABLE)
    push.unfelt = (1 - link->coupling) * vec_dot(link->v, vec_add_scaled(stress, pressure * pull, k.along));
  if (!(form & (BLENDED_MASSES | CONJUGATE))) return push;
  const Blend near = {end->material, end->mass, end->density}, far = {other->material, other->mass, other->density};
  const real share = mass_share(form, near, far);
  const Push blended = {share * push.radial, vec_scale(share, push.oblique), share * push.unfelt};
  return blended;
}

// Both of these add the pair's force and its work, and keep what the energy pass needs.
KERNEL_FN void add_radial_force(const Args *args, Form form, const Link *link, const In *a, const In *b, real push_a,
                                real push_b, Out *to_a, Out *to_b) {
  const real push = push_a + push_b, approach = vec_dot(link->v, link->s.x);
  to_a->acceleration = vec_add_scaled(to_a->acceleration, b->mass * push, link->s.x);
  to_b->acceleration = vec_scale(-a->mass * push, link->s.x);
  to_a->energy_rate -= b->mass * approach * push_a;
  to_b->energy_rate -= a->mass * approach * push_b;
  if (form & ANY_COMPATIBLE) pair_store(args->pair_force, 0, link->pair, form & COMPATIBLE ? push_a : push);
  if ((form & COMPATIBLE) && link->pair.both_ends) pair_store(args->pair_force, 1, link->pair, push_b);
}

KERNEL_FN void add_oblique_force(const Args *args, Form form, const Link *link, const In *a, const In *b, Vec push_a,
                                 Vec push_b, Out *to_a, Out *to_b) {
  const Vec push = vec_add(push_a, push_b);
  to_a->acceleration = vec_add_scaled(to_a->acceleration, b->mass, push);
  to_b->acceleration = vec_scale(-a->mass, push);
  to_a->energy_rate -= b->mass * vec_dot(link->v, push_a);
  to_b->energy_rate -= a->mass * vec_dot(link->v, push_b);
  if (form & ANY_COMPATIBLE) pair_store_vec(args->pair_force, 0, link->pair, form & COMPATIBLE ? push_a : push);
  if ((form & COMPATIBLE) && link->pair.both_ends) pair_store_vec(args->pair_force, 3, link->pair, push_b);
}

// Price's conduction: the heat that a gains, over both masses.
KERNEL_FN real conducted_heat(const HydroView *hydro, Form form, Separation s, const In *a, const In *b, Sample k_a,
                              Sample k_b) {
  const real pull_a = a->det_h * k_a.pull, pull_b = b->det_h * k_b.pull;
  const real slopes =
      form & ASPH ? vec_norm(vec_add_scaled(vec_scale(pull_a, k_a.along), pull_b, k_b.along)) : s.r * (pull_a + pull_b);
  const real density = 0.5f * (a->density + b->density), jump = real_abs(a->pressure - b->pressure);
  const real speed_over_density = jump * rsqrt_or_zero((jump * density) * square(density));
  const real heat = broadcast(0.5 * hydro->conduction) * (b->energy - a->energy) * slopes * speed_over_density;
  return form & SEVERAL_MATERIALS ? keep(equal(a->material, b->material), heat) : heat;
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  const HydroView *hydro = &args->hydro;
  const Separation s = pair.s;
  const Vec v = vec_sub(a->v, b->v);
  const Link link = {pair,
                     s,
                     v,
                     pair_coefficients(&hydro->viscosity, form, &a->viscous, &b->viscous),
                     form & TENSOR_VISCOSITY ? tensor_onset(s, v, &a->viscous, &b->viscous) : zero(),
                     form & DAMAGEABLE ? damage_coupling(&a->bond, &b->bond, s.x, s.inverse_r) : broadcast(1)};
  const Sample k_a = sample(&hydro->kernel, form, pair, s, a->scale),
               k_b = sample(&hydro->kernel, form, pair, s, b->scale);
  const Closing closing = closing_speeds(hydro, form, pair, s.x, v, &a->viscous, &b->viscous, k_a, k_b);
  const Push push_a = push_of(hydro, form, &link, a, b, k_a, closing.a, to_a),
             push_b = push_of(hydro, form, &link, b, a, k_b, closing.b, to_b);
  if (form & OBLIQUE_FORCE) {
    add_oblique_force(args, form, &link, a, b, vec_add_scaled(push_a.oblique, push_a.radial, k_a.along),
                      vec_add_scaled(push_b.oblique, push_b.radial, k_b.along), to_a, to_b);
  } else {
    add_radial_force(args, form, &link, a, b, push_a.radial, push_b.radial, to_a, to_b);
  }

  if (form & DAMAGEABLE) to_a->energy_rate += b->mass * push_a.unfelt, to_b->energy_rate += a->mass * push_b.unfelt;

  if (form & CONDUCTION) {
    const real heat = conducted_heat(hydro, form, s, a, b, k_a, k_b);
    to_a->conduction_rate += b->mass * heat;
    to_b->conduction_rate -= a->mass * heat;
  }
  if (form & XSPH) {
    const real weight =
        0.5f * (a->mass * a->inverse_density * a->det_h * k_a.w + b->mass * b->inverse_density * b->det_h * k_b.w);
    to_a->xsph_weight += weight, to_a->xsph_velocity = vec_add_scaled(to_a->xsph_velocity, -weight, v);
    to_b->xsph_weight += weight, to_b->xsph_velocity = vec_scale(weight, v);
  }
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  store_vec(field[ACCELERATION], n, sum->acceleration);
  store(field[ENERGY_RATE], n, sum->energy_rate);
  store(field[VISCOUS_PRESSURE], n, sum->viscous_pressure);
  if (form & CONDUCTION) store(field[CONDUCTION_RATE], n, sum->conduction_rate);

  Vec motion = load_vec(field[VELOCITY], n);
  if (form & XSPH) {
    const real volume = load(field[MASS], n) / load(field[DENSITY], n);
    const real self = volume * det_h(load(field[INVERSE_H], n), hydro->dimension) * central_value(&hydro->kernel);
    motion = vec_add_scaled(motion, freedom(hydro, n) / (sum->xsph_weight + self), sum->xsph_velocity);
  }
  store_vec(field[POSITION_RATE], n, motion);
}

#include "kernels/pair_pass.h"
