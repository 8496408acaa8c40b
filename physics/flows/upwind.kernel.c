// Equation 33. Near an outflow face, a gas's velocity follows that of the nodes farther in, at the speed of sound.
// Waves then leave; and since it only ever takes means, it cannot grow, as the forces of a cut support would.
#include "physics/flows/flows.h"
#include "physics/smoothing/kernel_sample.h"

#define PASS upwind_pass
#define SHARES POSITION, VELOCITY, SOUND_SPEED, OUTFLOW_DEPTH, SCALE_READS
#define READS OUTFLOW_DEPTH
#define WRITES FACE_PUSH
typedef PassArgs Args;

typedef struct {
  Vec x, v;
  Scale scale;
  real depth, sound_speed;
} In;

typedef struct {
  Vec pull;
  real distance;
} Out;

KERNEL_FN Form form_of(const Args *args) { return args->hydro.features & ASPH; }
#define FAST_FORMS(DO) DO(round, 0, 0)

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->x), record_real(r, &in->depth), record_vec(r, &in->v);
  record_scale(r, form, &in->scale), record_real(r, &in->sound_speed);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  (void)form;
  record_vec(r, &out->pull), record_real(r, &out->distance);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  in->x = load_position(field[POSITION], n), in->v = load_vec(field[VELOCITY], n);
  in->scale = load_scale(field, form, n);
  in->depth = load(field[OUTFLOW_DEPTH], n), in->sound_speed = load(field[SOUND_SPEED], n);
}

KERNEL_FN void follow(const HydroView *hydro, Form form, Pair pair, real closing, const In *own, const In *other,
                      Out *sum) {
  // Twice as deep as any is guided, since h has changed since then.
  if (!any_lane(less(own->depth * own->scale.inverse_h, broadcast(2 * GUIDED_SUPPORTS * hydro->kernel.extent)))) return;
  const real inward = positive_part(other->depth - own->depth),
             spacing = 1 / (own->scale.inverse_h * hydro->nodes_per_h);
  const real weight = sample(&hydro->kernel, form, pair, own->scale).slope * inward * pair.s.inverse_r;
  sum->pull = vec_add_scaled(sum->pull, weight * real_max(own->sound_speed, 1.5 * closing), vec_sub(other->v, own->v));
  sum->distance += weight * real_max(inward, spacing);
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  const real closing = vec_dot(vec_sub(b->v, a->v), pair.s.x) * pair.s.inverse_r;
  follow(&args->hydro, form, pair, closing, a, b, to_a);
  follow(&args->hydro, form, pair, closing, b, a, to_b);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  (void)form;
  store_vec(args->hydro.field.of[FACE_PUSH], n, vec_scale(divide_or_zero(broadcast(1), sum->distance), sum->pull));
}

#include "kernels/pair_pass.h"
