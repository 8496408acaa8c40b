#include "neighbor/neighbors.h"

#include "neighbor/ghosts.h"
#include "neighbor/parallel/halo.h"
#include "neighbor/search.h"

static void for_each_buffer(Neighbors *n, void (*visit)(Neighbors *, Buffer *, const char *)) {
  visit(n, &n->pairs.slot, "pair slots"), visit(n, &n->pairs.tables, "tables of partners");
  visit(n, &n->pairs.row_of_entry, "pair rows");
  visit(n, &n->ghosts, "ghosts"), visit(n, &n->pairs.partner, "pair list");
  visit(n, &n->pairs.group_start, "starts of the rows"), visit(n, &n->pairs.row_length, "row lengths");
  visit(n, &n->sorted_points, "sorted points");
  visit(n, &n->boxes, "search tree"), visit(n, &n->records, "pair records");
  visit(n, &n->counts, "counts"), visit(n, &n->offsets, "offsets");
  visit(n, &n->keys, "curve keys"), visit(n, &n->order, "curve order");
  visit(n, &n->point_of_node, "nodes' points"), visit(n, &n->old_index, "old indices"),
      visit(n, &n->new_index, "new indices");
  visit(n, &n->halo.legs, "halo route"), visit(n, &n->halo.sources, "halo sources");
  visit(n, &n->halo.summaries, "peers' summaries"), visit(n, &n->halo.points, "points with the halo");
  visit(n, &n->first_keys, "ranks' first keys"), visit(n, &n->cuts, "cuts between ranks");
  visit(n, &n->sent, "messages sent"), visit(n, &n->received, "messages received"),
      visit(n, &n->host_scratch, "host scratch");
  for (int shape = 0; shape <= SHAPE_TENSOR; shape++) visit(n, &n->spare_field[shape], "sorted field");
}

static void create_buffer(Neighbors *n, Buffer *buffer, const char *name) {
  *buffer = buffer_create(&n->executor->memory, name);
}

static void free_buffer(Neighbors *n, Buffer *buffer, const char *name) {
  (void)n, (void)name;
  buffer_free(buffer);
}

void neighbors_create(Neighbors *neighbors, Executor *executor, const Domain *domain, NodeSet set) {
  *neighbors = (Neighbors){.executor = executor, .domain = *domain, .set = set};
  for_each_buffer(neighbors, create_buffer);
}

void neighbors_free(Neighbors *neighbors) { for_each_buffer(neighbors, free_buffer); }

void neighbors_pass(Neighbors *n, const PairPass *pass, const void *args) {
  if (!is_ok(n->executor->status)) return;
  const RecordLayout layout =
      pass->pack(n->executor, args, n->pairs.nodes, n->ghost_count + n->halo.count, &n->records);
  const GhostRecordArgs ghosts = {n->domain,
                                  n->pairs.nodes,
                                  layout,
                                  pass->record_size(args),
                                  n->length_exponent,
                                  kernel_view(&n->ghosts, ACCESS_READ),
                                  kernel_view(&n->records, ACCESS_UPDATE)};
  fill_ghost_records(n->executor, n->ghost_count, &ghosts);
  if (n->executor->ranks->count > 1) fill_halo_records(n, pass->record_size(args));
  const PairListView pairs = pair_list_view(&n->pairs, ACCESS_READ);
  pass->sum(n->executor, args, &pairs, kernel_view(&n->records, ACCESS_READ));
}

double neighbors_bytes_needed(double nodes, double ghosts, double entries, int record_size, bool ellipsoids) {
  const double sorting = 2 * (sizeof(uint64_t) + sizeof(int)) + sizeof(int) + sizeof(int64_t);
  const double a_point =
      sizeof(double) * (point_components(ellipsoids) + fmax(point_components(ellipsoids), record_size)) + sorting;
  const double a_node = 4 * sizeof(int) + sizeof(double) * (SHAPE_SCALAR + SHAPE_VECTOR);
  return (nodes + ghosts) * a_point + nodes * a_node + ghosts * sizeof(Ghost) + entries * sizeof(int);
}
