// A liquid's free surface, and its contact with fixed nodes.
//
// An integrated density rises as neighbours come into reach. So a node that has been at a surface would hold others
// at a distance for ever, and leave a void wherever water meets water or a wall. But a node with a void beside it can
// hold no pressure: its pressure relaxes until the void has closed. That only ever turns stored energy into heat.
#pragma once
#include "kernels/pair.h"
#include "physics/hydro.h"

// The cover is the kernel's sum of volumes: 1 inside a body, and about 0.75 at its surface. Disorder alone leaves it
// above EXPOSING_COVER, so the inside of a body is never touched.
#define EXPOSING_COVER 0.9
#define FULL_COVER 0.995
#define COVER_RAMP 0.1

KERNEL_FN real shortfall_below(double threshold, real cover) {
  return clamp((broadcast(threshold) - cover) * broadcast(1 / COVER_RAMP), 0, 1);
}

// How far the node has ever been at a surface, from 0 to 1. A fixed node at any depth may be wetted from afar.
KERNEL_FN real exposure(const HydroView *hydro, Nodes n, real cover) {
  const real before = real_max(load(hydro->field.of[EXPOSURE], n), 1 - freedom(hydro, n));
  return real_max(before, shortfall_below(EXPOSING_COVER, cover));
}

// The rate at which the density falls. Fully exposed, the pressure lasts as long as sound takes to reach the next node.
KERNEL_FN real surface_relaxation(const HydroView *hydro, Nodes n, real exposed, real cover) {
  const View *field = hydro->field.of;
  const real density = load(field[DENSITY], n), c = load(field[SOUND_SPEED], n);
  const real strain = clamp(divide_or_zero(load(field[PRESSURE], n), density * c * c), -1, 1);
  const real crossing_rate = c * load(field[INVERSE_H], n) * broadcast(hydro->nodes_per_h);
  return exposed * shortfall_below(FULL_COVER, cover) * crossing_rate * strain * density;
}

// Nodes that have been at a surface mix with others whose densities have another history, and their pressures scatter
// from node to node. Between them pressure diffuses, as in Molteni and Colagrossi (Comput. Phys. Commun. 180, 2009).
#define DIFFUSION 0.1

typedef struct {
  real value;     // P / rho
  Vec descent;    // minus its gradient, which is the last acceleration
  real exposure;  // -1 for a fixed node, through which a pool would drain
  real gas;       // 1 or 0
} Head;

KERNEL_FN void record_head(Record *r, Head *head) {
  record_real(r, &head->value), record_vec(r, &head->descent), record_real(r, &head->exposure),
      record_real(r, &head->gas);
}

#define HEAD_SHARES PRESSURE, FIXED_VELOCITY, EXPOSURE, WITH(LIQUIDS, ACCELERATION)
KERNEL_FN Head load_head(const HydroView *hydro, Nodes n) {
  const View *field = hydro->field.of;
  const Head head = {load(field[PRESSURE], n) / load(field[DENSITY], n), load_vec(field[ACCELERATION], n),
                     choose(positive(freedom(hydro, n)), load(field[EXPOSURE], n), broadcast(-1)),
                     choose(has_trait(hydro, n, TRAIT_CONDENSED), zero(), broadcast(1))};
  return head;
}

// Of b over a. What a steady slope explains does not diffuse, so a pool stays at rest (Antuono and others, 2010).
KERNEL_FN real excess_head(const Head *a, const Head *b, Vec x_ab) {
  const real exposed = keep(less_equal(zero(), real_min(a->exposure, b->exposure)), real_max(a->exposure, b->exposure));
  return exposed * (b->value - a->value - 0.5f * vec_dot(vec_add(a->descent, b->descent), x_ab));
}

// The rate at which the density rises.
KERNEL_FN real seepage(const HydroView *hydro, Nodes n, real inflow) {
  const View *field = hydro->field.of;
  return divide_or_zero(broadcast(2 * DIFFUSION) * load(field[DENSITY], n) * inflow, load(field[SOUND_SPEED], n));
}

// 1 for a free node of a liquid, -1 for a fixed node, and else 0.
KERNEL_FN real contact_side(const HydroView *hydro, Nodes n) {
  const mask fixed = positive(load(hydro->field.of[FIXED_VELOCITY], n));
  return choose(fixed, broadcast(-1), keep(has_trait(hydro, n, TRAIT_LIQUID), broadcast(1)));
}

// Such a pair carries pressure, but no tension or shear.
KERNEL_FN mask is_contact(real side_a, real side_b) { return less(side_a * side_b, zero()); }
