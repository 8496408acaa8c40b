// How far a node's kernel reaches.
#pragma once
#include "neighbor/node_set.h"
#include "neighbor/points.h"

// What decides the pairs of some nodes, as a kernel sees it.
typedef struct {
  int nodes, dimension;
  double radius_over_h;
  bool ellipsoids;
  View id, position, scale;  // H, or 1 / h
  bool has_sleepers;
  View asleep;
} NodeSetView;

static inline NodeSetView node_set_view(const NodeSet *set, int dimension) {
  FieldList *fields = set->fields;
  const Space space = fields->field[set->id].buffer.memory->kernel_space;
  NodeSetView view = {fields->nodes,
                      dimension,
                      set->kernel_extent * SUPPORT_SLACK,
                      set->ellipsoids,
                      field_view(fields, set->id, space, ACCESS_READ),
                      field_view(fields, set->position, space, ACCESS_READ),
                      field_view(fields, set->ellipsoids ? set->h_tensor : set->inverse_h, space, ACCESS_READ),
                      set->has_sleepers};
  if (set->has_sleepers) view.asleep = field_view(fields, set->asleep, space, ACCESS_READ);
  return view;
}

typedef struct {
  real radius_squared;
  Vec reach;
  Sym metric;
} Support;

KERNEL_FN Support round_support(const NodeSetView *set, real inverse_h) {
  const real radius = set->radius_over_h / inverse_h;
  const Support round = {square(radius), vec_of(radius), sym_identity()};
  return round;
}

KERNEL_FN Support ellipsoid_support(const NodeSetView *set, Sym h) {
  const int d = set->dimension;
  const Sym metric = sym_square(sym_scale(broadcast(1 / set->radius_over_h), h));
  const Sym filled = sym_fill_unused(metric, d), inverse = sym_scale(1 / sym_determinant(filled), sym_adjugate(filled));
  const Tensor rows = sym_full(inverse);
  // The longest axis is bounded by Gershgorin's circles, which are exact for an ellipsoid along the axes.
  const Vec circles = vec(vec_sum(vec_abs(rows.x)), vec_sum(vec_abs(rows.y)), vec_sum(vec_abs(rows.z)));
  const double margin = 1 + 1e-10;  // the rounding of the inverse must not hide a pair
  const Support support = {margin * vec_greatest(zero_in_unused(circles, d)),
                           vec_sqrt(vec_scale(broadcast(margin), zero_in_unused(sym_diagonal(inverse), d))), metric};
  return support;
}

KERNEL_FN Support support_of(const NodeSetView *set, Nodes n) {
  return set->ellipsoids ? ellipsoid_support(set, load_sym(set->scale, n)) : round_support(set, load(set->scale, n));
}
