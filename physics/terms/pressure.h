// The pressure's part in the force of one end of a pair, and Monaghan's correction against clumping in tension.
#pragma once
#include "physics/smoothing/kernel_sample.h"

// The sph scheme tempers the correction. It spares an even lattice, whose waves it would slow by 4%, and at most
// cancels the tension.
#define REPULSION_ONSET 1.5f

// Equation 7 without its viscosity: what turns a stress into a term of the force.
KERNEL_FN real over_omega_rho_squared(const View *field, Nodes n, real inverse_density) {
  return load(field[INVERSE_OMEGA], n) * square(inverse_density);
}

// Equation 14: the share of the tension that becomes repulsion. It is steep, so it acts only on nodes that are too
// close.
KERNEL_FN real repulsion(const HydroView *hydro, Sample k) {
  const real crowding = square(square(k.w * broadcast(hydro->inverse_w_at_spacing)));
  return hydro->tempered_repulsion ? clamp(broadcast(hydro->tensile_correction) * (crowding - REPULSION_ONSET), 0, 1)
                                   : broadcast(hydro->tensile_correction) * crowding;
}

// From P / (Omega rho^2). With strength, the correction is the stress term's.
KERNEL_FN real pressure_term(const HydroView *hydro, Form form, real pressure, Sample k) {
  return (form & TENSILE_CORRECTION) && !(form & STRENGTH) ? pressure + repulsion(hydro, k) * positive_part(-pressure)
                                                           : pressure;
}
