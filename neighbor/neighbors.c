// A rebuild works in the two large buffers that are idle until it ends. The pair list's holds the unsorted points, and
// then a CPU's fields on their way to the new order. The records' holds the keys, and then the sorted points.
#include "neighbor/neighbors.h"

void neighbors_create(Neighbors *n, Executor *executor, const Domain *domain, NodeSet set) {
  *n = (Neighbors){executor, set};
  workspace_create(&n->work, executor);
  decompose_create(&n->stretches, &n->work);
  ghosts_create(&n->ghosts, &n->work, domain);
  ghosts_create(&n->halo_ghosts, &n->work, domain);
  territory_create(&n->territory, &n->work, domain);
  halo_create(&n->halo, &n->work);
  order_create(&n->order, &n->work, domain->dimension);
  tree_create(&n->tree, &n->work);
  pair_list_create(&n->pairs, &n->work);
  workspace_adopt(&n->work, &n->records, "pair records");
}

void neighbors_free(Neighbors *n) { workspace_free(&n->work); }

void neighbors_guess_sizes(Neighbors *n) {
  n->work.guessing = executor_has_device(n->executor) && is_alone(n) &&
                     n->executor->options.accumulate == ACCUMULATE_GATHER && n->order.found[FOUND_TIES] == 0;
}

bool neighbors_guessed_right(Neighbors *n) {
  if (!n->work.guessing) return true;
  n->work.guessing = false;
  executor_collect(n->executor);
  return size_fits(n->ghosts.size) && size_fits(n->pairs.steps) && n->order.found[FOUND_TIES] == 0;
}

void neighbors_forget_nodes(Neighbors *n) { n->stretches.serves = false, n->pairs.tile = 0; }

static bool is_outgrown(Neighbors *n) { return !n->stretches.serves || !territory_survey(&n->territory, own_nodes(n)); }

void neighbors_return_nodes(Neighbors *n, double most[SURVEY_COUNT]) {
  ghosts_enforce_faces(&n->ghosts, &n->set, n->set.fields->nodes, most);
  most[SURVEY_OUTGROWN] = is_outgrown(n);
}

void neighbors_decompose(Neighbors *n) {
  double most[SURVEY_COUNT] = {0};
  ghosts_measure(&n->ghosts, own_nodes(n), most);
  most[SURVEY_OUTGROWN] = is_outgrown(n);
  executor_collect(n->executor);
  ranks_reduce(n->executor->ranks, most, 0, SURVEY_COUNT);
  neighbors_decompose_by(n, most);
}

void neighbors_decompose_by(Neighbors *n, const double most[SURVEY_COUNT]) {
  n->curve_window = n->window = ghosts_find_window(&n->ghosts, most, false);
  if (is_alone(n) || most[SURVEY_OUTGROWN] == 0) return;
  Buffer *row_length = n->pairs.tile > 0 ? &n->pairs.row_length : NULL;
  decompose_nodes(&n->stretches, n->set.fields, own_nodes(n).position, n->window, row_length, &n->order, &n->records);
  const NodeSetView own = own_nodes(n);
  order_by_key(&n->order, (Points){own.position, own.nodes, own.nodes}, n->window, &n->records);
  territory_draw(&n->territory, own, &n->order.old_point);
}

static Points make_points(Neighbors *n, Box window, bool with_halo) {
  const NodeSetView own = own_nodes(n), halo = with_halo ? halo_rebuild(&n->halo, &n->territory, own) : own;
  int count = ghosts_count_images(&n->ghosts, own, window, 0);
  if (with_halo) count = ghosts_count_images(&n->halo_ghosts, halo, window, count);
  const View points = fresh_components(pair_list_lend(&n->pairs), count, point_components(own.ellipsoids));
  ghosts_place_images(&n->ghosts, own, window, points);
  if (with_halo) ghosts_place_images(&n->halo_ghosts, halo, window, points);
  return (Points){points, own.nodes, count, own.ellipsoids, own.has_sleepers};
}

void neighbors_make_ghosts(Neighbors *n) { n->points = make_points(n, n->window, !is_alone(n)); }

