#include "neighbor/order.h"

#include <assert.h>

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
                  .padded = order->work->guessing,
                  .has_sleepers = points.has_sleepers,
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
  const int bits = kind == KEY_ID ? 64
                                  : args->dimension * CURVE_BITS(args->dimension) +
                                        (args->padded || (args->has_sleepers && kind == KEY_COARSE));
  executor_sort(order->work->executor, keys, &order->old_point, args->count, bits);
  args->keys = kernel_view(keys, ACCESS_UPDATE);
  args->old_point = kernel_view(&order->old_point, ACCESS_UPDATE);
}

void order_by_key(Order *order, Points points, Box window, Buffer *storage) {
  KeyArgs args = key_args(order, points, window, storage);
  sort_by(order, &args, storage, KEY_COARSE, true);
}

static void count_nodes(Order *order, Points points, const KeyArgs *sorted) {
  const int places = whole_leaves(points.count);
  const ArrangeArgs args = {.from = points,
                            .keys = sorted->keys,
                            .old_point = sorted->old_point,
                            .counts = workspace_batch_counts(order->work, places)};
  order_count_nodes_later(order->work->executor, places, &args, order->found);
  if (!order->work->guessing) executor_collect(order->work->executor);
}

void order_by_place(Order *order, Points points, Box window, Buffer *keys) {
  KeyArgs args = key_args(order, points, window, keys);
  sort_by(order, &args, keys, KEY_COARSE, true);
  count_nodes(order, points, &args);
  if (order->work->guessing || order->found[FOUND_TIES] == 0) return;
  sort_by(order, &args, keys, KEY_ID, true);
  sort_by(order, &args, keys, KEY_FINE, false);
  sort_by(order, &args, keys, KEY_COARSE, false);
  count_nodes(order, points, &args);
}

Points order_rebuild(Order *order, Points points, Box window, Buffer *storage) {
  Workspace *work = order->work;
  order_by_place(order, points, window, storage);
  workspace_place(work, &work->offsets);
  const ArrangeArgs args = {.from = points,
                            .old_point = kernel_view(&order->old_point, ACCESS_READ),
                            .nodes_before = kernel_view(&work->offsets, ACCESS_READ),
                            .to = fresh_components(storage, points.count, point_components(points.ellipsoids)),
                            .old_index = fresh_view(&order->old_index, sizeof(int) * points.nodes),
                            .new_index = fresh_view(&order->new_index, sizeof(int) * points.nodes),
                            .point_of_node = fresh_view(&order->point_of_node, sizeof(int) * points.nodes)};
  order_arrange_points(work->executor, whole_leaves(points.count), &args);
  points.view = args.to;
  if (points.has_sleepers) points.sleepers = (int)order->found[FOUND_SLEEPERS];
  return points;
}

static bool follows_node(const Field *field) { return field->spec && field->spec->role != ROLE_SCRATCH; }

static Buffer *spare_for(Order *order, FieldList *idle, int index) {
  if (idle && field_exists(idle, index)) return &idle->field[index].buffer;
  if (!order->spares[index].memory) workspace_adopt(order->work, &order->spares[index], "a field's spare storage");
  return &order->spares[index];
}

static void move_fields(Order *order, FieldList *fields, FieldList *idle) {
  Executor *executor = order->work->executor;
  MoveArgs args = {.old_index = kernel_view(&order->old_index, ACCESS_READ)};
  for (int index = 0; index < FIELD_LIST_CAPACITY; index++) {
    const Field *field = &fields->field[index];
    if (!field->spec && order->spares[index].memory) buffer_free(&order->spares[index]);
    if (!follows_node(field)) continue;
    assert(args.count < MOST_MOVES);
    args.from[args.count] = field_view(fields, index, executor->memory.kernel_space, ACCESS_READ);
    args.to[args.count] = fresh_components(spare_for(order, idle, index), fields->nodes, field->spec->shape);
    args.components[args.count++] = field->spec->shape;
  }
  order_move_fields(executor, fields->nodes, &args);
  for (int index = 0; index < FIELD_LIST_CAPACITY && is_ok(executor->status); index++) {
    if (follows_node(&fields->field[index])) buffer_swap(&fields->field[index].buffer, spare_for(order, idle, index));
  }
}

static void permute_in_place(Order *order, FieldList *fields, Buffer *storage) {
  Executor *executor = order->work->executor;
  PermuteArgs args = {.old_index = kernel_view(&order->old_index, ACCESS_READ),
                      .aside = fresh_components(storage, fields->nodes, 2)};
  for (int index = 0; index < FIELD_LIST_CAPACITY; index++) {
    const FieldSpec *spec = fields->field[index].spec;
    if (!follows_node(&fields->field[index])) continue;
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

void order_permute(Order *order, FieldList *fields, FieldList *idle, Buffer *storage) {
  if (executor_has_device(order->work->executor)) {
    move_fields(order, fields, idle);
  } else {
    permute_in_place(order, fields, storage);
  }
}

// A CPU copies a field at a time, and a device all in one launch.
static void copy_part(Order *order, FieldList *all, FieldList *part, const bool *chosen, int count, bool back) {
  Executor *executor = order->work->executor;
  const Space space = executor->memory.kernel_space;
  MoveArgs moves = {.old_index = kernel_view(&order->old_index, ACCESS_READ), .back = back};
  for (int index = 0; index < FIELD_LIST_CAPACITY; index++) {
    if (!follows_node(&part->field[index]) || (chosen && !chosen[index])) continue;
    const CopyArgs copy = {.list = moves.old_index,
                           .listed = field_view(all, index, space, back ? ACCESS_UPDATE : ACCESS_READ),
                           .consecutive = field_view(part, index, space, back ? ACCESS_READ : ACCESS_WRITE),
                           .components = all->field[index].spec->shape};
    if (!executor_has_device(executor)) {
      (back ? order_copy_to_listed : order_copy_from_listed)(executor, count, &copy);
      continue;
    }
    assert(moves.count < MOST_MOVES);
    moves.from[moves.count] = back ? copy.consecutive : copy.listed;
    moves.to[moves.count] = back ? copy.listed : copy.consecutive;
    moves.components[moves.count++] = copy.components;
  }
  if (moves.count) order_move_fields(executor, count, &moves);
}

void order_gather(Order *order, Buffer *sources, FieldList *all, FieldList *part) {
  const RenameArgs to_all = {kernel_view(&order->old_index, ACCESS_UPDATE), kernel_view(sources, ACCESS_READ)};
  rename_nodes(order->work->executor, part->nodes, &to_all);
  copy_part(order, all, part, NULL, part->nodes, false);
}

void order_scatter(Order *order, FieldList *part, FieldList *all, const bool chosen[FIELD_LIST_CAPACITY], int count) {
  copy_part(order, all, part, chosen, count, true);
}
