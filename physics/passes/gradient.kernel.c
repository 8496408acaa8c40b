// The first pass of a derivative evaluation: all that a node sums with its own kernel alone. That is the grad-h term,
// the velocity gradient with the rates that follow from it, and the moment for the ideal smoothing scale.
#include "physics/material/interface.h"
#include "physics/material/liquid.h"
#include "physics/smoothing/asph.h"
#include "physics/solid/bond.h"
#include "physics/solid/strain.h"
#include "physics/solid/stress.h"
#include "physics/terms/switches.h"

#define PASS gradient_pass
typedef PassArgs Args;

typedef struct {
  Vec x, v;
  Scale scale;
  real material, mass, density, volume;
  Head head;
  Bond bond;
} In;

typedef struct {
  real w, q_slope, moment, count, cover, inflow, gas_count;
  Tensor b;  // the velocity gradient's sum, and its correction's; both without det H, and with ASPH without H^2
  Sym m;
  Sym second_moment;
} Out;

KERNEL_FN Form form_of(const Args *args) {
  return args->hydro.features & (CONJUGATE | LIQUIDS | SEVERAL_MATERIALS | BLENDED_MASSES | CORRECTED_GRADIENT | ASPH |
                                 DAMAGEABLE | CUBIC_KERNELS);
}
#define FAST_FORMS(DO)                        \
  DO(sph, CORRECTED_GRADIENT | CUBIC_KERNELS) \
  DO(lean, CUBIC_KERNELS) DO(sph_limited, CORRECTED_GRADIENT) DO(solid, CORRECTED_GRADIENT | CUBIC_KERNELS | CONJUGATE)

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->x), record_real(r, &in->mass), record_vec(r, &in->v), record_scale(r, form, &in->scale);
  if (form & SEVERAL_MATERIALS) record_real(r, &in->material);
  if (form & CONJUGATE) record_real(r, &in->density);
  if (form & (SEVERAL_MATERIALS | LIQUIDS)) record_real(r, &in->volume);
  if (form & LIQUIDS) record_head(r, &in->head);
  if (form & DAMAGEABLE) record_bond(r, &in->bond);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  record_real(r, &out->w), record_real(r, &out->q_slope), record_real(r, &out->moment), record_real(r, &out->count);
  record_tensor(r, &out->b);
  if (form & LIQUIDS) record_real(r, &out->cover), record_real(r, &out->inflow), record_real(r, &out->gas_count);
  if (form & CORRECTED_GRADIENT) record_sym(r, &out->m);
  if (form & ASPH) record_sym(r, &out->second_moment);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  in->x = load_position(field[POSITION], n), in->v = load_vec(field[VELOCITY], n);
  in->mass = load(field[MASS], n), in->scale = load_scale(field, form, n);
  if (form & LIQUIDS) in->head = load_head(&args->hydro, n);
  if (form & DAMAGEABLE) in->bond = load_bond(field, n);
  if (form & SEVERAL_MATERIALS) in->material = signed_material(&args->hydro, n);
  if (form & CONJUGATE) in->density = load(field[DENSITY], n);
  if (form & (SEVERAL_MATERIALS | LIQUIDS)) in->volume = in->mass / load(field[DENSITY], n);
}

KERNEL_FN void add_neighbor(const HydroView *hydro, Form form, Pair pair, Vec v, real excess, const In *own,
                            const In *other, Out *sum) {
  const Separation s = pair.s;
  const Sample k = sample(&hydro->kernel, form, pair, own->scale);
  const mask alike = form & SEVERAL_MATERIALS ? equal(own->material, other->material) : pair.live;
  real moment = k.slope;  // another material's nodes count by their volume
  if (form & SEVERAL_MATERIALS) moment = choose(alike, moment, moment * other->volume / own->volume);
  sum->w += k.w;
  sum->q_slope += k.q * k.slope;
  sum->moment += moment;
  sum->count += keep(pair.live, broadcast(1));
  if (form & LIQUIDS) {
    sum->cover += other->volume * k.w;
    sum->gas_count += keep(pair.live, other->head.gas);
    sum->inflow += keep(alike, other->volume * k.slope * s.inverse_r * excess);
  }
  if (form & ASPH) {
    const Vec n = vec_scale(s.inverse_r, s.x);
    sum->second_moment =
        sym_add(sum->second_moment, sym_outer(n, vec_scale(moment * k.slope * s.inverse_r * square(s.inverse_r), n)));
  }

  const real share = mass_share(form, blend_of(own->material, own->mass, own->density),
                                blend_of(other->material, other->mass, other->density));
  const Vec weighted = vec_scale(other->mass * share * k.gradient, s.x);
  sum->b = tensor_add(sum->b, tensor_outer(v, weighted));
  if (form & CORRECTED_GRADIENT) sum->m = sym_add(sum->m, sym_outer(s.x, weighted));
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  Vec v = vec_sub(a->v, b->v);
  if (form & DAMAGEABLE) v = vec_scale(damage_coupling(&a->bond, &b->bond, pair.s.x, pair.s.inverse_r), v);
  const real excess = form & LIQUIDS ? excess_head(&a->head, &b->head, pair.s.x) : zero();
  add_neighbor(&args->hydro, form, pair, v, excess, a, b, to_a);
  add_neighbor(&args->hydro, form, pair, v, -excess, b, a, to_b);
}

