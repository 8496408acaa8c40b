// The accurate scheme (docs/accurate.md): nodes of fixed mass meet at faces, on each of which a Riemann solver acts.
#pragma once
#include "physics/hydro.h"

DECLARE_IN_BOTH_PRECISIONS(moment_pass)
DECLARE_IN_BOTH_PRECISIONS(face_pass)

// Of the step that a pass serves; 0 before the first.
KERNEL_FN real span_of(const PassArgs *args, Nodes n) {
  return args->hydro.features & TICKING ? 2 * load(args->hydro.field.of[HALF_AGE], n) + broadcast(args->tau)
                                        : broadcast(args->tau);
}

KERNEL_FN real volume_of(const View *field, Nodes n) { return load(field[MASS], n) / load(field[DENSITY], n); }

// 1 in a gas, and next to nothing in a liquid.
KERNEL_FN real softness_of(const View *field, Nodes n) {
  const real stiffness = load(field[DENSITY], n) * square(load(field[SOUND_SPEED], n));
  return choose(positive(stiffness), clamp(4 * load(field[PRESSURE], n) / stiffness - 1, 0.02, 1), broadcast(1));
}
