#include "neighbor/partial.h"

// Images of sleepers lie at most two radii from a node that is awake.
#define RADII_OF_CURVE 2.5

void neighbors_turn_to(Neighbors *n, NodeSet set) {
  n->set = set;
  n->stretches.serves = false;
  n->pairs.tile = 0;
}

void neighbors_claim(Neighbors *n, Extent own) { territory_claim(&n->territory, own); }

Awake neighbors_find_awake(Neighbors *n) {
  Territory *territory = &n->territory;
  const Extent extent = territory_enclose(territory, own_nodes(n));
  Awake awake = {territory->domain, territory->view, extent, .peers = territory->peers.count};
  if (awake.peers) awake.summaries = territory_trade_summaries(territory);
  return awake;
}

// Any further values are maxima, which ride along.
static Box find_window(Neighbors *n, double *most, int count) {
  ghosts_measure(&n->ghosts, own_nodes(n), most);
  executor_collect(n->executor);
  ranks_reduce(n->executor->ranks, most, 0, count);
  return ghosts_find_window(&n->ghosts, most, false);
}

// Ranks take a few sleepers that have no partner, so the curve, which orders each row, must not depend on sleepers.
void neighbors_take_part(Neighbors *n, const Awake *awake, double radius) {
  enum { MINUS_LO = MEASURE_COUNT, HI = MINUS_LO + 3, COUNT = HI + 3 };
  const Domain *domain = &n->ghosts.domain;
  double most[COUNT] = {0};
  for (int axis = 0; awake && axis < 3; axis++) {
    most[MINUS_LO + axis] = -awake->own_extent.lo[axis];
    most[HI + axis] = awake->own_extent.hi[axis];
  }
  if (!is_alone(n)) territory_enclose(&n->territory, own_nodes(n));
  n->curve_window = n->window = find_window(n, most, COUNT);
  for (int axis = 0; awake && axis < domain->dimension; axis++) {
    double lo = -most[MINUS_LO + axis], hi = most[HI + axis];
    if (domain->lo_face[axis] == FACE_PERIODIC && fmin(lo - domain->lo[axis], domain->hi[axis] - hi) < radius)
      lo = domain->lo[axis], hi = domain->hi[axis];
    n->curve_window.lo[axis] = lo - RADII_OF_CURVE * radius;
    n->curve_window.hi[axis] = hi + RADII_OF_CURVE * radius;
  }
}

void neighbors_share_out(Neighbors *n, FieldList *fields, Buffer *weights) {
  const Box window = find_window(n, (double[MEASURE_COUNT]){0}, MEASURE_COUNT);
  decompose_nodes(&n->stretches, fields, own_nodes(n).position, window, weights, &n->order, &n->records);
  n->stretches.serves = false;
}

void neighbors_put_in_order(Neighbors *n, FieldList *fields) {
  const Box window = find_window(n, (double[MEASURE_COUNT]){0}, MEASURE_COUNT);
  order_by_key(&n->order, (Points){own_nodes(n).position, fields->nodes, fields->nodes}, window, &n->records);
  buffer_swap(&n->order.old_point, &n->order.old_index);
  neighbors_follow_sort(n, fields);
}

void neighbors_follow_sort(Neighbors *n, FieldList *fields) {
  order_permute(&n->order, fields, NULL, pair_list_lend(&n->pairs));
}