// Gives the sums the units that the kernel's shape lacks, and the node's own part.
KERNEL_FN Out completed(const HydroView *hydro, Form form, Nodes n, Scale scale, Out sum) {
  const real w_unit = broadcast(hydro->kernel.w_unit), slope_unit = broadcast(hydro->kernel.slope_unit);
  const real self = central_shape(&hydro->kernel), gradient_unit = slope_unit * eta_unit(form, scale);
  sum.w = w_unit * (sum.w + self);
  sum.q_slope *= slope_unit;
  sum.moment *= slope_unit;
  sum.b = tensor_scale(gradient_unit, sum.b);
  sum.m = sym_scale(gradient_unit, sum.m);
  sum.second_moment = sym_scale(square(slope_unit), sum.second_moment);
  if (form & LIQUIDS)
    sum.cover = w_unit * (sum.cover + load(hydro->field.of[MASS], n) / load(hydro->field.of[DENSITY], n) * self);
  sum.inflow *= slope_unit;
  return sum;
}

// Equation 3.
KERNEL_FN real inverse_omega(const HydroView *hydro, const Out *sum) {
  if (!hydro->grad_h) return broadcast(1);
  const real omega = sum->q_slope / (broadcast(hydro->dimension) * sum->w);
  return choose(positive(sum->count), omega / (omega * omega + broadcast(1e-30)), broadcast(1));
}

// Equation 5. Corrected, the gradient is exact for a linear field; that needs neighbours on enough sides.
KERNEL_FN Tensor velocity_gradient(Form form, int dimension, const Out *sum, Scale scale, real density) {
  const real det = det_h(scale.inverse_h, dimension);
  const Tensor b = tensor_scale(det / density, sum->b);
  Sym factor = form & ASPH ? sym_square(scale.h) : sym_identity();
  if (form & CORRECTED_GRADIENT) {
    const Sym m = sym_fill_unused(sym_scale(det / density, sum->m), dimension);
    const real det_m = sym_determinant(m), size = real_abs(form & ASPH ? det_m * square(det) : det_m);
    const mask usable = less(broadcast(1 << dimension), sum->count) & less(broadcast(1e-10), size);
    factor = sym_choose(usable, sym_scale(1 / det_m, sym_adjugate(m)), factor);
  }
  return tensor_product(b, sym_full(factor));
}

// An integrated density must be conjugate to the force, which uses the plain gradient of the kernel. Following the
// corrected divergence, a free surface would store more energy than the force puts in, and blow up.
KERNEL_FN real density_rate(const HydroView *hydro, Form form, Nodes n, const Out *sum, Scale scale, real divergence) {
  const View *field = hydro->field.of;
  const real density = load(field[DENSITY], n), det = det_h(scale.inverse_h, hydro->dimension);
  if (!(form & CONJUGATE)) return -density * divergence;
  const real trace = tensor_trace(form & ASPH ? tensor_product(sum->b, sym_full(sym_square(scale.h))) : sum->b);
  real conjugate = -det * trace * inverse_omega(hydro, sum);
  if (form & LIQUIDS) {
    const real cover = choose(positive(sum->gas_count), broadcast(1), det * sum->cover);  // a gas fills any void
    const real exposed = keep(has_trait(hydro, n, TRAIT_LIQUID), exposure(hydro, n, cover));
    store(field[EXPOSURE], n, exposed);
    conjugate += seepage(hydro, n, det * sum->inflow) - surface_relaxation(hydro, n, exposed, cover);
  }
  return choose(has_trait(hydro, n, TRAIT_INTEGRATED), conjugate, -density * divergence);
}

