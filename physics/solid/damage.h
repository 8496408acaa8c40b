// Grady and Kipp's damage, in the tensor form of Benz and Asphaug.
#pragma once
#include "kernels/math/eigen.h"
#include "physics/hydro.h"
#include "physics/solid/flaws.h"
#include "physics/solid/stress.h"

// Over the longitudinal sound speed.
#define CRACK_SPEED 0.4

KERNEL_FN Flaws flaws_of_node(const View *field, int i) {
  const Flaws flaws = {READ(uint64_t, field[ID], i), READ(double, field[FLAW_COUNT], i),
                       READ(double, field[FLAW_VOLUME], i)};
  return flaws;
}

// The damage along one principal direction after cracks have grown by `growth` of the node's size, if all were active.
KERNEL_FN double grown_damage(const Material *material, Flaws flaws, double damage, double strain, double growth) {
  const double active = active_flaws(material, flaws, strain / (1 - damage)) / flaws.count;
  const double radius = cbrt(damage) + active * growth;
  return fmax(damage, fmin(active, radius * radius * radius));
}

KERNEL_FN Sym grow_along(const HydroView *hydro, Nodes n, Sym damage, real strain, Vec direction, real growth) {
  // Along a crack the damage is round-off, which its cube root would magnify.
  const real along = vec_norm(sym_times(damage, direction));
  const real before = keep(less(1e-9 * sym_largest_entry(damage), along), real_min(broadcast(1), along));
  const real weakest = load(hydro->field.of[WEAKEST_FLAW], n);
  const mask unbroken = less(before, broadcast(1)), strained = less_equal(weakest * (1 - before), strain);
  unsigned growing = mask_bits(first_lanes(n.count) & unbroken & strained);
  real after = before;
  for (; growing; growing &= growing - 1) {
    const int l = lowest_bit(growing), i = n.first + l;
    LANE(after, l) = grown_damage(material_of_node(hydro, i), flaws_of_node(hydro->field.of, i), LANE(before, l),
                                  LANE(strain, l), LANE(growth, l));
  }
  return sym_add_scaled(damage, after - before, sym_outer(direction, direction));
}

KERNEL_FN void order_pair(real *a, real *b, Vec *along_a, Vec *along_b) {
  const mask swap = less(*a, *b);
  const real greater = choose(swap, *b, *a);
  const Vec along_greater = vec_choose(swap, *along_b, *along_a);
  *b = choose(swap, *a, *b), *along_b = vec_choose(swap, *along_a, *along_b);
  *a = greater, *along_a = along_greater;
}

// The strain that activates flaws: the integral of the stress rate over G, or the stress over Young's modulus.
KERNEL_FN Sym flaw_strain(const HydroView *hydro, Nodes n) {
  const View *field = hydro->field.of;
  real elastic = zero();
  for (int l = 0; l < n.count; l++)
    LANE(elastic, l) = material_of_node(hydro, n.first + l)->damage_strain == STRAIN_BENZ_ASPHAUG;
  const real shear = load(field[SHEAR_MODULUS], n),
             bulk = load(field[DENSITY], n) * square(load(field[SOUND_SPEED], n)) - shear * (4.0 / 3);
  Sym deviatoric = load_sym(field[STRESS], n), integral = load_sym(field[PSEUDO_PLASTIC_STRAIN], n);
  if (hydro->features & RINGS) deviatoric.zz = hoop_component(deviatoric), integral.zz = hoop_component(integral);
  const Sym stress = sym_add_scaled(deviatoric, -load(field[PRESSURE], n), used_identity(volume_axes(hydro)));
  return sym_choose(positive(elastic), sym_scale(divide_or_zero(3 * bulk + shear, 9 * bulk * shear), stress), integral);
}

// Turns and grows the damage by the strain of the state before, and returns its largest eigenvalue.
KERNEL_FN real advance_damage(const HydroView *hydro, const View *to, Nodes n, real tau) {
  const View *from = hydro->field.of;
  const int d = volume_axes(hydro);
  const Tensor gradient = load_tensor(from[VELOCITY_GRADIENT], n);
  Sym damage = load_sym(from[DAMAGE_TENSOR], n);
  Eigen strain =
      sym_eigen(sym_scale(1 / real_max(1 - sym_trace(damage) / (double)d, broadcast(1e-10)), flaw_strain(hydro, n)));
  if (d > 1) order_pair(&strain.value.x, &strain.value.y, &strain.vector.x, &strain.vector.y);
  if (d > 2) order_pair(&strain.value.y, &strain.value.z, &strain.vector.y, &strain.vector.z);
  if (d > 2) order_pair(&strain.value.x, &strain.value.y, &strain.vector.x, &strain.vector.y);

  const real growth = tau * CRACK_SPEED * load(from[SOUND_SPEED], n) * load(from[INVERSE_H], n) / hydro->kernel.extent;
  damage = sym_add_scaled(damage, tau, corotation(gradient, damage));
  damage = grow_along(hydro, n, damage, strain.value.x, strain.vector.x, growth);
  if (d > 1) damage = grow_along(hydro, n, damage, strain.value.y, strain.vector.y, growth);
  if (d > 2) damage = grow_along(hydro, n, damage, strain.value.z, strain.vector.z, growth);
  const Eigen principal = sym_eigen(damage);
  const Vec value = limit_each(principal.value, zero(), broadcast(1));
  store_sym(to[DAMAGE_TENSOR], n, with_eigenvalues(principal, value));
  store(to[DAMAGE], n, vec_greatest(value));

  const Sym integral = load_sym(from[PSEUDO_PLASTIC_STRAIN], n);
  store_sym(to[PSEUDO_PLASTIC_STRAIN], n,
            sym_add_scaled(integral, tau, stress_rate(integral, broadcast(1), gradient, hydro->dimension)));
  return vec_greatest(value);
}
