// The first pass of a derivative evaluation: the sums of gradient_sums.h, and the strain of liquids and solids.
#include "physics/material/interface.h"
#include "physics/material/liquid.h"
#include "physics/solid/bond.h"
#include "physics/solid/strain.h"
#include "physics/solid/stress.h"
#include "physics/terms/contact.h"
#include "physics/terms/gradient_sums.h"
#include "physics/ticks/lag.h"

#define PASS gradient_pass
#define SHARES POSITION, VELOCITY, MASS, DENSITY, SCALE_READS, BOND_SHARES, HEAD_SHARES, LAG_SHARES, BODY, FIRST_SECTION
#define READS STRESS, SHEAR_MODULUS, FOR_FORCE_READS, FLOW_READS
#define WRITES FOR_FORCE_WRITES, FLOW_WRITES, EXPOSURE, STRESS_RATE, STRESS_CORRECTION, HOOP_PUSH, SURFACE_FIELDS
typedef PassArgs Args;
#define READS_VOLUME (SEVERAL_MATERIALS | LIQUIDS | FREE_CONTACT | RINGS)

typedef struct {
  Vec x, v;
  Scale scale;
  real material, mass, density, volume, radius, first_section, body;
  Head head;
  Bond bond;
  Lag lag;
} In;

typedef struct {
  GradientSums gradient;
  real cover, inflow, gas_count;  // see liquid.h
  Vec flare;                      // what the pairs' radii add to the sum of the kernel's gradients
  SurfaceSums surface;
  real foreign_trace;  // what other bodies would add to that of B
} Out;

KERNEL_FN Form form_of(const Args *args) {
  const Features features = args->hydro.features;
  return ((features & RINGS) && !(features & CONJUGATE) ? features & STRENGTH : 0) |
         (features & (CONJUGATE | LIQUIDS | MIXTURE | CORRECTED_GRADIENT | TRACE_ONLY | ASPH | DAMAGEABLE |
                      KNOWN_KERNELS | LAGGED | RINGS | FREE_CONTACT));
}
// clang-format off
#define SOLID (CORRECTED_GRADIENT | CUBIC_KERNELS | CONJUGATE)
#define FAST_FORMS(DO) \
  DO(sph, CORRECTED_GRADIENT | CUBIC_KERNELS | TRACE_ONLY, 0) \
  DO(cubic, CORRECTED_GRADIENT | CUBIC_KERNELS, 0) \
  DO(quintic, CORRECTED_GRADIENT | QUINTIC_KERNELS, 0) \
  DO(lean, CUBIC_KERNELS, 0) \
  DO(any_kernel, 0, CORRECTED_GRADIENT | KNOWN_KERNELS | TRACE_ONLY) \
  DO(asph, CORRECTED_GRADIENT | ASPH, KNOWN_KERNELS) \
  DO(liquid, CORRECTED_GRADIENT | CONJUGATE | LIQUIDS, KNOWN_KERNELS) \
  DO(mixture, CORRECTED_GRADIENT | CONJUGATE | LIQUIDS | MIXTURE, KNOWN_KERNELS) \
  DO(solid, SOLID, 0) \
  DO(brittle, SOLID | DAMAGEABLE, 0) \
  DO(brittle_mixture, SOLID | DAMAGEABLE | MIXTURE, 0) \
  DO(gas_rings, CORRECTED_GRADIENT | QUINTIC_KERNELS | RINGS, 0) \
  DO(solid_rings, SOLID | RINGS, DAMAGEABLE) \
  DO(bodies, SOLID | FREE_CONTACT, 0) \
  DO(lagged_liquid, CORRECTED_GRADIENT | CONJUGATE | LIQUIDS | LAGGED, KNOWN_KERNELS) \
  DO(lagged_solid, SOLID | LAGGED, 0)
// clang-format on

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->x);
  record_real(r, &in->mass);
  record_vec(r, &in->v);
  record_scale(r, form, &in->scale);
  if (form & SEVERAL_MATERIALS) record_real(r, &in->material);
  if (form & CONJUGATE) record_real(r, &in->density);
  if (form & READS_VOLUME) record_real(r, &in->volume);
  if (form & RINGS) record_radius(r, &in->radius);
  if ((form & RINGS) && (form & SEVERAL_MATERIALS)) record_real(r, &in->first_section);
  if (form & FREE_CONTACT) record_real(r, &in->body);
  if (form & LIQUIDS) record_head(r, &in->head);
  if (form & DAMAGEABLE) record_bond(r, &in->bond);
  if (form & LAGGED) record_lag(r, &in->lag);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  record_omega_sums(r, &out->gradient);
  record_flow_sums(r, form, &out->gradient);
  if (form & LIQUIDS) record_real(r, &out->cover), record_real(r, &out->inflow), record_real(r, &out->gas_count);
  if (form & RINGS) record_vec(r, &out->flare);
  if (!(form & FREE_CONTACT)) return;
  record_vec(r, &out->surface.outward), record_real(r, &out->surface.cover), record_real(r, &out->foreign_trace);
  record_maxima(r), record_real(r, &out->surface.nearest);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  in->x = load_position(field[POSITION], n);
  in->v = load_vec(field[VELOCITY], n);
  in->mass = section_mass(&args->hydro, n);
  in->scale = load_scale(field, form, n);
  if (form & LIQUIDS) in->head = load_head(&args->hydro, n);
  if (form & DAMAGEABLE) in->bond = load_bond(field, n);
  if (form & LAGGED) in->lag = load_lag(&args->hydro, STATE_LAG, n);
  if (form & SEVERAL_MATERIALS) in->material = signed_material(&args->hydro, n);
  if (form & CONJUGATE) in->density = load(field[DENSITY], n);
  if (form & READS_VOLUME) in->volume = in->mass / load(field[DENSITY], n);
  if (form & RINGS) in->radius = ring_radius(&args->hydro, n), in->first_section = load(field[FIRST_SECTION], n);
  if (form & FREE_CONTACT) in->body = signed_body(&args->hydro, n);
}

