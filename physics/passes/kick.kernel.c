// A tick's force pass. Each pair's force acts for the time since either end last closed, and both ends book it.
#include "physics/terms/conduction.h"
#include "physics/ticks/books.h"
#include "physics/ticks/lag.h"

#define PASS kick_pass
#define SHARES END_SHARES, ENERGY, ACCELERATION, GRAVITY, HALF_AGE, STATE_LAG, PUSH_RATE, WANTED_RATE
#define READS MATERIAL
#define WRITES BOOKS, VISCOUS_PRESSURE
typedef PassArgs Args;
#ifndef SPH_SINGLE
#define DIVIDES_AHEAD
#endif

typedef struct {
  End end;
  Thermal thermal;
  Lag lag;
  real push_rate;  // of end.pressure
  real wanted_rate;
} In;

#define DISPLACEMENT(a, b)                                                                   \
  vec_add_scaled(position_difference((a)->end.x, (b)->end.x), -pair_lag((a)->lag, (b)->lag), \
                 vec_sub((a)->end.v, (b)->end.v))

typedef struct {
  Kicks kicks;
  real half_viscosity;
} Out;

KERNEL_FN Form form_of(const Args *args) { return force_form(args->hydro.features); }
// clang-format off
#define FLAT (QUINTIC_KERNELS | LIMITED_VISCOSITY | CONDUCTION)
#define SOLID (CUBIC_KERNELS | LIMITED_VISCOSITY | STRENGTH | TENSILE_CORRECTION | CONJUGATE)
#define FAST_FORMS(DO) \
  DO(sph, CUBIC_KERNELS | CONDUCTION, 0) \
  DO(star, CUBIC_KERNELS | CONDUCTION | GRAVITATION, 0) \
  DO(plain, 0, CONDUCTION | GRAVITATION | KNOWN_KERNELS | BALSARA) \
  DO(flat, FLAT, 0) \
  DO(disc, FLAT | GRAVITATION, 0) \
  DO(solid, SOLID, 0)
// clang-format on

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->end.x);
  record_real(r, &in->end.mass);
  record_vec(r, &in->end.v);
  record_lag(r, &in->lag);
  record_end(r, form, &in->end);
  record_thermal(r, &in->end, &in->thermal);
  record_real(r, &in->push_rate), record_real(r, &in->wanted_rate);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  record_vec(r, &out->kicks.impulse), record_vec(r, &out->kicks.lagged_impulse);
  record_real(r, &out->kicks.work);
  if (form & DAMAGEABLE) record_real(r, &out->kicks.crack_work);
  record_maxima(r);
  record_real(r, &out->half_viscosity), record_real(r, &out->kicks.partner_rate);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  load_end(hydro, form, n, &in->end);
  in->thermal = load_thermal(hydro, form, n);
  in->lag = load_lag(hydro, HALF_AGE, n);
  in->push_rate = load(field[PUSH_RATE], n) * load(field[INVERSE_OMEGA], n);
  in->end.pressure += load(field[STATE_LAG], n) * in->push_rate;
  in->wanted_rate = load(field[WANTED_RATE], n);
}

KERNEL_FN End end_before(const In *in, real lag) {
  End end = in->end;
  end.v = vec_add_scaled(end.v, -lag, in->lag.acceleration);
  end.pressure -= lag * in->push_rate;
  return end;
}

// A tick only gathers, so the other end gains nothing here.
KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *own, const In *other, Out *sum, Out *unused) {
  (void)unused;
  const HydroView *hydro = &args->hydro;
  const real lag = pair_lag(own->lag, other->lag);
  const real weight = other->end.mass * (2 * lag + broadcast(args->tau));
  const End a = end_before(own, lag), b = end_before(other, lag);
  const PairForce force = pair_force(hydro, form, pair, &a, &b);

  const Vec direction = form & OBLIQUE_FORCE ? vec_add(force.a.oblique, force.b.oblique) : pair.s.x;
  const real size = form & OBLIQUE_FORCE ? weight : weight * (force.a.radial + force.b.radial);
  sum->kicks.impulse = vec_add_scaled(sum->kicks.impulse, size, direction);
  sum->kicks.lagged_impulse = vec_add_scaled(sum->kicks.lagged_impulse, lag * size, direction);
  real power = form & OBLIQUE_FORCE ? vec_dot(force.v, force.a.oblique) : vec_dot(force.v, pair.s.x) * force.a.radial;
  if (form & CONDUCTION)
    power -= conduction_unit(hydro) * conduction_term(form, pair, &force, &a, &b, own->thermal, other->thermal);
  if (form & RINGS) {
    sum->kicks.impulse.y += weight * force.hoop_a;
    sum->kicks.lagged_impulse.y += lag * weight * force.hoop_a;
    power += a.v.y * force.hoop_a;
  }
  sum->kicks.work -= weight * power;
  sum->kicks.crack_work += weight * force.a.crack_work;
  sum->half_viscosity = real_max(force.a.half_viscosity, sum->half_viscosity);
  sum->kicks.partner_rate = real_max(keep(pair.live, other->wanted_rate), sum->kicks.partner_rate);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  (void)form;
  const View *field = args->hydro.field.of;
  const real density = load(field[DENSITY], n);
  book_kicks(&args->hydro, args->tau, n, &sum->kicks);
  store(field[VISCOUS_PRESSURE], n, 2 * density * (density * sum->half_viscosity));
}

#include "kernels/pair_pass.h"
