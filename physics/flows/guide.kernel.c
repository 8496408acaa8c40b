// What stands in for the sums that a flow face cuts short.
#include "kernels/node_loop.h"
#include "physics/advance.h"
#include "physics/flows/flows.h"

KERNEL_FN real support_at_start(const GuideArgs *args, Nodes n) {
  return args->hydro.kernel.extent / load(args->start_inverse_h, n);
}

KERNEL_FN real outflow_depth(const GuideArgs *args, Nodes n) {
  const real depth = depth_behind(&args->domain, FLOW_OUT, load_vec(args->start_position, n));
  return choose(has_trait(&args->hydro, n, TRAIT_CONDENSED), broadcast(INFINITY), depth);
}

KERNEL_FN mask is_cut(const GuideArgs *args, Nodes n) {
  const real depth = depth_behind(&args->domain, FLOW_IN, load_vec(args->start_position, n));
  const mask entering = positive(load(args->hydro.field.of[ENTERING], n));
  return less(choose(entering, real_min(depth, outflow_depth(args, n)), outflow_depth(args, n)),
              support_at_start(args, n));
}

KERNEL_FN void survey(const GuideArgs *args, Nodes n) {
  const View *field = args->hydro.field.of;
  const real depth = depth_behind(&args->domain, FLOW_OUT, load_vec(args->start_position, n));
  store(field[OUTFLOW_DEPTH], n, real_min(depth, broadcast(1e100)));
  store(field[UNSUMMED_DENSITY], n, load(field[DENSITY], n));
}
NODE_KERNEL(survey_depths, GuideArgs, survey)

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

// Gravity does not act on a guided node, so that an atmosphere stays at rest.
KERNEL_FN void guide_motion(const GuideArgs *args, Nodes n, mask entering) {
  const View *field = args->hydro.field.of;
  const mask leaving = less(outflow_depth(args, n), GUIDED_SUPPORTS * support_at_start(args, n));
  const Vec by_pairs = load_vec(field[ACCELERATION], n);
  const Vec wanted = vec_choose(entering, vec_of(zero()), load_vec(field[FACE_PUSH], n));
  const Vec guided = vec_choose(entering | leaving, vec_sub(wanted, gravity_at(&args->hydro, n)), by_pairs);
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
