#include "kernels/pair.h"
#include "tests/unit/probes/probes.h"

#define PASS probe_pass
#define SHARES (-1)
#define READS (-1)
#define WRITES (-1)
typedef PairProbeArgs Args;

typedef struct {
  Vec x, from_centre;
  real weight;
} In;

typedef struct {
  real count, most_weight;
  Vec vector, most_vector;
  Tensor tensor;
  Sym most_tensor;
} Out;

KERNEL_FN Form form_of(const Args *args) { return (void)args, 0; }
#define FAST_FORMS(DO)

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  (void)form;
  record_vec(r, &in->x), record_vec(r, &in->from_centre), record_real(r, &in->weight);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  (void)form;
  record_real(r, &out->count), record_vec(r, &out->vector), record_tensor(r, &out->tensor);
  record_maxima(r);
  record_real(r, &out->most_weight), record_vec(r, &out->most_vector), record_sym(r, &out->most_tensor);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  (void)form;
  in->x = load_vec(args->position, n), in->weight = load(args->weight, n);
  in->from_centre = vec(in->x.x - 0.5, in->x.y - 0.5, in->x.z - 0.5);
}

KERNEL_FN void raise_to(real *most, real value) { *most = real_max(value, *most); }

KERNEL_FN void add_partner(Pair pair, const In *own, const In *other, Out *sum) {
  const Vec d = vec_sub(own->x, other->x);
  sum->count += keep(pair.live, broadcast(1));
  sum->vector = vec_add_scaled(sum->vector, other->weight, d);
  sum->tensor = tensor_add(sum->tensor, tensor_outer(d, other->from_centre));
  raise_to(&sum->most_weight, keep(pair.live, other->weight));
  raise_to(&sum->most_vector.x, d.x), raise_to(&sum->most_vector.y, d.y), raise_to(&sum->most_vector.z, d.z);
  Sym *most = &sum->most_tensor;
  raise_to(&most->xx, d.x * d.x), raise_to(&most->xy, d.x * d.y), raise_to(&most->xz, d.x * d.z);
  raise_to(&most->yy, d.y * d.y), raise_to(&most->yz, d.y * d.z), raise_to(&most->zz, d.z * d.z);
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  (void)args, (void)form;
  add_partner(pair, a, b, to_a), add_partner(pair, b, a, to_b);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  real field[PROBE_SUMS];
  Record record = record_begin(RECORD_PACK, field);
  Out copy = *sum;
  list_out(&record, form, &copy);
  for (int c = 0; c < PROBE_SUMS; c++) store_component(args->out, c, n, field[c]);
}

#include "kernels/pair_pass.h"
