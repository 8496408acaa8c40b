// The compatible energy update: each pair turns into heat exactly the kinetic energy that its force removes.
// With LATE_GRADIENT it also sums the velocity gradient, whose operands it has at hand.
#include "physics/terms/gradient_sums.h"
#include "physics/terms/pair_force.h"

#define PASS energy_pass
#define SHARES END_SHARES, ACCELERATION, GRAVITY, WITH(COMPATIBLE_WEIGHTED, ENERGY_RATE)
#define READS FLOW_READS, HOOP_PUSH
#define WRITES COMPATIBLE_ENERGY_RATE, FLOW_WRITES
typedef PassArgs Args;

typedef struct {
  End end;     // only its position and mass, where the force was kept
  Vec mean_v;  // over the advance
  real energy_rate;
} In;
#define DISPLACEMENT(a, b) position_difference((a)->end.x, (b)->end.x)

typedef struct {
  real energy_rate;
  GradientSums gradient;
} Out;

#define LATE_FLOW (LATE_GRADIENT | CORRECTED_GRADIENT | TRACE_ONLY)
KERNEL_FN Form form_of(const Args *args) {
  const Features features = args->hydro.features;
  if (features & LATE_GRADIENT) return features & (COMPATIBLE | PLAIN_FORCE | LATE_FLOW);
  if (!(features & KEEPS_PAIR_FORCE)) return features & (COMPATIBLE | PLAIN_FORCE);
  return KEEPS_PAIR_FORCE | (features & ANY_COMPATIBLE) | (features & OBLIQUE_FORCE ? OBLIQUE_FORCE : 0);
}
// clang-format off
#define LATE (COMPATIBLE | LATE_GRADIENT | CORRECTED_GRADIENT)
#define KEPT_FORMS(DO) \
  DO(kept, KEEPS_PAIR_FORCE | COMPATIBLE, 0) \
  DO(weighted, KEEPS_PAIR_FORCE | COMPATIBLE_WEIGHTED, 0) \
  DO(oblique, KEEPS_PAIR_FORCE | COMPATIBLE | OBLIQUE_FORCE, 0)
#define WORKED_OUT_FORMS(DO) \
  DO(sph, LATE | CUBIC_KERNELS | TRACE_ONLY, 0) \
  DO(balsara, LATE | CUBIC_KERNELS | BALSARA, 0) \
  DO(any_kernel, LATE | TRACE_ONLY, QUINTIC_KERNELS)
#define FAST_FORMS(DO) KEPT_FORMS(DO) BY_PRECISION(WORKED_OUT_FORMS(DO), )
// clang-format on

// What is read of a partner comes first, so that the last chunk is loaded only for a row's own node.
KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->end.x);
  record_real(r, &in->end.mass);
  record_vec(r, &in->mean_v);
  if (form & COMPATIBLE_WEIGHTED) record_real(r, &in->energy_rate);
  if (form & KEEPS_PAIR_FORCE) return;
  record_vec(r, &in->end.v);
  record_end(r, form & PLAIN_FORCE, &in->end);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  record_real(r, &out->energy_rate);
  if (form & LATE_GRADIENT) record_flow_sums(r, form & LATE_FLOW, &out->gradient);
}

KERNEL_FN Vec mean_velocity(const Args *args, Nodes n) {
  return vec_add_scaled(load_vec(args->start_velocity, n), broadcast(args->tau / 2),
                        applied_acceleration(&args->hydro, n));
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  in->end.x = load_position(field[POSITION], n);
  in->end.mass = load(field[MASS], n);
  in->mean_v = mean_velocity(args, n);
  if (form & COMPATIBLE_WEIGHTED) in->energy_rate = load(field[ENERGY_RATE], n);
  if (!(form & KEEPS_PAIR_FORCE)) load_end(&args->hydro, form & PLAIN_FORCE, n, &in->end);
}

// An end's weight in the sharing of the work is its own heating, if that has the work's sign. The floor keeps
// round-off from deciding.
KERNEL_FN real weight_of(const In *own, const In *other, real work) {
  const real floor = broadcast(2e-4) * real_abs(work) * own->end.mass * other->end.mass;
  const real heating = choose(less(work, zero()), -own->energy_rate, own->energy_rate);
  return real_max(floor, heating * (own->end.mass + other->end.mass));
}

// Equation 16, for the force of the first end or the second.
KERNEL_FN real work_of(const Args *args, Form form, Pair pair, const In *a, const In *b, int which) {
  const Vec mean_v = vec_sub(b->mean_v, a->mean_v);
  if (form & OBLIQUE_FORCE) return vec_dot(mean_v, pair_load_vec(args->pair_force, 3 * which, pair));
  if (form & KEEPS_PAIR_FORCE) return vec_dot(mean_v, pair.s.x) * pair_load(args->pair_force, which, pair);
  const PairForce force = pair_force(&args->hydro, form & PLAIN_FORCE, pair, &a->end, &b->end);
  return vec_dot(mean_v, pair.s.x) * (which ? force.b.radial : force.a.radial);
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  real work_a = work_of(args, form, pair, a, b, 0), work_b = zero();
  if (form & COMPATIBLE_WEIGHTED) {
    const real work = work_a, weight_a = weight_of(a, b, work), weight_b = weight_of(b, a, work);
    work_a = work * divide_or_zero(weight_a, weight_a + weight_b);
    work_b = work - work_a;
  } else if (pair.both_ends) {
    work_b = work_of(args, form, pair, a, b, 1);
  }
  to_a->energy_rate += b->end.mass * work_a;
  to_b->energy_rate += a->end.mass * work_b;
  if (!(form & LATE_GRADIENT)) return;
  const Vec v = vec_sub(a->end.v, b->end.v);
  const Sample k_a = sample(&args->hydro.kernel, form & PLAIN_FORCE, pair, a->end.scale);
  const Sample k_b = sample(&args->hydro.kernel, form & PLAIN_FORCE, pair, b->end.scale);
  add_to_flow(form & LATE_FLOW, pair, k_a, v, b->end.mass, k_a.slope, &to_a->gradient);
  add_to_flow(form & LATE_FLOW, pair, k_b, v, a->end.mass, k_b.slope, &to_b->gradient);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const real hoop_work =
      hydro->features & RINGS ? mean_velocity(args, n).y * load(hydro->field.of[HOOP_PUSH], n) : zero();
  store(hydro->field.of[COMPATIBLE_ENERGY_RATE], n, sum->energy_rate - hoop_work);
  if (!(form & LATE_GRADIENT)) return;
  const Scale scale = load_scale(hydro->field.of, form & LATE_FLOW, n);
  const GradientSums sums = completed(hydro, form & LATE_FLOW, scale, sum->gradient);
  store_flow(hydro, form & LATE_FLOW, n, &sums, scale);
}

#include "kernels/pair_pass.h"
