// The first pass: each node's moments, and the gradients, the support and the pull on its volume that follow from them.
#include "physics/schemes/accurate/passes.h"
#include "physics/smoothing/kernel_sample.h"
#include "physics/smoothing/smoothing.h"

#define PASS moment_pass
#define SHARES POSITION, VELOCITY, MASS, DENSITY, PRESSURE, INVERSE_H
#define READS SOUND_SPEED, HALF_AGE
#define WRITES                                                                                                \
  INVERSE_MOMENT, FLOW_GRADIENT, PRESSURE_GRADIENT, INTERIOR_SHARE, DIVERGENCE, DENSITY_RATE, INVERSE_H_RATE, \
      IDEAL_INVERSE_H, SUPPORT_COUNT
typedef PassArgs Args;

typedef struct {
  Vec x, v;
  real volume, pressure;
  Scale scale;
} In;

// Without the kernel's norm.
typedef struct {
  real number, cover, count;  // n, U, and the partners in the support
  Sym s;
  Tensor dv;
  Vec dp;
} Out;

KERNEL_FN Form form_of(const Args *args) { return args->hydro.features & KNOWN_KERNELS; }
// clang-format off
#define FAST_FORMS(DO) DO(cubic, CUBIC_KERNELS, 0) DO(quintic, QUINTIC_KERNELS, 0)
// clang-format on

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->x), record_real(r, &in->volume);
  record_vec(r, &in->v), record_real(r, &in->pressure);
  record_scale(r, form, &in->scale);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  (void)form;
  record_real(r, &out->number), record_real(r, &out->cover), record_real(r, &out->count);
  record_sym(r, &out->s), record_tensor(r, &out->dv), record_vec(r, &out->dp);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  in->x = load_position(field[POSITION], n), in->v = load_vec(field[VELOCITY], n);
  in->volume = volume_of(field, n), in->pressure = load(field[PRESSURE], n);
  in->scale = load_scale(field, form, n);
}

// Equation 20.
KERNEL_FN void add_neighbor(const HydroView *hydro, Form form, Pair pair, Vec y, const In *own, const In *other,
                            Out *sum) {
  const Sample k = sample(&hydro->kernel, form, pair, own->scale);
  const Vec weighted = vec_scale(other->volume * k.w, y);
  sum->number += k.w;
  sum->cover += other->volume * k.w;
  sum->count += keep(positive(k.w), broadcast(1));
  sum->s = sym_add(sum->s, sym_outer(y, weighted));
  sum->dv = tensor_add(sum->dv, tensor_outer(vec_sub(other->v, own->v), weighted));
  sum->dp = vec_add_scaled(sum->dp, other->pressure - own->pressure, weighted);
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  add_neighbor(&args->hydro, form, pair, vec_sub(vec_of(zero()), pair.s.x), a, b, to_a);
  add_neighbor(&args->hydro, form, pair, pair.s.x, b, a, to_b);
}

// Equation 21, in units of h. Only sheets, strings and lone nodes have a delta.
KERNEL_FN Sym guarded_inverse(Sym s, int dimension) {
  const double sigma = dimension == 3 ? 0.3 : dimension == 2 ? 0.4831 : 0.5;
  const Sym lifted = sym_fill_unused(sym_add_scaled(s, broadcast(1e-3 * sigma), sym_identity()), dimension);
  const real least = sym_determinant(lifted) / vec_sum(zero_in_unused(sym_diagonal(sym_adjugate(lifted)), dimension));
  const real delta = positive_part(broadcast(0.1 * sigma) - least);
  const Sym guarded = sym_fill_unused(sym_add_scaled(s, delta, sym_identity()), dimension);
  return sym_scale(1 / sym_determinant(guarded), sym_adjugate(guarded));
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const Scale scale = load_scale(field, form, n);
  const real norm = w_norm(hydro, scale), to_h = norm * square(scale.inverse_h), volume = volume_of(field, n);
  const Sym c = sym_scale(to_h, guarded_inverse(sym_scale(to_h, sum->s), hydro->dimension));
  const Tensor gradient = tensor_product(sum->dv, sym_full(c));
  const real divergence = tensor_trace(gradient), stretching = divergence / broadcast(hydro->dimension);
  store_sym(field[INVERSE_MOMENT], n, sym_scale(volume / square(scale.inverse_h), c));
  store_tensor(field[FLOW_GRADIENT], n, gradient);
  store_vec(field[PRESSURE_GRADIENT], n, sym_times(c, sum->dp));
  store(field[DIVERGENCE], n, divergence);
  store(field[INVERSE_H_RATE], n, -scale.inverse_h * stretching);
  store(field[SUPPORT_COUNT], n, sum->count);

  // Equation 25.
  const real self = central_shape(&hydro->kernel), span = span_of(args, n);
  const real number = norm * (sum->number + self), cover = norm * (sum->cover + volume * self);
  const real inverse_spacing = broadcast(hydro->nodes_per_h) * scale.inverse_h;
  const real wanted = side_of(cover / number, hydro->dimension) * inverse_spacing;
  const real growth = choose(positive(span), 0.5f * (1 + wanted), wanted) *
                      real_max(1 + broadcast(args->tau / 2) * stretching, broadcast(0.5));
  store(field[IDEAL_INVERSE_H], n, limit_inverse_h(hydro, scale.inverse_h / growth));
  const real interior = clamp(10 * cover - 8, 0, 1);
  const real pace =
      real_min(broadcast(0.1) * load(field[SOUND_SPEED], n) * inverse_spacing, divide_or_zero(broadcast(0.5), span));
  const real crowding = broadcast(0.8) * cover + broadcast(0.2) * number * volume - 1;
  store(field[INTERIOR_SHARE], n, interior);
  store(field[DENSITY_RATE], n, softness_of(field, n) * interior * pace * crowding * load(field[DENSITY], n));
}

#include "kernels/pair_pass.h"
