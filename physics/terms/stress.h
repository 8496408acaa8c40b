// A solid's part in the force of one end of a pair.
#pragma once
#include "kernels/math/eigen.h"
#include "physics/solid/strain.h"
#include "physics/terms/pressure.h"

// The sph scheme fades the tensile correction at small strains, where on uneven nodes it would build up stress.
#define FULL_REPULSION_STRAIN 0.02

// The tensors are over Omega rho^2.
typedef struct {
  Tensor deviatoric;  // with the correction of strain.h, if any
  Sym tension;        // the positive part of the whole stress
  real fade;          // of the tensile correction, from 0 to 1
} Stress;

KERNEL_FN void record_stress(Record *r, Form form, Stress *stress) {
  record_tensor(r, &stress->deviatoric);
  if (form & TENSILE_CORRECTION) record_sym(r, &stress->tension), record_real(r, &stress->fade);
}

KERNEL_FN Sym tension_of(Sym deviatoric, real pressure) {
  return sym_positive_part(sym_add_scaled(deviatoric, -pressure, sym_identity()));
}

KERNEL_FN Stress load_stress(const HydroView *hydro, Form form, Nodes n, Scale scale, real factor, real pressure) {
  const View *field = hydro->field.of;
  const Sym deviatoric = sym_scale(factor, load_sym(field[STRESS], n));
  Stress stress = {form & CONJUGATE ? corrected_stress(form, scale, deviatoric, load_sym(field[STRESS_CORRECTION], n),
                                                       hydro->dimension)
                                    : sym_full(deviatoric),
                   form & TENSILE_CORRECTION ? tension_of(deviatoric, pressure) : deviatoric, broadcast(1)};
  if ((form & TENSILE_CORRECTION) && hydro->tempered_repulsion) {
    const real full = broadcast(FULL_REPULSION_STRAIN) * square(load(field[SOUND_SPEED], n));
    stress.fade = clamp(divide_or_zero(sym_trace(stress.tension) * load(field[DENSITY], n), full), 0, 1);
  }
  return stress;
}

// Equation 14: what the deviatoric stress and the correction add to the pressure's term, applied to Sample.direction.
KERNEL_FN Vec stress_term(const HydroView *hydro, Form form, const Stress *stress, real pressure, real coupling,
                          Sample k) {
  const Vec shear = vec_scale(-coupling, tensor_times(stress->deviatoric, k.direction));
  if (!(form & TENSILE_CORRECTION)) return shear;
  const real share = stress->fade * repulsion(hydro, k);
  if (!any_lane(positive(share))) return shear;  // few pairs are that close
  const mask cracked = less(coupling, broadcast(1)) & positive(share);
  Sym tension = stress->tension;
  if ((form & DAMAGEABLE) && any_lane(cracked))
    tension =
        sym_choose(cracked, tension_of(sym_scale(coupling, symmetric_part(stress->deviatoric)), pressure), tension);
  return vec_add_scaled(shear, share, sym_times(tension, k.direction));
}
