// Gives nodes their flaws and their first damage.
#include <float.h>

#include "kernels/node_loop.h"
#include "physics/solid/damage.h"

// However large a node is, drawing its flaws stays quick.
#define MOST_FLAWS 1000.0

KERNEL_FN void inverse_volume(const FlawArgs *args, Nodes n, real *value) {
  const View *field = args->hydro.field.of;
  *value =
      keep(equal(load(field[MATERIAL], n), broadcast(args->material)), load(field[DENSITY], n) / load(field[MASS], n));
}
REDUCTION_KERNEL(find_finest_node, FlawArgs, inverse_volume, 0, 1)

KERNEL_FN void seed(const FlawArgs *args, int i) {
  const View *field = args->hydro.field.of;
  if (READ(double, field[MATERIAL], i) != args->material) return;
  const Material *material = material_of_node(&args->hydro, i);
  const double volume = READ(double, field[MASS], i) / READ(double, field[DENSITY], i);
  const bool breaks = material->damage == DAMAGE_GRADY_KIPP;
  // A ductile node has one flaw, which never opens but marks it as able to break.
  WRITE(double, field[FLAW_COUNT], i) = breaks
                                            ? fmin(MOST_FLAWS, round(material->flaws_per_node * volume * args->finest))
                                        : material->damage == DAMAGE_JOHNSON_COOK ? 1.0
                                                                                  : 0.0;
  WRITE(double, field[FLAW_VOLUME], i) = volume * material->transverse_size;
  WRITE(double, field[WEAKEST_FLAW], i) = breaks ? weakest_flaw(material, flaws_of_node(field, i)) : DBL_MAX;
}
ITEM_KERNEL(seed_flaws, FlawArgs, seed)

// Given damage is the same in every direction, and given stress counts as elastic strain.
KERNEL_FN void expand_damage(const HydroView *hydro, Nodes n) {
  const View *field = hydro->field.of;
  store_sym(field[DAMAGE_TENSOR], n, sym_scale(load(field[DAMAGE], n), used_identity(volume_axes(hydro))));
  store_sym(field[PSEUDO_PLASTIC_STRAIN], n,
            sym_scale(divide_or_zero(broadcast(1), load(field[SHEAR_MODULUS], n)), load_sym(field[STRESS], n)));
}
NODE_KERNEL(start_damage, HydroView, expand_damage)
