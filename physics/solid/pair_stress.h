// A solid's part in the force of one end of a pair, and Monaghan's correction against clumping in tension.
#pragma once
#include "kernels/math/eigen.h"
#include "physics/smoothing/kernel_sample.h"
#include "physics/solid/bond.h"

// The sph scheme tempers the correction. It spares an even lattice, whose waves it would slow by 4%. It at most cancels
// the tension. And it fades at small strains, where on uneven nodes it would build up stress out of nothing.
#define REPULSION_ONSET 1.5f
#define FULL_REPULSION_STRAIN 0.02

// The tensors are over Omega rho^2.
typedef struct {
  Tensor deviatoric;  // with the correction of strain.h, if any
  Sym tension;        // the positive part of the whole stress
  real strength;      // of the correction, from 0 to 1
} StressTerms;

KERNEL_FN void record_stress(Record *r, Form form, StressTerms *terms) {
  record_tensor(r, &terms->deviatoric);
  if (form & TENSILE_CORRECTION) record_sym(r, &terms->tension), record_real(r, &terms->strength);
}

KERNEL_FN Sym tension_of(Sym deviatoric, real pressure) {
  return sym_positive_part(sym_add_scaled(deviatoric, -pressure, sym_identity()));
}

KERNEL_FN StressTerms load_stress(const HydroView *hydro, Form form, Nodes n, real factor, real pressure_term) {
  const View *field = hydro->field.of;
  const Sym deviatoric = sym_scale(factor, load_sym(field[STRESS], n));
  StressTerms terms = {
      form & CONJUGATE ? tensor_scale(factor, load_tensor(field[CORRECTED_STRESS], n)) : sym_full(deviatoric),
      form & TENSILE_CORRECTION ? tension_of(deviatoric, pressure_term) : deviatoric, broadcast(1)};
  if ((form & TENSILE_CORRECTION) && hydro->tempered_repulsion) {
    const real full = broadcast(FULL_REPULSION_STRAIN) * square(load(field[SOUND_SPEED], n));
    terms.strength = clamp(divide_or_zero(sym_trace(terms.tension) * load(field[DENSITY], n), full), 0, 1);
  }
  return terms;
}

// The share of the tension that becomes repulsion. It is steep, so that it acts only on nodes that are too close.
KERNEL_FN real repulsion(const HydroView *hydro, Sample k) {
  const real crowding = square(square(k.w * broadcast(hydro->inverse_w_at_spacing)));
  return hydro->tempered_repulsion ? clamp(broadcast(hydro->tensile_correction) * (crowding - REPULSION_ONSET), 0, 1)
                                   : broadcast(hydro->tensile_correction) * crowding;
}

// What the deviatoric stress and the correction add to the pressure term, applied to Sample.along.
KERNEL_FN Vec stress_push(const HydroView *hydro, Form form, const StressTerms *terms, real pressure_term,
                          real coupling, Sample k) {
  const Tensor passed = tensor_scale(coupling, terms->deviatoric);
  if (!(form & TENSILE_CORRECTION)) return vec_scale(broadcast(-1), tensor_times(passed, k.along));
  const mask cracked = less(coupling, broadcast(1));
  const Sym tension = (form & DAMAGEABLE) && any_lane(cracked)
                          ? sym_choose(cracked, tension_of(symmetric_part(passed), pressure_term), terms->tension)
                          : terms->tension;
  return tensor_times(tensor_sub(sym_full(sym_scale(terms->strength * repulsion(hydro, k), tension)), passed), k.along);
}
