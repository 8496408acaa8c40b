#include "physics/time_step/time_step.h"

#include "kernels/node_loop.h"
#include "physics/terms/rings.h"

KERNEL_FN void vote(const VoteArgs *args, Nodes n, real *value) {
  const View *field = args->hydro.field.of;
  const Vec v = load_vec(field[VELOCITY], n);
  const real inverse_h = load(field[args->hydro.features & ASPH ? LARGEST_INVERSE_H : INVERSE_H], n),
             speed = vec_norm(v);
  real *rate = value + VOTE_RATE;
  rate[LIMIT_SOUND] = rate[LIMIT_VISCOUS_DAMPING] = rate[LIMIT_CONDUCTION] = load(field[SOUND_SPEED], n) * inverse_h;
  if (args->hydro.features & RINGS) {  // a thin ring breathes faster than sound crosses a spacing
    const real breathing = load(field[SOUND_SPEED], n) / (4 * args->hydro.nodes_per_h * ring_radius(&args->hydro, n));
    rate[LIMIT_SOUND] = real_max(breathing, rate[LIMIT_SOUND]);
  }
  rate[LIMIT_VISCOSITY] = real_sqrt(load(field[VISCOUS_PRESSURE], n) / load(field[DENSITY], n)) * inverse_h;
  rate[LIMIT_DIVERGENCE] = real_abs(load(field[DIVERGENCE], n));
  rate[LIMIT_ACCELERATION] = real_min(speed * inverse_h * args->hydro.nodes_per_h,
                                      divide_or_zero(vec_norm(load_vec(field[ACCELERATION], n)), speed));
  rate[LIMIT_STRESS] = zero();
  if (args->hydro.features & STRENGTH) {  // the norm bounds the eigenvalues
    const Sym stress = load_sym(field[STRESS], n);
    rate[LIMIT_STRESS] = real_sqrt(real_sqrt(sym_contract(stress, stress)) / load(field[DENSITY], n)) * inverse_h;
  }
  rate[LIMIT_PAIR_VELOCITY] = rate[LIMIT_SIGNAL] = load(field[PAIR_RATE], n);
  rate[LIMIT_APPROACH] = real_max(vec_norm(vec_sub(v, vec_broadcast(args->frame_velocity))) * inverse_h,
                                  real_sqrt(args->fall * inverse_h));
  rate[LIMIT_GRAVITY] = args->hydro.features & GRAVITATION ? load(field[FALL_RATE], n) : zero();
  rate[LIMIT_SPEED] = speed * inverse_h;

  real greatest = zero();
  UNROLL for (int limit = 0; limit < LIMIT_COUNT; limit++) {
    rate[limit] *= args->factor[limit];
    if (limit != LIMIT_SPEED) greatest = real_max(rate[limit], greatest);
  }
  value[VOTE_NEIGHBORS] = load(field[SUPPORT_COUNT], n);
  const real wanted = real_max(greatest, broadcast(args->least_rate));
  value[VOTE_CLOSINGS] = chance_of_closing(wanted, args->previous_dt);
  if (args->hydro.features & TICKING) {
    store(field[WANTED_RATE], n, wanted);
    store(field[CLOSING_RATE], n, real_max(wanted, load(field[CLOSING_RATE], n)));
  }
  if (args->steps.data)
    store(args->steps, n, choose(positive(greatest), divide_or_zero(broadcast(1), greatest), broadcast(INFINITY)));
}
REDUCTION_KERNEL(vote_on_step, VoteArgs, vote, VOTE_RATE, LIMIT_COUNT)
