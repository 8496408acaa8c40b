// The second pass: the sums over each node's faces. They give its rates or, in a tick, add to its books.
#include "physics/schemes/accurate/face.h"
#include "physics/schemes/accurate/passes.h"
#include "physics/ticks/books.h"
#include "physics/ticks/lag.h"

#define PASS face_pass
#define TICK_SHARES                                                                                                  \
  WITH(TICKING, HALF_AGE), WITH(TICKING, ACCELERATION), WITH(TICKING, FIXED_VELOCITY), WITH(TICKING, PRESSURE_RATE), \
      WITH(TICKING, WANTED_RATE), WITH(TICKING, DIVERGENCE)
#define SHARES                                                                                           \
  POSITION, VELOCITY, MASS, DENSITY, ENERGY, PRESSURE, SOUND_SPEED, INVERSE_H, MATERIAL, INVERSE_MOMENT, \
      FLOW_GRADIENT, PRESSURE_GRADIENT, CLOSURE, GRAVITY, TICK_SHARES
#define READS INTERIOR_SHARE
#define WRITES \
  ACCELERATION, POSITION_RATE, ENERGY_RATE, VOLUME_RATE, CLOSURE, PAIR_RATE, VISCOUS_PRESSURE, VOLUME_GAIN, BOOKS
typedef PassArgs Args;

typedef struct {
  Side side;
  Lag lag;                                      // these are for a tick; the lag's time is otherwise 0
  real pressure_rate, stretching, wanted_rate;  // the second is that of a length
} In;

#define DISPLACEMENT(a, b)                                                                     \
  vec_add_scaled(position_difference((a)->side.x, (b)->side.x), -pair_lag((a)->lag, (b)->lag), \
                 vec_sub((a)->side.v, (b)->side.v))

// In a tick the first four are over each pair's time.
typedef struct {
  Vec force, lagged_force;
  real heating, swelling;
  Vec gap;
  real raw_area, signal;
  real viscous_pressure, partner_rate;
} Out;

KERNEL_FN Form form_of(const Args *args) { return args->hydro.features & (KNOWN_KERNELS | TICKING); }
// clang-format off
#define FAST_FORMS(DO) \
  DO(cubic, CUBIC_KERNELS, 0) \
  DO(quintic, QUINTIC_KERNELS, 0) \
  DO(cubic_tick, CUBIC_KERNELS | TICKING, 0) \
  DO(quintic_tick, QUINTIC_KERNELS | TICKING, 0)
// clang-format on

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  Side *side = &in->side;
  record_vec(r, &side->x), record_real(r, &in->lag.time), record_vec(r, &side->v), record_scale(r, form, &side->scale);
  record_real(r, &side->volume), record_sym(r, &side->inverse_moment), record_vec(r, &side->closure);
  record_tensor(r, &side->flow_gradient), record_vec(r, &side->pressure_gradient);
  record_real(r, &side->pressure), record_real(r, &side->density), record_real(r, &side->sound_speed);
  record_real(r, &side->energy), record_real(r, &side->material), record_real(r, &side->weight);
  if (!(form & TICKING)) return;
  record_vec(r, &in->lag.acceleration), record_real(r, &in->pressure_rate), record_real(r, &in->stretching),
      record_real(r, &in->wanted_rate);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  record_vec(r, &out->force), record_real(r, &out->heating), record_real(r, &out->swelling);
  record_vec(r, &out->gap), record_real(r, &out->raw_area), record_real(r, &out->signal);
  if (form & TICKING) record_vec(r, &out->lagged_force);
  record_maxima(r), record_real(r, &out->viscous_pressure);
  if (form & TICKING) record_real(r, &out->partner_rate);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  const Side side = {load_position(field[POSITION], n),
                     load_vec(field[VELOCITY], n),
                     load_scale(field, form, n),
                     volume_of(field, n),
                     load(field[DENSITY], n),
                     load(field[ENERGY], n),
                     load(field[PRESSURE], n),
                     load(field[SOUND_SPEED], n),
                     load(field[MATERIAL], n),
                     load(field[DENSITY], n) * vec_norm(gravity_at(&args->hydro, n)),
                     load_sym(field[INVERSE_MOMENT], n),
                     load_tensor(field[FLOW_GRADIENT], n),
                     load_vec(field[PRESSURE_GRADIENT], n),
                     load_vec(field[CLOSURE], n)};
  in->side = side;
  real stress = real_abs(side.pressure);
  if (form & TICKING) {
    in->lag = load_lag(&args->hydro, HALF_AGE, n);
    in->pressure_rate = load(field[PRESSURE_RATE], n), in->wanted_rate = load(field[WANTED_RATE], n);
    in->stretching = load(field[DIVERGENCE], n) / broadcast(args->hydro.dimension);
    stress = real_max(stress, real_abs(side.pressure - in->lag.time * in->pressure_rate));
  }
  // Round-off can leave cold gas a pressure but no sound, and then nothing would bound its slip.
  in->side.sound_speed = real_max(side.sound_speed, real_sqrt(stress / side.density));
}

