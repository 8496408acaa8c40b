// What stands in for the sums that a flow face cuts short.
#include "kernels/node_loop.h"
#include "physics/advance.h"
#include "physics/flows/flows.h"

KERNEL_FN real support_at_start(const GuideArgs *args, Nodes n) {
  return args->hydro.kernel.extent / load(args->start_inverse_h, n);
}

KERNEL_FN mask is_cut(const GuideArgs *args, Nodes n) {
  return less(depth_inside(&args->domain, load_vec(args->start_position, n)), support_at_start(args, n));
}

KERNEL_FN void set_aside(const GuideArgs *args, Nodes n) {
  store(args->hydro.field.of[UNSUMMED_DENSITY], n, load(args->hydro.field.of[DENSITY], n));
}
NODE_KERNEL(set_densities_aside, GuideArgs, set_aside)

KERNEL_FN void restore(const GuideArgs *args, Nodes n) {
  store_where(is_cut(args, n), args->hydro.field.of[DENSITY], n, load(args->hydro.field.of[UNSUMMED_DENSITY], n));
}
NODE_KERNEL(restore_cut_densities, GuideArgs, restore)

KERNEL_FN void replace_sym(mask chosen, View field, Nodes n, Sym value) {
  store_sym(field, n, sym_choose(chosen, value, load_sym(field, n)));
}

KERNEL_FN void follow_scale_rate(const GuideArgs *args, Nodes n, real tau) {
  const HydroView *hydro = &args->hydro;
  if (hydro->features & ASPH) {
    replace_sym(is_cut(args, n), hydro->field.of[IDEAL_H_TENSOR], n, predicted_h_tensor(hydro, n, tau));
  } else {
    store_where(is_cut(args, n), hydro->field.of[IDEAL_INVERSE_H], n, predicted_inverse_h(hydro, n, tau));
  }
}

KERNEL_FN void keep_scale(const GuideArgs *args, Nodes n) { follow_scale_rate(args, n, zero()); }
NODE_KERNEL(keep_cut_scales, GuideArgs, keep_scale)

// Equation 33, along one axis: the acceleration, less gravity's.
KERNEL_FN real radiated(const GuideArgs *args, Nodes n, int axis, real by_pairs, real stretching, real gravity) {
  const View *field = args->hydro.field.of;
  const real x = load_component(args->start_position, axis, n), support = support_at_start(args, n);
  const real depth = depth_along(&args->domain, FLOW_OUT, axis, x);
  const real speed = load(field[SOUND_SPEED], n) + support * positive_part(-stretching);
  const real inward = choose(equal(depth, x - args->domain.lo[axis]), speed, -speed);
  return choose(less(depth, GUIDED_SUPPORTS * support), inward * stretching - gravity, by_pairs);
}

KERNEL_FN void guide_motion(const GuideArgs *args, Nodes n, mask entering) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const Tensor gradient = load_tensor(field[hydro->features & FACES ? FLOW_GRADIENT : VELOCITY_GRADIENT], n);
  const Vec by_pairs = load_vec(field[ACCELERATION], n), g = gravity_at(hydro, n);
  const Vec guided = vec_choose(
      entering, vec_sub(vec_of(zero()), g),
      vec(radiated(args, n, 0, by_pairs.x, gradient.x.x, g.x), radiated(args, n, 1, by_pairs.y, gradient.y.y, g.y),
          radiated(args, n, 2, by_pairs.z, gradient.z.z, g.z)));
  store_vec(field[ACCELERATION], n, guided);
  store_vec(field[FACE_PUSH], n, vec_sub(guided, by_pairs));
  store_vec(field[POSITION_RATE], n,
            vec_choose(entering, load_vec(field[VELOCITY], n), load_vec(field[POSITION_RATE], n)));
}

KERNEL_FN void guide(const GuideArgs *args, Nodes n) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  const mask entering = positive(load(field[ENTERING], n)), replaced = entering | is_cut(args, n);
  guide_motion(args, n, entering);

  const real density = load(field[DENSITY], n), swelling = choose(entering, zero(), load(field[DIVERGENCE], n));
  store_where(replaced, field[DENSITY_RATE], n, hydro->features & FACES ? zero() : -density * swelling);
  if (hydro->features & FACES) {
    store_where(replaced, field[VOLUME_RATE], n, load(field[MASS], n) / density * swelling);
    store_vec(field[CLOSURE], n, vec_choose(replaced, vec_of(zero()), load_vec(field[CLOSURE], n)));
  }
  if (hydro->features & LIQUIDS) store_where(replaced, field[EXPOSURE], n, zero());

  const Sym none = sym_scale(zero(), sym_identity());
  if (hydro->features & STRENGTH) replace_sym(entering, field[STRESS_RATE], n, none);
  if (hydro->features & ASPH) replace_sym(entering, field[H_TENSOR_RATE], n, none);
  store_where(entering, field[INVERSE_H_RATE], n, zero());
  follow_scale_rate(args, n, broadcast(args->tau));
}
NODE_KERNEL(guide_rates, GuideArgs, guide)
