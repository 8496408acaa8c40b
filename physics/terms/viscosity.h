// Monaghan and Gingold's artificial viscosity: plain, limited, and as a tensor.
#pragma once
#include "kernels/math/eigen.h"
#include "physics/smoothing/kernel_sample.h"

// Keeps mu finite as two nodes meet; in units of eta squared.
#define VISCOSITY_SOFTENING ((scalar)0.01)

// What the viscosity reads of a node. Gradients are those of the previous evaluation.
typedef struct {
  real linear, quadratic;  // Cl c / (2 rho) and Cq / (2 rho), with the factors of 1 / h that mu lacks
  real half_balsara, alpha_linear, alpha_quadratic;
  real sound_speed;
  Tensor gradient;  // where forces are radial, only the upper half of its symmetric part
} Viscous;

KERNEL_FN bool reads_whole_gradient(Form form) { return form & (ASPH | TENSOR_VISCOSITY); }

KERNEL_FN void record_viscous(Record *r, Form form, Viscous *node) {
  record_real(r, &node->linear);
  record_real(r, &node->quadratic);
  record_real(r, &node->half_balsara);  // there is room, so it can be a free option
  if (form & ANY_SWITCH) record_real(r, &node->alpha_linear), record_real(r, &node->alpha_quadratic);
  if (form & TENSOR_VISCOSITY) record_real(r, &node->sound_speed);
  if (!(form & VISCOSITY_READS_GRADIENT)) return;
  if (reads_whole_gradient(form)) {
    record_tensor(r, &node->gradient);
  } else {
    record_upper_half(r, &node->gradient);
  }
}

#define VISCOUS_READS SOUND_SPEED, BALSARA_FACTOR, ALPHA, ALPHA_LINEAR, ALPHA_QUADRATIC, PREVIOUS_VELOCITY_GRADIENT
KERNEL_FN void load_viscous(const HydroView *hydro, Form form, Nodes n, Scale scale, real inverse_density,
                            Viscous *node) {
  const View *field = hydro->field.of;
  const real unit = form & TENSOR_VISCOSITY ? broadcast(1) : eta_unit(form, scale);
  node->sound_speed = load(field[SOUND_SPEED], n);
  node->linear = broadcast(hydro->viscosity.linear / 2) * inverse_density * unit * node->sound_speed;
  node->quadratic = broadcast(hydro->viscosity.quadratic / 2) * inverse_density * unit * unit;
  node->half_balsara = form & BALSARA ? 0.5f * load(field[BALSARA_FACTOR], n) : zero();
  if (form & ANY_SWITCH) {
    const bool one_alpha = hydro->features & CULLEN_DEHNEN;
    node->alpha_linear = load(field[one_alpha ? ALPHA : ALPHA_LINEAR], n);
    node->alpha_quadratic = load(field[one_alpha ? ALPHA : ALPHA_QUADRATIC], n);
  }
  if (!(form & VISCOSITY_READS_GRADIENT)) return;
  node->gradient = load_tensor(field[PREVIOUS_VELOCITY_GRADIENT], n);
  if (!reads_whole_gradient(form)) node->gradient = sym_full(symmetric_part(node->gradient));
}

// Half of van Leer's limiter, from the slopes that the two ends see along the pair, times their sum. Nodes that are
// closer than the wanted spacing get their viscosity back.
KERNEL_FN real limited_slope(real slope_a, real slope_b, real spacings) {
  const real product = slope_a * slope_b, crowding = positive_part(1 - spacings) * 5;
  const real slope = keep(positive(product), 2 * product / (slope_a + slope_b));
  return any_lane(positive(crowding)) ? slope * decay(square(crowding)) : slope;
}

// What the two ends of a pair share.
typedef struct {
  Vec u;          // equation 9: v_ij, less what a linear extrapolation from both ends explains if it is limited
  real approach;  // u . x_ij
  real linear, quadratic;  // the switches' factors
  real tensor_onset;
} ViscousPair;

KERNEL_FN ViscousPair viscous_pair(const HydroView *hydro, Form form, Pair pair, Vec v, const Viscous *a,
                                   const Viscous *b, real least_q) {
  const Vec x = pair.s.x;
  const real balsara = form & BALSARA ? a->half_balsara + b->half_balsara : broadcast(1);
  ViscousPair shared = {v, vec_dot(v, x), balsara, balsara, zero()};
  if (form & ANY_SWITCH) {
    shared.linear *= 0.5f * (a->alpha_linear + b->alpha_linear);
    shared.quadratic *= 0.5f * (a->alpha_quadratic + b->alpha_quadratic);
  }
  // The tensor acts on closing pairs, and comes on over a small range of speed, so that round-off cannot flip it.
  if (form & TENSOR_VISCOSITY) {
    const real closing = -shared.approach * pair.s.inverse_r,
               full = broadcast(1e-3) * (a->sound_speed + b->sound_speed);
    shared.tensor_onset = keep(positive(closing), real_min(closing / full, broadcast(1)));
  }
  if (!(form & LIMITED_VISCOSITY)) return shared;
  const real spacings = choose(pair.live, least_q * broadcast(hydro->nodes_per_h), broadcast(1));
  if (form & ASPH) {
    const Vec change_a = tensor_times(a->gradient, x), change_b = tensor_times(b->gradient, x);
    const real slope_a = vec_dot(x, change_a), slope_b = vec_dot(x, change_b);
    const real limiter =
        keep(positive(slope_a * slope_b), limited_slope(slope_a, slope_b, spacings) / (slope_a + slope_b));
    shared.u = vec_add_scaled(v, -limiter, vec_add(change_a, change_b));
  } else {
    const real slope_a = sym_quadratic(upper_half(a->gradient), x), slope_b = sym_quadratic(upper_half(b->gradient), x);
    shared.approach -= limited_slope(slope_a, slope_b, spacings);
  }
  return shared;
}

// Equation 8: Pi / 2 for one end.
KERNEL_FN real viscosity_term(Form form, const ViscousPair *shared, const Viscous *end, Sample k) {
  const real approach = form & ASPH ? vec_dot(shared->u, k.eta) : shared->approach;
  const real mu = real_min(approach, zero()) / (square(k.q) + VISCOSITY_SOFTENING);
  if (!(form & ANY_SWITCH)) return shared->linear * mu * (end->quadratic * mu - end->linear);
  return mu * (shared->quadratic * end->quadratic * mu - shared->linear * end->linear);
}

// Equation 10: the same as a tensor, from the end's gradient with the pair's own in place of the column along the pair,
// less any expansion.
KERNEL_FN Tensor tensor_viscosity_term(const ViscousPair *shared, const Viscous *end, Separation s, real q) {
  const Vec n = vec_scale(s.inverse_r, s.x);
  const real h = divide_or_zero(s.r, q);
  const Vec column = vec_sub(vec_scale(divide_or_zero(s.r, square(s.r) + VISCOSITY_SOFTENING * h * h), shared->u),
                             tensor_times(end->gradient, n));
  const Tensor sigma = tensor_add(end->gradient, tensor_outer(column, n));
  const Tensor mu = tensor_scale(h, tensor_sub(sigma, sym_full(sym_positive_part(symmetric_part(sigma)))));
  return tensor_scale(shared->tensor_onset,
                      tensor_sub(tensor_scale(shared->quadratic * end->quadratic, tensor_product(mu, mu)),
                                 tensor_scale(shared->linear * end->linear, tensor_transpose(mu))));
}
