// From the nodes to the tree's sources, and from a walk back to the nodes.
#include "kernels/node_loop.h"
#include "physics/advance.h"
#include "physics/gravity/tree.h"

KERNEL_FN void place_source(const SourceArgs *args, Nodes n) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  Vec x = load_vec(field[POSITION], n);
  real inverse_h = load(field[INVERSE_H], n);
  if (hydro->features & TICKING) {
    const real age = args->time - load(field[LAST_TIME], n);
    x = position_at_age(hydro, n, age);
    if (!(hydro->features & FIXED_H))
      inverse_h = limit_inverse_h(hydro, inverse_h * (1 - age * load(field[DIVERGENCE], n) / 3));
  }
  store_vec(args->sources, n, x);
  store_component(args->sources, SOURCE_INVERSE_E, n, inverse_h * (2 / hydro->kernel.extent));
  store_component(args->sources, SOURCE_MASS, n, load(field[MASS], n));
  store_component(args->sources, SOURCE_SHARE, n, load(field[SOFTENING_SHARE], n));
  for (int i = n.first; i < n.first + n.count; i++)
    point_set_bits(args->sources, SOURCE_ID, i, point_bits(field[ID], 0, i));
}
NODE_KERNEL(place_sources, SourceArgs, place_source)

KERNEL_FN void copy_source(const SourceArgs *args, int i) {
  for (size_t row = i; row < (size_t)args->copies * args->nodes; row += args->nodes) {
    for (int c = 0; c < SOURCE_COMPONENTS; c++)
      WRITE(uint64_t, args->rows, row * SOURCE_COMPONENTS + c) = point_bits(args->sources, c, i);
  }
}
ITEM_KERNEL(copy_sources_to_rows, SourceArgs, copy_source)

KERNEL_FN Vec from_point_mass(const AdoptArgs *args, Nodes n) {
  real x[3];
  UNROLL for (int axis = 0; axis < 3; axis++) {
    const double period = args->period[axis];
    x[axis] = load_component(args->hydro.field.of[POSITION], axis, n) - args->point_center[axis];
    if (period > 0) x[axis] -= period * real_floor(x[axis] / period + 0.5);
  }
  return vec(x[0], x[1], x[2]);
}

KERNEL_FN void adopt(const AdoptArgs *args, Nodes n, real *work) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const real inverse_h = load(field[INVERSE_H], n);
  Vec g = vec_of(zero());
  real mutual = zero(), central = zero(), inverse_length = inverse_h;
  if (hydro->features & SELF_GRAVITY) {
    g = vec_scale(broadcast(args->units.acceleration), load_components(args->found, FOUND_PULL, n));
    mutual = -args->units.potential * load_component(args->found, FOUND_DEPTH, n);
    const mask follows =
        less(broadcast(hydro->inverse_h_min), inverse_h) & less(inverse_h, broadcast(hydro->inverse_h_max));
    store(field[SOFTENING_SHARE], n,
          hydro->features & FIXED_H ? zero() : keep(follows, load_component(args->found, FOUND_SHARE, n)));
  }
  if (args->point_strength > 0) {
    const Vec x = from_point_mass(args, n);
    const real inverse_r = root_of(vec_dot(x, x) + args->point_softening * args->point_softening).inverse;
    central = -args->point_strength * inverse_r;
    g = vec_add_scaled(g, central * square(inverse_r), x);
    inverse_length = real_max(inverse_r, inverse_length);
  }
  const Vec kick = vec_scale(0.5 * closed_span(hydro, n, args->length), vec_sub(g, load_vec(field[GRAVITY], n)));
  const Vec v = load_vec(field[VELOCITY], n);
  const real free = freedom(hydro, n);
  *work = (free - 1) * load(field[MASS], n) * vec_dot(v, kick);
  store_vec(field[VELOCITY], n, vec_add_scaled(v, free, kick));
  store_vec(field[GRAVITY], n, g);
  store(field[POTENTIAL], n, mutual + central);
  store(field[POTENTIAL_ENERGY], n, 0.5 * mutual + central);
  store(field[FALL_RATE], n, real_sqrt(vec_norm(g) * inverse_length));
}
REDUCTION_KERNEL(adopt_gravity, AdoptArgs, adopt, 1, 0)
