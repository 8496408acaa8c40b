#include "neighbor/order.h"

#include "kernels/backend.h"

void order_create(Order *order, Workspace *work, int dimension) {
  *order = (Order){work, dimension};
  workspace_adopt(work, &order->old_point, "curve order");
  workspace_adopt(work, &order->old_index, "old indices");
  workspace_adopt(work, &order->point_of_node, "nodes' points");
  workspace_adopt(work, &order->new_index, "new indices");
}

static KeyArgs key_args(Order *order, Points points, Box window, Buffer *storage) {
  // The keys get all the room that the sorted points will need, since a sort can work in what they leave.
  KeyArgs args = {.dimension = order->dimension,
                  .count = points.count,
                  .apart = whole_leaves((points.count + KEY_BATCHES - 1) / KEY_BATCHES),
                  .points = points.view,
                  .keys = fresh_components(storage, points.count, point_components(points.ellipsoids)),
                  .old_point = fresh_view(&order->old_point, sizeof(int) * whole_leaves(points.count))};
  double side = 0;
  for (int axis = 0; axis < 3; axis++) {
    args.origin[axis] = window.lo[axis];
    side = fmax(side, window.hi[axis] - window.lo[axis]);
  }
  args.cells_per_length = side > 0 ? (ldexp(1, CURVE_BITS(args.dimension)) - 1) / side : 0;
  return args;
}

static void sort_by(Order *order, KeyArgs *args, Buffer *keys, KeyKind kind, bool first_sort) {
  args->kind = kind;
  args->first_sort = first_sort;
  if (kind == KEY_ID || args->dimension == 1) {
    order_make_plain_keys(order->work->executor, args->count, args);
  } else {
    order_make_curve_keys(order->work->executor, args->apart, args);
  }
  const int bits = kind == KEY_ID ? 64 : args->dimension * CURVE_BITS(args->dimension);
  executor_sort(order->work->executor, keys, &order->old_point, args->count, bits);
  args->keys = kernel_view(keys, ACCESS_UPDATE);
  args->old_point = kernel_view(&order->old_point, ACCESS_UPDATE);
}

void order_by_key(Order *order, Points points, Box window, Buffer *storage) {
  KeyArgs args = key_args(order, points, window, storage);
  sort_by(order, &args, storage, KEY_COARSE, true);
}

static void find_order(Order *order, Points points, Box window, Buffer *keys) {
  KeyArgs args = key_args(order, points, window, keys);
  sort_by(order, &args, keys, KEY_COARSE, true);
  double ties = 0;
  order_count_ties(order->work->executor, args.count - 1, &args, &ties);
  if (ties == 0) return;
  sort_by(order, &args, keys, KEY_ID, true);
  sort_by(order, &args, keys, KEY_FINE, false);
  sort_by(order, &args, keys, KEY_COARSE, false);
}

Points order_rebuild(Order *order, Points points, Box window, Buffer *storage) {
  Workspace *work = order->work;
  find_order(order, points, window, storage);
  const int places = whole_leaves(points.count);
  ArrangeArgs args = {.from = points,
                      .old_point = kernel_view(&order->old_point, ACCESS_READ),
                      .counts = workspace_batch_counts(work, places),
                      .to = fresh_components(storage, points.count, point_components(points.ellipsoids)),
                      .old_index = fresh_view(&order->old_index, sizeof(int) * points.nodes),
                      .new_index = fresh_view(&order->new_index, sizeof(int) * points.nodes),
                      .point_of_node = fresh_view(&order->point_of_node, sizeof(int) * points.nodes)};
  order_count_nodes(work->executor, places, &args);
  workspace_scan(work);
  args.nodes_before = kernel_view(&work->offsets, ACCESS_READ);
  order_arrange_points(work->executor, places, &args);
  points.view = args.to;
  return points;
}

void order_permute(Order *order, FieldList *fields, Buffer *storage) {
  Executor *executor = order->work->executor;
  PermuteArgs args = {.old_index = kernel_view(&order->old_index, ACCESS_READ),
                      .aside = fresh_components(storage, fields->nodes, 2)};
  for (int index = 0; index < FIELD_LIST_CAPACITY; index++) {
    const FieldSpec *spec = fields->field[index].spec;
    if (!spec || spec->role == ROLE_SCRATCH) continue;
    args.next = field_view(fields, index, executor->memory.kernel_space, ACCESS_UPDATE);
    for (args.next_component = 0; args.next_component < (int)spec->shape; args.next_component++) {
      order_permute_component(executor, fields->nodes, &args);
      args.field = args.next;
      args.component = args.next_component;
      args.slot = !args.slot;
    }
  }
  args.next = (View){0};
  order_permute_component(executor, fields->nodes, &args);
}
