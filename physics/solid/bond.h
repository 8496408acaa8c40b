// How damage weakens a pair.
#pragma once
#include "kernels/pair.h"
#include "physics/hydro.h"

// What decides how far a node passes shear on to another.
typedef struct {
  Sym damage;
  real body;  // -1 for every material that cannot break
} Bond;

KERNEL_FN void record_bond(Record *r, Bond *bond) { record_sym(r, &bond->damage), record_real(r, &bond->body); }

#define BOND_SHARES \
  WITH(SEVERAL_MATERIALS | LIQUIDS | WETTED_GRIPS | DAMAGEABLE | FREE_CONTACT, MATERIAL), DAMAGE_TENSOR, FLAW_COUNT
KERNEL_FN Bond load_bond(const View *field, Nodes n) {
  const Bond bond = {load_sym(field[DAMAGE_TENSOR], n),
                     choose(positive(load(field[FLAW_COUNT], n)), load(field[MATERIAL], n), broadcast(-1))};
  return bond;
}

// A crack parts a damaged node from a whole one, but two fully damaged nodes couple again, as rubble.
KERNEL_FN real damage_coupling(const Bond *a, const Bond *b, Vec x, real inverse_r) {
  const mask one_body = equal(a->body, b->body);
  if (!any_lane(positive(sym_trace(a->damage) + sym_trace(b->damage)))) return keep(one_body, broadcast(1));
  const real across_a = vec_norm(sym_times(a->damage, x)) * inverse_r,
             across_b = vec_norm(sym_times(b->damage, x)) * inverse_r;
  return keep(one_body, (1 - across_a) * (1 - across_b) + real_min(across_a, across_b));
}
