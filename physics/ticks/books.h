// How a tick's pass adds to a node's books.
#pragma once
#include "physics/hydro.h"

// A node's step is at most this many times what a partner wants (after Saitoh and Makino, ApJ 697, L99, 2009).
#define MOST_STEP_RATIO 2

// Sums over the node's pairs in this tick, for a unit of its mass.
typedef struct {
  Vec impulse, lagged_impulse;  // the second has each pair's lag as a factor
  real work, crack_work;
  real partner_rate;  // the greatest
} Kicks;

#define BOOKS IMPULSE, HEAT, WORK, FALL_WORK, CLOSING_RATE

// Equation 17, in a tick of this length.
KERNEL_FN void book_kicks(const HydroView *hydro, double length, Nodes n, const Kicks *sum) {
  const View *field = hydro->field.of;
  // Each pair's impulse times the node's age at the pair's time.
  const Vec moment =
      vec_sub(vec_scale(2 * load(field[HALF_AGE], n) + broadcast(length / 2), sum->impulse), sum->lagged_impulse);
  const real free = freedom(hydro, n);
  add_to_component(field[IMPULSE], 0, n, sum->impulse.x);
  add_to_component(field[IMPULSE], 1, n, sum->impulse.y);
  add_to_component(field[IMPULSE], 2, n, sum->impulse.z);
  add_to_component(field[HEAT], 0, n, sum->work + free * vec_dot(moment, load_vec(field[ACCELERATION], n)));
  add_to_component(field[WORK], 0, n, sum->work + sum->crack_work);
  add_to_component(field[FALL_WORK], 0, n, free * vec_dot(moment, gravity_at(hydro, n)));
  const real limit = sum->partner_rate * broadcast(1.0 / MOST_STEP_RATIO);
  store_where(less(load(field[CLOSING_RATE], n), limit), field[CLOSING_RATE], n, limit);
}
