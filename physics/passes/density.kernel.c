// The pass at the start of a step: the density sums, the pairs' vote on the time step, and the neighbour count.
#include "physics/terms/rings.h"

#define PASS density_pass
#define SHARES POSITION, VELOCITY, MASS, SCALE_READS, WITH(SEVERAL_MATERIALS, MATERIAL), WITH(RINGS, FIRST_SECTION)
#define READS LARGEST_INVERSE_H
#define WRITES DENSITY, PAIR_RATE, SUPPORT_COUNT
typedef PassArgs Args;

typedef struct {
  Vec x, v;
  Scale scale;
  real mass, material, first_section;
} In;

typedef struct {
  real own_sum, scatter_sum, support_count, speed_squared;
} Out;

KERNEL_FN Form form_of(const Args *args) {
  const Features features = args->hydro.features, mixed_rings = features & SEVERAL_MATERIALS ? RINGS : 0;
  return features & (SEVERAL_MATERIALS | SUM_OWN | SUM_SCATTER | ASPH | KNOWN_KERNELS | mixed_rings);
}
// clang-format off
#define FAST_FORMS(DO) \
  DO(sph, SUM_OWN | CUBIC_KERNELS, 0) \
  DO(quintic, SUM_OWN | QUINTIC_KERNELS, 0) \
  DO(scatter, SUM_SCATTER | QUINTIC_KERNELS, 0) \
  DO(integrated, CUBIC_KERNELS, 0) \
  DO(one_material, 0, SUM_OWN | SUM_SCATTER | KNOWN_KERNELS) \
  DO(mixture, SEVERAL_MATERIALS, SUM_OWN | SUM_SCATTER | KNOWN_KERNELS) \
  DO(asph, ASPH | SUM_OWN, KNOWN_KERNELS)
// clang-format on

KERNEL_FN void list_in(Record *r, Form form, In *in) {
  record_vec(r, &in->x), record_real(r, &in->mass), record_vec(r, &in->v), record_scale(r, form, &in->scale);
  if (form & SEVERAL_MATERIALS) record_real(r, &in->material);
  if (form & RINGS) record_real(r, &in->first_section);
}

KERNEL_FN void list_out(Record *r, Form form, Out *out) {
  if (form & SUM_OWN) record_real(r, &out->own_sum);
  if (form & SUM_SCATTER) record_real(r, &out->scatter_sum);
  record_real(r, &out->support_count);
  record_maxima(r), record_real(r, &out->speed_squared);
}

KERNEL_FN void prepare(const Args *args, Form form, Nodes n, In *in) {
  const View *field = args->hydro.field.of;
  in->x = load_position(field[POSITION], n), in->v = load_vec(field[VELOCITY], n);
  in->mass = section_mass(&args->hydro, n), in->scale = load_scale(field, form, n);
  if (form & SEVERAL_MATERIALS) in->material = load(field[MATERIAL], n);
  if (form & RINGS) in->first_section = load(field[FIRST_SECTION], n);
}

KERNEL_FN void add_neighbor(const HydroView *hydro, Form form, Pair pair, const In *own, const In *other, Out *sum) {
  // Counting another material's nodes at one's own mass keeps the density sharp at an interface.
  const real as_own = form & RINGS ? other->mass * own->first_section / other->first_section : own->mass;
  const real mass =
      form & SEVERAL_MATERIALS ? choose(equal(own->material, other->material), other->mass, as_own) : other->mass;
  const Sample mine = sample(&hydro->kernel, form, pair, own->scale);
  if (form & SUM_OWN) sum->own_sum += mass * mine.w;
  if (form & SUM_SCATTER) {
    sum->scatter_sum += mass * w_norm(hydro, other->scale) * sample(&hydro->kernel, form, pair, other->scale).w;
  }
  sum->support_count += keep(pair.live & less(mine.q, broadcast(hydro->kernel.extent)), broadcast(1));
}

KERNEL_FN void interact(const Args *args, Form form, Pair pair, const In *a, const In *b, Out *to_a, Out *to_b) {
  add_neighbor(&args->hydro, form, pair, a, b, to_a);
  add_neighbor(&args->hydro, form, pair, b, a, to_b);

  const Vec v = vec_sub(a->v, b->v);
  to_b->speed_squared = vec_dot(v, v);
  to_a->speed_squared = real_max(to_b->speed_squared, to_a->speed_squared);
}

KERNEL_FN void finish(const Args *args, Form form, Nodes n, const Out *sum) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  store(field[PAIR_RATE], n,
        real_sqrt(sum->speed_squared) * load(field[form & ASPH ? LARGEST_INVERSE_H : INVERSE_H], n));
  store(field[SUPPORT_COUNT], n, sum->support_count);
  if (!(form & (SUM_OWN | SUM_SCATTER))) return;

  const real norm = w_norm(hydro, load_scale(field, form, n));
  const real self = section_mass(hydro, n) * central_shape(&hydro->kernel), material = load(field[MATERIAL], n);

  for (int m = 0; m < hydro->material_count; m++) {
    const DensityUpdate update = READ(Material, hydro->materials, m).density_update;
    if (update == DENSITY_INTEGRATE) continue;
    const real summed = update == DENSITY_SUM ? norm * (self + sum->own_sum) : norm * self + sum->scatter_sum;
    store_where(equal(material, broadcast(m)), field[DENSITY], n, summed);
  }
}

#include "kernels/pair_pass.h"
