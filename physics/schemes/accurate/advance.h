// What the accurate scheme changes in an advance.
#pragma once
#include "physics/hydro.h"

// A prediction leaves out the pull. The volume keeps at least a quarter of itself.
KERNEL_FN real density_by_volume(const HydroView *hydro, Nodes n, real tau, bool predicting) {
  const View *field = hydro->field.of;
  const real mass = load(field[MASS], n), pull = predicting ? zero() : tau * load(field[DENSITY_RATE], n);
  const real volume = mass / (load(field[DENSITY], n) + pull);
  return mass / real_max(0.25 * volume, volume + tau * load(field[VOLUME_RATE], n));
}

// Equation 29. The faces' work is at the predicted velocity, and the kinetic energy changes at the mean one. Each node
// pays its own difference, which keeps the energy without a second pass over the faces.
KERNEL_FN real unforeseen_work(const HydroView *hydro, Nodes n, real tau) {
  const View *field = hydro->field.of;
  const Vec mean = vec_add_scaled(load_vec(field[VELOCITY], n), 0.5 * tau, applied_acceleration(hydro, n));
  Vec by_faces = load_vec(field[ACCELERATION], n);
  if (hydro->features & FLOWS) by_faces = vec_sub(by_faces, load_vec(field[FACE_PUSH], n));
  return tau * vec_dot(by_faces, vec_sub(mean, load_vec(field[POSITION_RATE], n)));
}
