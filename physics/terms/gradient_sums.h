// What a node sums with its own kernel alone, for the grad-h term, the velocity gradient and the ideal smoothing scale.
#pragma once
#include "physics/smoothing/asph.h"
#include "physics/terms/rings.h"
#include "physics/terms/switches.h"

// Over the pairs, these lack the kernel's units. Completed, they lack det H, and with ASPH B and M lack H^2.
typedef struct {
  real count;
  real w, q_slope;
  real moment;
  Tensor b;
  Sym m;
  Sym second_moment;
} GradientSums;

KERNEL_FN void record_omega_sums(Record *r, GradientSums *sums) {
  record_real(r, &sums->w);
  record_real(r, &sums->q_slope);
}

KERNEL_FN void record_flow_sums(Record *r, Form form, GradientSums *sums) {
  record_real(r, &sums->count);
  record_real(r, &sums->moment);
  record_tensor(r, &sums->b);
  if (form & CORRECTED_GRADIENT) record_sym(r, &sums->m);
  if (form & ASPH) record_sym(r, &sums->second_moment);
}

KERNEL_FN void add_to_omega(Sample k, real weight, GradientSums *sums) {
  sums->w += weight * k.w;
  sums->q_slope += weight * k.q * k.slope;
}

// Equation 4, with the other end's mass and its part in the moment. Where the trace of the gradient is all that is
// wanted, B's upper half takes the lower.
KERNEL_FN void add_to_flow(Form form, Pair pair, Sample k, Vec v, real mass, real moment, GradientSums *sums) {
  const Separation s = pair.s;
  const Vec weighted = vec_scale(mass * k.gradient, s.x);
  sums->count += keep(pair.live, broadcast(1));
  sums->moment += moment;
  if (form & TRACE_ONLY) {
    sums->b.x = vec_add_scaled(sums->b.x, v.x, weighted);
    sums->b.x.y += v.y * weighted.x;
    sums->b.x.z += v.z * weighted.x;
    sums->b.y.y += v.y * weighted.y;
    sums->b.y.z += v.y * weighted.z;
    sums->b.y.z += v.z * weighted.y;
    sums->b.z.z += v.z * weighted.z;
  } else {
    sums->b = tensor_add(sums->b, tensor_outer(v, weighted));
  }
  if (form & CORRECTED_GRADIENT) sums->m = sym_add(sums->m, sym_outer(s.x, weighted));
  if (!(form & ASPH)) return;
  const Vec n = vec_scale(s.inverse_r, s.x);
  sums->second_moment =
      sym_add(sums->second_moment, sym_outer(n, vec_scale(moment * k.slope * s.inverse_r * square(s.inverse_r), n)));
}

KERNEL_FN GradientSums completed(const HydroView *hydro, Form form, Scale scale, GradientSums sums) {
  const real slope_unit = broadcast(hydro->kernel.slope_unit), gradient_unit = slope_unit * eta_unit(form, scale);
  sums.w = broadcast(hydro->kernel.w_unit) * (sums.w + central_shape(&hydro->kernel));
  sums.q_slope *= slope_unit;
  sums.moment *= slope_unit;
  sums.b = tensor_scale(gradient_unit, sums.b);
  sums.m = sym_scale(gradient_unit, sums.m);
  sums.second_moment = sym_scale(square(slope_unit), sums.second_moment);
  return sums;
}

// Equation 3. With no neighbour in reach the force is 0 whatever this is.
KERNEL_FN real inverse_omega(const HydroView *hydro, const GradientSums *sums) {
  if (!hydro->grad_h) return broadcast(1);
  const real omega = sums->q_slope / (broadcast(hydro->dimension) * sums->w);
  return omega / (omega * omega + broadcast(1e-30));
}

#define FOR_FORCE_READS DIVERGENCE, VORTICITY, SOUND_SPEED
#define FOR_FORCE_WRITES INVERSE_OMEGA, BALSARA_FACTOR

