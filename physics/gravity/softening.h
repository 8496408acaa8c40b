// Each node is a ball of the cubic spline, of radius 2e (Price and Monaghan, MNRAS 374, 1347, 2007).
#pragma once
#include "kernels/lanes.h"

typedef struct {
  real e, inverse_e, inverse_e_cubed;
  real share;  // k, for the force that keeps energy as e follows the neighbours
} Ball;

// For a unit mass.
typedef struct {
  real pull, depth;  // the acceleration over r, and minus the potential
  real z, weight;    // its parts in the two sums whose ratio is k
} Softened;

// Equation 18.
KERNEL_FN Softened softened(Ball ball, real r, real inverse_r) {
  const real q = r * ball.inverse_e, qq = q * q;
  const mask core = less(q, broadcast(1)), within = less(q, broadcast(2));
  const real f = choose(core, broadcast(4.0 / 3) + qq * (0.5f * q - broadcast(1.2)),
                        broadcast(8.0 / 3) + q * (q * (broadcast(1.2) - q * broadcast(1.0 / 6)) - 3));
  const real u =
      choose(core, broadcast(1.4) + qq * (qq * (broadcast(0.3) - broadcast(0.1) * q) - broadcast(2.0 / 3)),
             broadcast(1.6) + qq * (q * (1 + q * (q * broadcast(1.0 / 30) - broadcast(0.3))) - broadcast(4.0 / 3)));
  const real s = choose(core, 3 - 2.25f * q, 0.75f * square(2 - q) * (ball.e * inverse_r));
  // The terms in 1 / r, which are all that is left beyond the ball.
  const real newton = choose(core, zero(), choose(within, broadcast(-1.0 / 15), broadcast(1))) * inverse_r;
  const Softened result = {keep(within, ball.inverse_e_cubed * (f + ball.share * s)) + newton * square(inverse_r),
                           keep(within, ball.inverse_e * u) + newton, keep(within, u - qq * f), keep(within, s * qq)};
  return result;
}

// Among the usual neighbours the weights come to about 14 times a node's mass. A lone node's k must stay small.
KERNEL_FN real softening_share(real z, real weight, real mass) { return z / real_max(weight, 3 * mass); }