KERNEL_FN Side side_before(Form form, int dimension, const In *in, real lag) {
  Side side = in->side;
  if (!(form & TICKING)) return side;
  side.v = vec_add_scaled(side.v, -lag, in->lag.acceleration);
  side.pressure -= lag * in->pressure_rate;
  const real shrinking = 1 + lag * in->stretching, in_volume = det_h(shrinking, dimension);
  side.scale.inverse_h *= shrinking;
  side.density *= in_volume;
  side.volume *= det_h(1 - lag * in->stretching, dimension);
  return side;
}

// Equation 24, for the end that the face points away from or, with a sign of -1, towards.
KERNEL_FN void add_face(const PairFace *face, float sign, real time, const Side *own, Out *sum) {
  const real share = sign > 0 ? face->share : 1 - face->share,
             paid = sign > 0 ? face->paid : face->pressure - face->paid;
  sum->force = vec_add_scaled(sum->force, -sign * time * face->pressure, face->area);
  sum->heating += time * (sign * face->heat - paid * face->swept);
  sum->swelling += time * (share * face->swept + sign * face->slip);
  sum->gap = vec_add_scaled(sum->gap, broadcast(sign), face->area);
  sum->raw_area += face->raw_size;
  sum->signal += face->size * own->sound_speed + 2 * positive_part(-face->swept);
  sum->viscous_pressure = real_max(face->viscous_pressure, sum->viscous_pressure);
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  const real lag = pair_lag(a->lag, b->lag), time = form & TICKING ? 2 * lag + broadcast(args->tau) : broadcast(1);
  const Side i = side_before(form, args->hydro.dimension, a, lag), j = side_before(form, args->hydro.dimension, b, lag);
  const PairFace face = face_between(&args->hydro, form, pair, &i, &j);
  add_face(&face, 1, time, &i, to_a);
  add_face(&face, -1, time, &j, to_b);
  if (!(form & TICKING)) return;  // which only gathers
  to_a->lagged_force = vec_add_scaled(to_a->lagged_force, lag * (-time * face.pressure), face.area);
  to_a->partner_rate = real_max(keep(pair.live, b->wanted_rate), to_a->partner_rate);
}

// Equation 27. The pace follows the share of the node's own usual step, so that more steps do no more.
KERNEL_FN void nudge_closure(const HydroView *hydro, Nodes n, const Out *sum, real pace) {
  const View *field = hydro->field.of;
  // A smooth closure bends the pressure gradient, which under gravity would drive sound waves.
  const real stiffness =
      square(load(field[SOUND_SPEED], n)) * load(field[INVERSE_H], n) * broadcast(hydro->nodes_per_h);
  const real leak = broadcast(0.01) + 4 * divide_or_zero(vec_norm(gravity_at(hydro, n)), stiffness);
  const Vec nudged =
      vec_add_scaled(load_vec(field[CLOSURE], n), divide_or_zero(broadcast(0.4) * pace, sum->raw_area), sum->gap);
  const real kept = load(field[INTERIOR_SHARE], n) / (1 + leak * pace);
  store_vec(field[CLOSURE], n,
            vec_scale(kept / real_max(kept * vec_norm(nudged) * broadcast(1 / 0.35), broadcast(1)), nudged));
}

// Equation 26. A surface has no outer face, so where sound cannot keep up with an expansion the gradient knows better.
KERNEL_FN real volume_rate(const HydroView *hydro, Nodes n, real volume, real by_faces) {
  const View *field = hydro->field.of;
  const real divergence = load(field[DIVERGENCE], n);
  const real crossing = load(field[SOUND_SPEED], n) * load(field[INVERSE_H], n) * broadcast(hydro->nodes_per_h);
  return by_faces + clamp(2 * divergence / crossing, 0, 1) * (volume * divergence - by_faces);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const real per_mass = 1 / load(field[MASS], n), volume = volume_of(field, n), span = span_of(args, n);
  real swelling = sum->swelling, midway = volume;
  if (form & TICKING) {
    const Kicks kicks = {vec_scale(per_mass, sum->force), vec_scale(per_mass, sum->lagged_force),
                         per_mass * sum->heating, zero(), sum->partner_rate};
    book_kicks(hydro, args->tau, n, &kicks);
    add_to_component(field[VOLUME_GAIN], 0, n, swelling);
    swelling = divide_or_zero(load(field[VOLUME_GAIN], n), span);
    midway -= load(field[HALF_AGE], n) * swelling;
  } else {
    store_vec(field[ACCELERATION], n, vec_scale(per_mass, sum->force));
    store_vec(field[POSITION_RATE], n, load_vec(field[VELOCITY], n));
    store(field[ENERGY_RATE], n, per_mass * sum->heating);
  }
  // A tick keeps the rest only for the nodes that close, whose rows are whole.
  swelling = volume_rate(hydro, n, midway, swelling);
  store(field[VOLUME_RATE], n, swelling);
  store(field[VISCOUS_PRESSURE], n, sum->viscous_pressure);
  // Equation 28: 1 over the step, at cfl = 1.
  const real calm = real_max(load(field[INTERIOR_SHARE], n), softness_of(field, n));
  const real sides = real_max(broadcast(hydro->dimension) * (1 + calm), broadcast(2));
  const real rate = real_max(sum->signal / sides, real_abs(swelling) * broadcast(4.0 / 3)) / volume;
  store(field[PAIR_RATE], n, rate);
  nudge_closure(hydro, n, sum, real_min(4 * rate * span, broadcast(1)));
}

#include "kernels/pair_pass.h"