// Balsara's factor is that of the previous evaluation, so call this before store_flow.
KERNEL_FN void store_for_force(const HydroView *hydro, Nodes n, const GradientSums *sums) {
  const View *field = hydro->field.of;
  store(field[INVERSE_OMEGA], n, inverse_omega(hydro, sums));
  if (hydro->features & BALSARA) {
    store(field[BALSARA_FACTOR], n,
          balsara_factor(load(field[DIVERGENCE], n), load(field[VORTICITY], n), load(field[SOUND_SPEED], n),
                         load(field[INVERSE_H], n)));
  }
}

// Equation 5. Corrected, the gradient is exact for a linear field; that needs neighbours on enough sides.
KERNEL_FN Tensor velocity_gradient(Form form, int dimension, const GradientSums *sums, Scale scale, real density) {
  const real det = det_h(scale.inverse_h, dimension);
  const Tensor b = tensor_scale(det / density, sums->b);
  Sym factor = form & ASPH ? sym_square(scale.h) : sym_identity();
  if (form & CORRECTED_GRADIENT) {
    const Sym m = sym_fill_unused(sym_scale(det / density, sums->m), dimension);
    const real det_m = sym_determinant(m), size = real_abs(form & ASPH ? det_m * square(det) : det_m);
    const mask usable = less(broadcast(1 << dimension), sums->count) & less(broadcast(1e-10), size);
    factor = sym_choose(usable, sym_scale(1 / det_m, sym_adjugate(m)), factor);
  }
  return tensor_product(b, sym_full(factor));
}

#define FLOW_READS DENSITY, PRESSURE, SOUND_SPEED, ALPHA_LINEAR, ALPHA_QUADRATIC
#define FLOW_WRITES                                                                                                \
  DIVERGENCE, DENSITY_RATE, VORTICITY, VELOCITY_GRADIENT, ALPHA_LINEAR_RATE, ALPHA_QUADRATIC_RATE, IDEAL_H_TENSOR, \
      H_TENSOR_RATE, IDEAL_INVERSE_H, INVERSE_H_RATE

// Stores the gradient and what follows from it in a gas, and returns it.
KERNEL_FN Tensor store_flow(const HydroView *hydro, Form form, Nodes n, const GradientSums *sums, Scale scale) {
  const View *field = hydro->field.of;
  const real density = load(field[DENSITY], n);
  const Tensor in_plane = velocity_gradient(form, hydro->dimension, sums, scale, density);
  Tensor gradient = in_plane;
  if (form & RINGS) gradient.z.z = load_component(field[VELOCITY], 1, n) / ring_radius(hydro, n);
  const real divergence = tensor_trace(gradient);
  store(field[DIVERGENCE], n, divergence);
  store(field[DENSITY_RATE], n, -density * divergence);
  if (hydro->features & BALSARA) store(field[VORTICITY], n, vec_norm(tensor_curl(gradient)));
  if (hydro->features & KEEPS_GRADIENT) store_tensor(field[VELOCITY_GRADIENT], n, gradient);
  if (hydro->features & MORRIS_MONAGHAN) store_morris_monaghan_rates(field, n, divergence);

  const real shortfall = reach_shortfall(hydro, sums->moment), ideal = scale.inverse_h / ideal_growth(shortfall);
  if (form & ASPH) {
    store_sym(field[IDEAL_H_TENSOR], n,
              ideal_h_tensor(hydro, sums->second_moment, less_equal(broadcast(2), shortfall), ideal));
    store_sym(field[H_TENSOR_RATE], n, h_tensor_rate(scale.h, in_plane));
  } else {
    store(field[IDEAL_INVERSE_H], n, limit_inverse_h(hydro, ideal));
    store(field[INVERSE_H_RATE], n, -scale.inverse_h * tensor_trace(in_plane) / broadcast(hydro->dimension));
  }
  return gradient;
}
