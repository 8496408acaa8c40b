// Cullen and Dehnen's switch, in Hopkins's form: once a step, it raises the viscosity where compression is growing.
#include "physics/terms/rings.h"
#include "physics/terms/switches.h"

#define PASS cullen_dehnen_pass
#define SHARES POSITION, VELOCITY, MASS, SOUND_SPEED, DIVERGENCE, SCALE_READS
#define READS DENSITY, VELOCITY_GRADIENT
#define WRITES ALPHA, PEAK_ALPHA, LAST_DIVERGENCE
typedef PassArgs Args;  // tau is the time between the last two velocity gradients that this pass saw

typedef struct {
  Vec x, v;
  Scale scale;
  real signed_mass, sound_speed;
} In;

typedef struct {
  real signed_density, signal_speed;
} Out;

KERNEL_FN Form form_of(const Args *args) { return args->hydro.features & ASPH; }
#define FAST_FORMS(DO)

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->x), record_vec(r, &in->v), record_scale(r, form, &in->scale);
  record_real(r, &in->signed_mass), record_real(r, &in->sound_speed);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  (void)form;
  record_real(r, &out->signed_density), record_maxima(r), record_real(r, &out->signal_speed);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  in->x = load_position(field[POSITION], n), in->v = load_vec(field[VELOCITY], n);
  in->scale = load_scale(field, form, n), in->sound_speed = load(field[SOUND_SPEED], n);
  // The sign of the divergence, smoothed so that round-off does not flip it.
  const real divergence = load(field[DIVERGENCE], n), quiet = broadcast(1e-3) * in->sound_speed * in->scale.inverse_h;
  in->signed_mass = section_mass(&args->hydro, n) * divide_or_zero(divergence, real_abs(divergence) + quiet);
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  const Separation s = pair.s;
  to_a->signed_density += b->signed_mass * sample(&args->hydro.kernel, form, pair, a->scale).w;
  to_b->signed_density += a->signed_mass * sample(&args->hydro.kernel, form, pair, b->scale).w;
  const real closing = positive_part(vec_dot(vec_sub(b->v, a->v), s.x)) * s.inverse_r;
  to_b->signal_speed = keep(pair.live, 0.5f * (a->sound_speed + b->sound_speed) + closing);
  to_a->signal_speed = real_max(to_b->signal_speed, to_a->signal_speed);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const real d = broadcast(hydro->dimension);
  const Scale scale = load_scale(field, form, n);
  const real signal = sum->signal_speed, divergence = load(field[DIVERGENCE], n), peak = load(field[PEAK_ALPHA], n);

  const Sym strain_rate = symmetric_part(load_tensor(field[VELOCITY_GRADIENT], n));
  const real axes = hydro->features & RINGS ? broadcast(3) : d;
  const real shear_squared = positive_part(sym_contract(strain_rate, strain_rate) - divergence * divergence / axes);
  const real unlike = 1 - sum->signed_density * w_norm(hydro, scale) / load(field[DENSITY], n);
  const real shock = square(square(square(unlike)) * divergence),
             quiet = square(broadcast(1e-3) * signal * scale.inverse_h);
  store(field[ALPHA], n,
        clamp(peak * divide_or_zero(shock, shock + shear_squared + quiet), CULLEN_DEHNEN_LEAST, SWITCH_MOST));

  const real crossing =
      signal * broadcast(3 / hydro->kernel.extent) * (form & ASPH ? sym_trace(scale.h) / d : scale.inverse_h);
  const real steepening = keep(less(divergence, zero()), positive_part(load(field[LAST_DIVERGENCE], n) - divergence)) /
                          broadcast(args->tau);
  const real wanted = divide_or_zero(2 * steepening, steepening + broadcast(0.7) * square(crossing));
  store(field[PEAK_ALPHA], n,
        wanted + positive_part(peak - wanted) * decay(clamp(broadcast(0.025 * args->tau) * crossing, 0, 32)));
  store(field[LAST_DIVERGENCE], n, divergence);
}

#include "kernels/pair_pass.h"
