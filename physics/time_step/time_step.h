// Each limit on the time step is a rate, so that a limit which does not apply is 0 and needs no guard.
#pragma once
#include "physics/hydro.h"

typedef enum {
  LIMIT_SOUND,
  LIMIT_VISCOSITY,
  LIMIT_DIVERGENCE,
  LIMIT_STRESS,
  LIMIT_ACCELERATION,
  LIMIT_PAIR_VELOCITY,
  LIMIT_VISCOUS_DAMPING,
  LIMIT_CONDUCTION,
  LIMIT_APPROACH,
  LIMIT_GRAVITY,
  LIMIT_SIGNAL,
  LIMIT_SPEED,  // counts only if nothing else limits the step
  LIMIT_COUNT
} Limit;

// The sums of the neighbour counts and of the chances of closing in a tick as long as the last step; then the greatest
// rate of each limit.
enum { VOTE_NEIGHBORS, VOTE_CLOSINGS, VOTE_RATE, VOTE_COUNT = VOTE_RATE + LIMIT_COUNT };

// A node closes about 1.4 times as often as it must, to fall into step. The coarse steps make any sum exact.
KERNEL_FN real chance_of_closing(real rate, double length) {
  return real_floor(clamp(rate * (1.4 * length), 0, 1) * 1024) * (1.0 / 1024);
}

typedef struct {
  HydroView hydro;
  double factor[LIMIT_COUNT];
  double frame_velocity[3];
  double fall;  // the part of gravity in the approach limit
  double previous_dt, least_rate;
  View steps;  // if it has data, takes the step that each node asks for
} VoteArgs;
#define VOTE_READS                                                                                                \
  POSITION, VELOCITY, ACCELERATION, INVERSE_H, LARGEST_INVERSE_H, DENSITY, SOUND_SPEED, STRESS, VISCOUS_PRESSURE, \
      DIVERGENCE, PAIR_RATE, SUPPORT_COUNT, FALL_RATE
DECLARE_REDUCTION(vote_on_step, VoteArgs)
