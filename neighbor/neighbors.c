// A rebuild works in the two large buffers that are idle until it ends. The pair list's holds the unsorted points, and
// then the fields on their way to the new order. The records' holds the keys, and then the sorted points.
#include "neighbor/neighbors.h"

void neighbors_create(Neighbors *n, Executor *executor, const Domain *domain, NodeSet set) {
  *n = (Neighbors){executor, set};
  workspace_create(&n->work, executor);
  decompose_create(&n->stretches, &n->work);
  ghosts_create(&n->ghosts, &n->work, domain);
  halo_create(&n->halo, &n->work);
  order_create(&n->order, &n->work, domain->dimension);
  tree_create(&n->tree, &n->work);
  pair_list_create(&n->pairs, &n->work);
  workspace_adopt(&n->work, &n->records, "pair records");
}

void neighbors_free(Neighbors *n) { workspace_free(&n->work); }

static bool is_alone(const Neighbors *n) { return n->executor->ranks->count == 1; }

void neighbors_decompose(Neighbors *n) {
  if (is_alone(n)) return;
  const Box window = ghosts_find_window(&n->ghosts, &n->set, false);
  Buffer *row_length = n->pairs.tile > 0 ? &n->pairs.row_length : NULL;
  decompose_nodes(&n->stretches, &n->set, window, row_length, &n->order, &n->records);
}

void neighbors_make_ghosts(Neighbors *n) {
  Buffer *unsorted = pair_list_lend(&n->pairs);
  n->window = ghosts_find_window(&n->ghosts, &n->set, false);
  n->points = ghosts_rebuild(&n->ghosts, &n->set, n->window, is_alone(n) ? unsorted : &n->records);
  if (!is_alone(n)) n->points = halo_rebuild(&n->halo, &n->ghosts.domain, n->points, &n->tree, unsorted);
}

void neighbors_sort(Neighbors *n) {
  n->points = order_rebuild(&n->order, n->points, n->window, &n->records);
  const View new_index = kernel_view(&n->order.new_index, ACCESS_READ);
  ghosts_rename(&n->ghosts, new_index);
  halo_rename(&n->halo, new_index);
  order_permute(&n->order, n->set.fields, pair_list_lend(&n->pairs));
}

void neighbors_search(Neighbors *n) {
  const SearchArgs args = {tree_rebuild(&n->tree, n->points), kernel_view(&n->order.point_of_node, ACCESS_READ),
                           &n->pairs};
  n->pairs.nodes = n->points.nodes;
  n->pairs.tile = executor_tile_size(n->executor, n->points.nodes);
  fill_pair_list(n->executor, n->points.count, &args);
}

TreeView neighbors_tree_over_domain(Neighbors *n) {
  const Box window = ghosts_find_window(&n->ghosts, &n->set, true);
  const Points unsorted = ghosts_rebuild(&n->ghosts, &n->set, window, pair_list_lend(&n->pairs));
  const Points points = order_rebuild(&n->order, unsorted, window, &n->records);
  ghosts_rename(&n->ghosts, kernel_view(&n->order.new_index, ACCESS_READ));
  return tree_rebuild(&n->tree, points);
}

void neighbors_refresh(Neighbors *n, RecordLayout layout, int stride) {
  ghosts_refresh(&n->ghosts, &n->records, layout, stride, n->length_exponent);
  if (!is_alone(n)) halo_refresh(&n->halo, &n->records, stride);
}

void neighbors_pass(Neighbors *n, const PairPass *pass, GroupSet rows, const void *args) {
  if (!is_ok(n->executor->status)) return;
  const RecordLayout layout =
      pass->pack(n->executor, args, n->pairs.nodes, n->ghosts.count + n->halo.count, &n->records);
  neighbors_refresh(n, layout, pass->record_size(args));
  const PairListView pairs = pair_list_view(&n->pairs, ACCESS_READ);
  pass->sum(n->executor, args, &pairs, rows, kernel_view(&n->records, ACCESS_READ));
}

double neighbors_bytes_needed(double nodes, double ghosts, double entries, int record_size, bool ellipsoids) {
  const double points = nodes + ghosts, components = point_components(ellipsoids);
  const double records = sizeof(double) * points * fmax(components, record_size);
  const double list = fmax(sizeof(int) * entries, sizeof(double) * points * components);
  // The order, the tree, and a scan at its largest, which is a count and an offset for every point.
  const double a_point = sizeof(int) + sizeof(double) * BOX_END / (BRANCH - 1.0) + sizeof(int) + sizeof(int64_t);
  return records + list + points * a_point + nodes * 4 * sizeof(int) + ghosts * sizeof(Ghost);
}
