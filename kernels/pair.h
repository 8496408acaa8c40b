// What the body of a pair pass knows of its pairs besides their two ends.
#pragma once
#include "kernels/position.h"
#include "kernels/record.h"
#include "memory/pairwise_field.h"

// The options that shape a pass, as bits that the pass defines. Where it is a constant, unused code drops out.
typedef uint64_t Form;

// Coincident nodes have inverse_r = 0, and so no gradient. So do the lanes that fill a batch.
typedef struct {
  Vec x;
  real r, inverse_r;
} Separation;

KERNEL_FN Separation separation_of(Vec x) {
  const Root length = root_of(vec_dot(x, x));
  const Separation s = {x, length.root, length.inverse};
  return s;
}

typedef struct {
  mask live;       // the other lanes pair a node with itself, to fill the batch
  int64_t entry;   // of the first lane, in the pair list
  bool both_ends;  // false where every pair adds only to the end whose row it is in
  Separation s;
} Pair;

KERNEL_FN real pair_load(PairwiseView field, int component, Pair pair) {
  return load_lanes(READ_SPAN(scalar, field.values, component * field.entries + pair.entry, LANES));
}
KERNEL_FN void pair_store(PairwiseView field, int component, Pair pair, real x) {
  store_lanes(WRITE_SPAN(scalar, field.values, component * field.entries + pair.entry, LANES), x);
}

KERNEL_FN Vec pair_load_vec(PairwiseView field, int first, Pair pair) {
  return vec(pair_load(field, first, pair), pair_load(field, first + 1, pair), pair_load(field, first + 2, pair));
}
KERNEL_FN void pair_store_vec(PairwiseView field, int first, Pair pair, Vec v) {
  pair_store(field, first, pair, v.x), pair_store(field, first + 1, pair, v.y), pair_store(field, first + 2, pair, v.z);
}
