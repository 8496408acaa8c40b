// How the sph scheme couples two materials whose nodes differ in mass, and nodes whose integrated densities differ.
//
// A node's density counts another material's nodes at its own mass. A force that counted them at theirs would blow a
// light fluid off a heavy one at equal pressure. Counting them at the harmonic mean balances there, as the density-
// weighted pressure of Adami, Hu and Adams does, and keeps the heavy side's stiffness from shaking the light nodes.
// An integrated density keeps its jumps, which a summed one smooths, so within a material it needs the same.
#pragma once
#include "kernels/pair.h"
#include "physics/hydro.h"

// Counted from 1, and negative if its density is summed.
KERNEL_FN real signed_material(const HydroView *hydro, Nodes n) {
  const real counted = 1 + load(hydro->field.of[MATERIAL], n);
  return choose(has_trait(hydro, n, TRAIT_SUMMED), -counted, counted);
}

typedef struct {
  real material, mass, density;
} Blend;

KERNEL_FN Blend blend_of(real material, real mass, real density) {
  const Blend blend = {material, mass, density};
  return blend;
}

// The factor on the other end's mass, in what one end sums.
KERNEL_FN real mass_share(Form form, Blend own, Blend other) {
  if (!(form & (BLENDED_MASSES | CONJUGATE))) return broadcast(1);
  real a = broadcast(1), b = broadcast(1);
  if (form & CONJUGATE) a = own.density, b = other.density;
  if (form & SEVERAL_MATERIALS) {
    const mask same = equal(own.material, other.material), integrated = same & positive(own.material);
    a = choose(integrated, a, broadcast(1)), b = choose(integrated, b, broadcast(1));
    if (form & BLENDED_MASSES) a = choose(same, a, own.mass), b = choose(same, b, other.mass);
  }
  return 2 * a / (a + b);
}
