// The grad-h term alone, which is all that a plain force needs first. The energy pass then sums the velocity gradient.
#include "physics/terms/gradient_sums.h"

#define PASS omega_pass
#define SHARES POSITION, SCALE_READS
#define READS FOR_FORCE_READS
#define WRITES FOR_FORCE_WRITES
typedef PassArgs Args;

typedef struct {
  Vec x;
  Scale scale;
} In;

typedef GradientSums Out;

KERNEL_FN Form form_of(const Args *args) { return args->hydro.features & KNOWN_KERNELS; }
// clang-format off
#define FAST_FORMS(DO) DO(sph, CUBIC_KERNELS, 0) DO(any_kernel, 0, QUINTIC_KERNELS)
// clang-format on

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->x);
  record_scale(r, form, &in->scale);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  (void)form;
  record_omega_sums(r, out);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  in->x = load_position(args->hydro.field.of[POSITION], n);
  in->scale = load_scale(args->hydro.field.of, form, n);
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  add_to_omega(sample(&args->hydro.kernel, form, pair, a->scale), broadcast(1), to_a);
  add_to_omega(sample(&args->hydro.kernel, form, pair, b->scale), broadcast(1), to_b);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const GradientSums sums = completed(hydro, form, load_scale(hydro->field.of, form, n), *sum);
  store_for_force(hydro, n, &sums);
}

#include "kernels/pair_pass.h"