void neighbors_sort(Neighbors *n) {
  n->points = order_rebuild(&n->order, n->points, n->curve_window, &n->records);
  const View new_index = kernel_view(&n->order.new_index, ACCESS_READ);
  ghosts_rename(&n->ghosts, new_index);
  order_permute(&n->order, n->set.fields, n->set.idle, pair_list_lend(&n->pairs));
  if (is_alone(n)) return;
  territory_rename(&n->territory, new_index);
  halo_rename(&n->halo, n->points.nodes, new_index);
}

void neighbors_search(Neighbors *n) {
  const SearchArgs args = {tree_rebuild(&n->tree, n->points), kernel_view(&n->order.point_of_node, ACCESS_READ),
                           &n->pairs};
  n->pairs.nodes = n->points.nodes;
  n->pairs.tile = executor_tile_size(n->executor, n->points.nodes);
  fill_pair_list(n->executor, n->points.count, &args);
}

TreeView neighbors_tree_over_domain(Neighbors *n) {
  double measure[MEASURE_COUNT] = {0};
  ghosts_measure(&n->ghosts, own_nodes(n), measure);
  executor_collect(n->executor);
  ranks_reduce(n->executor->ranks, measure, 0, MEASURE_COUNT);
  const Box window = ghosts_find_window(&n->ghosts, measure, true);
  const Points points = order_rebuild(&n->order, make_points(n, window, false), window, &n->records);
  ghosts_rename(&n->ghosts, kernel_view(&n->order.new_index, ACCESS_READ));
  return tree_rebuild(&n->tree, points);
}

static View records_view(Neighbors *n, Access access) {
  View records = kernel_view(&n->records, access);
  records.stride = whole_leaves(n->points.count);
  return records;
}

static void pack_records(Neighbors *n, const PairPass *pass, const void *args, Ghosts *ghosts) {
  const RecordSet set = ghosts_record_set(ghosts, n->length_exponent);
  pass->pack(n->executor, args, &set, records_view(n, ACCESS_UPDATE));
}

static void pack_halo(Neighbors *n, const PairPass *pass, void *args, const SharedViews *shared) {
  View own[MOST_SHARED];
  for (int k = 0; k < shared->count; k++) own[k] = *shared->view[k];
  halo_finish_refresh(&n->halo, shared);
  pack_records(n, pass, args, &n->halo_ghosts);
  for (int k = 0; k < shared->count; k++) *shared->view[k] = own[k];
}

static void sum_rows(Neighbors *n, const PairPass *pass, GroupSet rows, const void *args) {
  const PairListView pairs = pair_list_view(&n->pairs, ACCESS_READ);
  pass->sum(n->executor, args, &pairs, rows, records_view(n, ACCESS_READ));
}

// The rows that need nothing from other ranks are summed while the halo is on its way.
void neighbors_pass(Neighbors *n, const PairPass *pass, GroupSet rows, void *args, const SharedViews *shared) {
  if (!is_ok(n->executor->status)) return;
  buffer_resize(&n->records, sizeof(double) * pass->record_size(args) * whole_leaves(n->points.count));
  if (!is_alone(n)) halo_begin_refresh(&n->halo, shared);
  pack_records(n, pass, args, &n->ghosts);
  if (!is_alone(n)) {
    if (!rows.groups.data && n->executor->options.accumulate == ACCUMULATE_GATHER) {
      sum_rows(n, pass, halo_groups(&n->halo, INTERIOR, rows.end), args);
      rows = halo_groups(&n->halo, BORDER, rows.end);
    }
    pack_halo(n, pass, args, shared);
  }
  sum_rows(n, pass, rows, args);
}

double neighbors_bytes_needed(double nodes, double ghosts, double entries, int record_size, bool ellipsoids) {
  const double points = nodes + ghosts, components = point_components(ellipsoids);
  const double records = sizeof(double) * points * fmax(components, record_size);
  const double list = fmax(sizeof(int) * entries, sizeof(double) * points * components);
  // The order, the tree, and a scan at its largest, which is a count and an offset for every point.
  const double a_point = sizeof(int) + sizeof(double) * BOX_END / (BRANCH - 1.0) + sizeof(int) + sizeof(int64_t);
  return records + list + points * a_point + nodes * 4 * sizeof(int) + ghosts * sizeof(Ghost);
}