KERNEL_FN void finish_stress(const HydroView *hydro, Form form, Nodes n, const Out *sum, Scale scale, Tensor gradient) {
  const View *field = hydro->field.of;
  const Sym stress = load_sym(field[STRESS], n);
  if (form & CONJUGATE) {
    const real factor = det_h(scale.inverse_h, hydro->dimension) / load(field[DENSITY], n);
    const real inverse = inverse_omega(hydro, sum);
    const Sym m = between_scales(form, scale, sym_scale(factor, sum->m));
    const Sym correction = between_scales(
        form, scale,
        form & CORRECTED_GRADIENT ? bounded_inverse(m, hydro->dimension) : sym_scale(inverse, sym_identity()));
    // A surface node counts for as much of a node in the stress's force as in the pressure's.
    const real weight =
        form & CORRECTED_GRADIENT ? sym_trace(m) / broadcast(hydro->dimension) : divide_or_zero(broadcast(1), inverse);
    store_tensor(field[CORRECTED_STRESS], n,
                 corrected_stress(form, scale, sym_scale(weight, stress), correction, hydro->dimension));
    gradient = tensor_product(tensor_scale(factor, sum->b), sym_full(correction));
  }
  store_sym(field[STRESS_RATE], n, stress_rate(stress, load(field[SHEAR_MODULUS], n), gradient, hydro->dimension));
}

KERNEL_FN void finish_smoothing_scale(const HydroView *hydro, Form form, Nodes n, const Out *sum, Scale scale,
                                      Tensor gradient) {
  const View *field = hydro->field.of;
  const real shortfall = reach_shortfall(hydro, sum->moment), ideal = scale.inverse_h / ideal_growth(shortfall);
  if (form & ASPH) {
    store_sym(field[IDEAL_H_TENSOR], n,
              ideal_h_tensor(hydro, sum->second_moment, less_equal(broadcast(2), shortfall), ideal));
    store_sym(field[H_TENSOR_RATE], n, h_tensor_rate(scale.h, gradient));
  } else {
    store(field[IDEAL_INVERSE_H], n, limit_inverse_h(hydro, ideal));
    store(field[INVERSE_H_RATE], n, -scale.inverse_h * tensor_trace(gradient) / broadcast(hydro->dimension));
  }
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *over_pairs) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const Scale scale = load_scale(field, form, n);
  const Out whole = completed(hydro, form, n, scale, *over_pairs), *sum = &whole;
  const real density = load(field[DENSITY], n);
  const Tensor gradient = velocity_gradient(form, hydro->dimension, sum, scale, density);
  const real divergence = tensor_trace(gradient);

  // The viscosity sees the gradient of the previous evaluation.
  if (hydro->features & VISCOSITY_READS_GRADIENT)
    store_tensor(field[PREVIOUS_VELOCITY_GRADIENT], n, load_tensor(field[VELOCITY_GRADIENT], n));
  if (hydro->features & BALSARA) {
    store(field[BALSARA_FACTOR], n,
          balsara_factor(load(field[DIVERGENCE], n), load(field[VORTICITY], n), load(field[SOUND_SPEED], n),
                         scale.inverse_h));
    store(field[VORTICITY], n, vec_norm(tensor_curl(gradient)));
  }
  if (hydro->features & KEEPS_GRADIENT) store_tensor(field[VELOCITY_GRADIENT], n, gradient);
  if (hydro->features & MORRIS_MONAGHAN) store_morris_monaghan_rates(field, n, divergence);
  if (hydro->features & STRENGTH) finish_stress(hydro, form, n, sum, scale, gradient);
  store(field[DIVERGENCE], n, divergence);
  store(field[DENSITY_RATE], n, density_rate(hydro, form, n, sum, scale, divergence));
  store(field[INVERSE_OMEGA], n, inverse_omega(hydro, sum));
  finish_smoothing_scale(hydro, form, n, sum, scale, gradient);
}

#include "kernels/pair_pass.h"
