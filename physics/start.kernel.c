// The kernels that run only before the first step.
#include "kernels/node_loop.h"
#include "physics/smoothing/asph.h"

KERNEL_FN void fill(const FillArgs *args, Nodes n) {
  for (int c = 0; c < args->components; c++) store_component(args->field, c, n, broadcast(args->value));
}
NODE_KERNEL(fill_field, FillArgs, fill)

KERNEL_FN void make_round(const HydroView *hydro, Nodes n) {
  store_h_tensor(hydro, hydro->field.of, n, sym_scale(load(hydro->field.of[INVERSE_H], n), sym_identity()));
}
NODE_KERNEL(guess_h_tensor, HydroView, make_round)

KERNEL_FN void adopt(const HydroView *hydro, Nodes n, real *result) {
  const View *field = hydro->field.of;
  const mask settled = positive(load(field[SETTLED], n));
  real change;
  if (hydro->features & ASPH) {
    const Sym old = load_sym(field[H_TENSOR], n),
              adopted = sym_choose(settled, old, load_sym(field[IDEAL_H_TENSOR], n));
    change = h_tensor_change(old, adopted, hydro->dimension);
    store_h_tensor(hydro, field, n, adopted);
    result[SETTLING_GROWTH] = result[SETTLING_SHRINKAGE] = broadcast(INFINITY);  // an ellipsoid may also turn
  } else {
    const real old = load(field[INVERSE_H], n), adopted = choose(settled, old, load(field[IDEAL_INVERSE_H], n));
    change = real_abs(adopted - old) / old;
    store(field[INVERSE_H], n, adopted);
    result[SETTLING_GROWTH] = old / adopted, result[SETTLING_SHRINKAGE] = adopted / old;
  }
  result[SETTLING_NODES] = keep(less(broadcast(1e-4), change), broadcast(1));
  store(field[SETTLED], n, 1 - result[SETTLING_NODES]);
}
REDUCTION_KERNEL(adopt_ideal_h, HydroView, adopt, 1, 2)