// What the two ends share. The sign is 1 for the first and -1 for the second.
typedef struct {
  Vec v;
  real excess;
  PairRadii radii;
} Shared;

KERNEL_FN void add_neighbor(const HydroView *hydro, Form form, Pair pair, const Shared *both, float sign, const In *own,
                            const In *other, Out *sum) {
  Sample k = sample(&hydro->kernel, form, pair, own->scale);
  const Vec direction = vec_scale(broadcast(sign), k.direction);
  if (form & LIQUIDS) sum->cover += other->volume * k.w;
  if (form & FREE_CONTACT) {
    add_to_surface(pair, k, direction, other->volume, equal(own->body, other->body), &sum->surface);
    pair.live &= are_neighbors(own->body, other->body);
    k.w = keep(pair.live, k.w), k.slope = keep(pair.live, k.slope), k.gradient = keep(pair.live, k.gradient);
  }
  const mask alike = form & SEVERAL_MATERIALS ? equal(own->material, other->material) : pair.live;
  // In the moment, another material's nodes count by their volume.
  const real moment =
      form & SEVERAL_MATERIALS ? choose(alike, k.slope, k.slope * other->volume / own->volume) : k.slope;
  const real share =
      mass_share(form, blend_of(own->material, form & RINGS ? own->first_section : own->mass, own->density),
                 blend_of(other->material, form & RINGS ? other->first_section : other->mass, other->density));
  const real mass = other->mass * share,
             widening = form & RINGS ? (sign > 0 ? both->radii.a : both->radii.b) / own->radius : broadcast(1);
  real weight = broadcast(1);
  if (form & RINGS) {
    // The other's section over the own. Across a jump of density, the force of an even pressure goes by volume.
    const mask smooth =
        alike & less(form & SEVERAL_MATERIALS ? own->material : broadcast(form & CONJUGATE ? 1 : -1), zero());
    const real ratio = choose(smooth, other->mass / own->mass, other->volume / own->volume);
    sum->flare = vec_add_scaled(sum->flare, 2 * own->mass * ratio * (1 - widening) * k.gradient, direction);
    // A ring that nears the axis grows in section, and must be pushed back the harder.
    weight = ratio;
  }
  add_to_omega(k, weight, &sum->gradient);
  // Another body's motion strains nothing, since it passes no stress; it only squeezes.
  const real straining =
      form & FREE_CONTACT ? keep(equal(real_abs(own->body), real_abs(other->body)), mass * widening) : mass * widening;
  add_to_flow(form, pair, k, both->v, straining, moment, &sum->gradient);
  if (form & FREE_CONTACT)
    sum->foreign_trace += (mass * widening - straining) * k.gradient * vec_dot(both->v, k.direction);
  if (!(form & LIQUIDS)) return;
  sum->gas_count += keep(pair.live, other->head.gas);
  sum->inflow += keep(alike, other->volume * k.slope * pair.s.inverse_r * (sign * both->excess));
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  Vec v = vec_sub(a->v, b->v);
  if (form & LAGGED) {  // to the time of the row's own state; a tick only gathers
    pair.s = separation_of(vec_add_scaled(pair.s.x, -a->lag.time, v));
    v = vec_add_scaled(v, -a->lag.time, vec_sub(a->lag.acceleration, b->lag.acceleration));
  }
  if (form & DAMAGEABLE) v = vec_scale(damage_coupling(&a->bond, &b->bond, pair.s.x, pair.s.inverse_r), v);
  Shared both = {v, form & LIQUIDS ? excess_head(&a->head, &b->head, pair.s.x) : zero(), {zero(), zero(), zero()}};
  if (form & RINGS) {
    both.radii =
        pair_radii(&args->hydro, form, pair, a->radius, b->radius, real_min(a->scale.inverse_h, b->scale.inverse_h));
  }
  add_neighbor(&args->hydro, form, pair, &both, 1, a, b, to_a);
  add_neighbor(&args->hydro, form, pair, &both, -1, b, a, to_b);
}

KERNEL_FN real liquid_density_rate(const HydroView *hydro, Nodes n, const Out *sum, Scale scale) {
  const View *field = hydro->field.of;
  const real self = section_mass(hydro, n) / load(field[DENSITY], n) * central_shape(&hydro->kernel);
  const real cover = choose(positive(sum->gas_count), broadcast(1), w_norm(hydro, scale) * (sum->cover + self));
  const real exposed = keep(has_trait(hydro, n, TRAIT_LIQUID), exposure(hydro, n, cover));
  const real inflow = det_h(scale.inverse_h, hydro->dimension) * broadcast(hydro->kernel.slope_unit) * sum->inflow;
  store(field[EXPOSURE], n, exposed);
  return seepage(hydro, n, inflow) - surface_relaxation(hydro, n, exposed, cover);
}

// Equation 2. An integrated density must be conjugate to the force, which uses the plain gradient of the kernel.
// Following the corrected divergence, a free surface would store more energy than the force puts in, and blow up.
KERNEL_FN real conjugate_density_rate(const HydroView *hydro, Form form, const GradientSums *sums, Scale scale) {
  const real trace = tensor_trace(form & ASPH ? tensor_product(sums->b, sym_full(sym_square(scale.h))) : sums->b);
  return -det_h(scale.inverse_h, hydro->dimension) * trace * inverse_omega(hydro, sums);
}

// Equation 13. Returns the hoop's deviatoric stress over the radius, as the force weighs them.
KERNEL_FN real store_stress_rate(const HydroView *hydro, Form form, Nodes n, const GradientSums *sums, Scale scale,
                                 Tensor gradient, Vec flare) {
  const View *field = hydro->field.of;
  const Sym stress = load_sym(field[STRESS], n);
  real curvature = flare.y * inverse_omega(hydro, sums);
  if (form & CONJUGATE) {
    const real factor = det_h(scale.inverse_h, hydro->dimension) / load(field[DENSITY], n);
    const real inverse = inverse_omega(hydro, sums);
    const Sym m = between_scales(form, scale, sym_scale(factor, sums->m));
    const Sym correction = between_scales(
        form, scale,
        form & CORRECTED_GRADIENT ? bounded_inverse(m, hydro->dimension) : sym_scale(inverse, sym_identity()));
    // A surface node counts for as much of a node in the stress's force as in the pressure's.
    const real weight =
        form & CORRECTED_GRADIENT ? sym_trace(m) / broadcast(hydro->dimension) : divide_or_zero(broadcast(1), inverse);
    store_sym(field[STRESS_CORRECTION], n, sym_scale(weight, correction));
    gradient = tensor_product(tensor_scale(factor, sums->b), sym_full(correction));
    if (form & RINGS) {
      const real own = tensor_times(corrected_stress(form, scale, sym_identity(), correction, 2), flare).y;
      gradient.z.z = own * load_component(field[VELOCITY], 1, n);
      curvature = weight * own;
    }
  }
  store_sym(field[STRESS_RATE], n, stress_rate(stress, load(field[SHEAR_MODULUS], n), gradient, hydro->dimension));
  return curvature * hoop_component(stress);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const Scale scale = load_scale(field, form, n);
  const GradientSums sums = completed(hydro, form, scale, sum->gradient);
  store_for_force(hydro, n, &sums);
  const Tensor gradient = store_flow(hydro, form, n, &sums, scale);
  if (form & FREE_CONTACT) store_surface(hydro, form, n, &sum->surface, scale);
  // Equation 31. Inside a body the curvature is 1 / r, and it is summed so that an even stress pushes nothing.
  const real density = load(field[DENSITY], n);
  const Vec flare = vec_scale(gradient_norm(hydro, form, scale) / density, sum->flare);
  const real curvature = flare.y * inverse_omega(hydro, &sums);
  real hoop_tension = zero();
  if (!(form & TRACE_ONLY) && (hydro->features & STRENGTH))
    hoop_tension = store_stress_rate(hydro, form, n, &sums, scale, gradient, flare);
  if (form & RINGS) {
    const real viscous =
        is_plane_at_axis(form) ? zero() : axis_viscosity(hydro, n, ring_radius(hydro, n), gradient.y.y);
    store(field[HOOP_PUSH], n, (load(field[PRESSURE], n) * curvature - hoop_tension) / density + viscous);
  }
  if (!(form & CONJUGATE)) return;
  real rate = conjugate_density_rate(hydro, form, &sums, scale);
  if (form & FREE_CONTACT) {  // another body cannot stretch this one, since it passes no tension
    const real squeeze = -gradient_norm(hydro, form, scale) * sum->foreign_trace * inverse_omega(hydro, &sums);
    rate += choose(positive(load(field[PRESSURE], n)), squeeze, positive_part(squeeze));
  }
  if (form & RINGS) rate -= density * curvature * load_component(field[VELOCITY], 1, n);
  if (form & LIQUIDS) rate += liquid_density_rate(hydro, n, sum, scale);
  store_where(has_trait(hydro, n, TRAIT_INTEGRATED), field[DENSITY_RATE], n, rate);
}

#include "kernels/pair_pass.h"
