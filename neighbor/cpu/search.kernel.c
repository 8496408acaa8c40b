// The search on a CPU. Nodes that lie together share one walk of the tree. Single precision then settles the clear
// cases (screen.h), and the test in double does the rest. rows.h lays out what they find.
#include "neighbor/pair_list.h"

#include <stdlib.h>

#include "kernels/node_loop.h"
#include "neighbor/cpu/rows.h"

typedef struct {
  TreeView tree;
  const int *point_of_node;
  PairListView pairs;
  int64_t table_capacity;
  int64_t entries, table_entries;  // claimed so far; no result depends on where a cluster lies
} Search;

typedef struct {
  void *data;
  size_t bytes;
} Room;

enum {
  ROOM_LEAVES,
  ROOM_PAIRED,
  ROOM_SCREEN,
  ROOM_HITS,
  ROOM_SLOT_OF,
  ROOM_ROWS,
  ROOM_TABLE,
  ROOM_ENTRIES,
  ROOM_COUNT
};

// What one thread keeps, and the cluster that it is listing.
typedef struct {
  Picks picks;
  Room room[ROOM_COUNT];
  bool out_of_memory;
  Screen screen;
  Cluster cluster;
} Searcher;

// Keeps the contents. NULL after a failure.
static void *room_for(Searcher *s, int which, size_t bytes) {
  Room *room = &s->room[which];
  void *data = bytes <= room->bytes ? room->data : realloc(room->data, 2 * bytes);
  if (data && bytes > room->bytes) *room = (Room){data, 2 * bytes};
  s->out_of_memory |= !data;
  return data;
}

// A long run of ghosts between two nodes means that the curve has left the box, and may return far away.
KERNEL_FN int end_of_run(const int *point, int first, int end, int usual_length) {
  while (point[end - 1] - point[first] >= 3 * usual_length) end--;
  return end;
}

KERNEL_FN void bound_patch(const TreeView *tree, const int *point, Patch *patch) {
  const int first = patch->first_node;
  enum { MINUS_LO = 0, HI = 3, RADIUS_SQUARED = 6, REACH, MEASURES = REACH + 3 };
  real most[MEASURES];
  UNROLL for (int m = 0; m < MEASURES; m++) most[m] = broadcast(-INFINITY);
  for (int p = point[first] / LANES * LANES; p <= point[patch->end_node - 1]; p += LANES) {
    const Bounds b = bounds_of_points(tree, batch_at(p));
    const real node = load_component(tree->points, POINT_NODE, batch_at(p));
    const mask member = less_equal(broadcast(first), node) & less(node, broadcast(patch->end_node));
    const real value[] = {-b.lo.x, -b.lo.y,          -b.lo.z,   b.hi.x,    b.hi.y,
                          b.hi.z,  b.radius_squared, b.reach.x, b.reach.y, b.reach.z};
    UNROLL for (int m = 0; m < MEASURES; m++) most[m] = choose(member, real_max(value[m], most[m]), most[m]);
  }
  UNROLL for (int axis = 0; axis < 3; axis++) {
    patch->lo[axis] = -greatest_lane(most[MINUS_LO + axis]);
    patch->hi[axis] = greatest_lane(most[HI + axis]);
    patch->reach[axis] = greatest_lane(most[REACH + axis]);
  }
  patch->radius_squared = greatest_lane(most[RADIUS_SQUARED]);
}

// From `first` on. A patch of ellipsoids is small, since only the tree's walk knows their shapes.
static Patch begin_patch(Searcher *s, const Search *search, int first) {
  const TreeView *tree = &search->tree;
  Cluster *cluster = &s->cluster;
  const int size = tree->ellipsoids ? ROWS : CLUSTER_NODES,
            end = block_end(first / size * size, size, search->pairs.nodes);
  Patch patch = {first, end_of_run(search->point_of_node, first, end, size), .first_leaf = cluster->leaf_count};
  const int *point = search->point_of_node, end_leaf = end_of_leaves(tree, point[first]);
  while (is_asleep(tree, point[patch.end_node - 1]) != is_asleep(tree, point[first])) patch.end_node--;
  bound_patch(tree, point, &patch);
  const Bounds query = {vec_broadcast(patch.lo), vec_broadcast(patch.hi), broadcast(patch.radius_squared),
                        vec_broadcast(patch.reach)};
  Walk walk;
  walk_begin(tree, query, &walk);
  for (int leaf; (leaf = walk_next(tree, query, &walk)) >= 0 && leaf < end_leaf; patch.leaf_count++) {
    int *leaves = room_for(s, ROOM_LEAVES, sizeof(int) * (cluster->leaf_count + 1));
    if (!leaves) return patch;
    leaves[cluster->leaf_count++] = leaf;
    cluster->leaves = leaves;
  }

  const size_t room = whole_leaves(patch.leaf_count) + BRANCH;
  char *next =
      room_for(s, ROOM_SCREEN, (sizeof *s->screen.points + sizeof(float) * 2 * SCREEN_BOX_FLOATS) * room + CACHE_LINE);
  uint16_t *paired = room_for(s, ROOM_PAIRED, sizeof *paired * (cluster->leaf_count + 1));
  if (!next || !paired) return patch;
  cluster->paired = paired;
  s->screen.paired = memset(paired + patch.first_leaf, 0, sizeof *paired * patch.leaf_count);
  s->screen.points = (void *)(next + -(uintptr_t)next % CACHE_LINE);
  for (size_t m = 0; m < SCREEN_BOX_FLOATS; m++) {
    s->screen.all.of[m] = (float *)(s->screen.points + room) + 2 * m * room;
    s->screen.nearer.of[m] = s->screen.all.of[m] + room;
  }
  BACKEND_SYMBOL(screen_begin_patch)(&s->screen, tree->points, tree->boxes, &patch, cluster->leaves);
  return patch;
}

static void test_in_double(const TreeView *tree, const Cluster *cluster, int point, Hit *hit, const Hit *end) {
  const Vec x = vec_at(tree->points, 0, point);
  const real radius_squared = broadcast(point_get(tree->points, POINT_RADIUS_SQUARED, point));
  const Sym metric = tree->ellipsoids ? sym_at(tree->points, POINT_METRIC, point) : sym_identity();
  for (; hit < end; hit++) {
    unsigned points = 0;
    for (int l = 0; l < BRANCH; l += LANES) {
      if (!(hit->points >> l & ((1u << LANES) - 1))) continue;
      const Nodes n = batch_at(cluster->leaves[hit->leaf] * BRANCH + l);
      const Vec apart = vec_sub(x, load_vec(tree->points, n));
      mask paired = is_pair(apart, radius_squared, load_component(tree->points, POINT_RADIUS_SQUARED, n));
      if (tree->ellipsoids)
        paired &= is_ellipsoid_pair(apart, metric, load_sym_components(tree->points, POINT_METRIC, n));
      points |= mask_bits(paired) << l;
    }
    hit->points &= points;
  }
}

// Which end lists a pair inside a tile goes by parity, so that the rows of a batch have about the same length.
static void drop_pairs_of_other_end(const Search *search, const Cluster *cluster, int i, Hit *hit, const Hit *end) {
  const int tile_first = i - i % search->pairs.tile;
  const real first = broadcast(tile_first),
             last = broadcast(block_end(tile_first, search->pairs.tile, search->pairs.nodes) - 1);
  for (; hit < end; hit++) {
    for (int l = 0; hit->points >> l; l += LANES) {
      const real j = load_component(search->tree.points, POINT_NODE, batch_at(cluster->leaves[hit->leaf] * BRANCH + l));
      const real half_sum = 0.5 * (j + (double)i);
      const unsigned odd = mask_bits(less(real_floor(half_sum), half_sum)), later = mask_bits(less(broadcast(i), j));
      hit->points &= ~((mask_bits(less_equal(first, j) & less_equal(j, last)) & (odd ^ later)) << l);
    }
  }
}

static bool find_hits(Searcher *s, const Search *search) {
  Cluster *cluster = &s->cluster;
  const int first = cluster->first_node, end = first + cluster->nodes, *point = search->point_of_node;
  Patch patch = {first, first};
  for (int node = first; node < end;) {
    if (node == patch.end_node) patch = begin_patch(s, search, node);
    const int count = end_of_run(point, node, block_end(node, ROWS, patch.end_node), ROWS) - node;
    size_t *start = cluster->hits_start + (node - first);
    Hit *hits = room_for(s, ROOM_HITS, sizeof(Hit) * (*start + (size_t)ROWS * patch.leaf_count + 1));
    if (s->out_of_memory) return false;
    cluster->hits = hits;
    const unsigned unsure = BACKEND_SYMBOL(screen_nodes)(&s->screen, search->tree.points, &patch, cluster->leaves,
                                                         point + node, count, hits, start);
    // In a patch of over 1e26 radii, the rounding overflows a float, and no test can come near it.
    const bool all_unsure = search->tree.ellipsoids || isinf(s->screen.rounding);
    for (int r = 0; r < count; r++, node++) {
      if ((unsure >> r & 1) || all_unsure)
        test_in_double(&search->tree, cluster, point[node], hits + start[r], hits + start[r + 1]);
      if (is_asleep(&search->tree, point[node]) && start[r + 1] > start[r]) {  // only the last leaf can have both kinds
        Hit *last = hits + start[r + 1] - 1;
        last->points &= awake_in_leaf(&search->tree, cluster->leaves[last->leaf]);
      }
      if (search->pairs.tile > 1) drop_pairs_of_other_end(search, cluster, node, hits + start[r], hits + start[r + 1]);
    }
  }
  for (int row = cluster->nodes; row < CLUSTER_NODES; row++) cluster->hits_start[row + 1] = cluster->hits_start[row];
  return true;
}

static uint16_t *room_for_entries(Searcher *s, int64_t steps) {
  return room_for(s, ROOM_ENTRIES, sizeof(uint16_t) * ROWS * (steps + OCTET));
}

// These two return the size of the table.
static int64_t list_by_slots(Searcher *s, View points) {
  Cluster *cluster = &s->cluster;
  const size_t places = (size_t)BRANCH * (cluster->leaf_count + 1), hits = cluster->hits_start[CLUSTER_NODES] + 1;
  uint16_t *slot_of = room_for(s, ROOM_SLOT_OF, sizeof(uint16_t) * places);
  int *marks = room_for(s, ROOM_ROWS, sizeof(int) * hits + sizeof(uint16_t) * (BRANCH * hits + places));
  int *table = room_for(s, ROOM_TABLE, sizeof(int) * (places + CLUSTER_NODES));
  if (s->out_of_memory) return 0;
  uint16_t *slots = (uint16_t *)(marks + hits);
  const int size = make_table(cluster, points, &s->picks, slots, slot_of, table);
  for (int group = 0; group < GROUPS; group++) {
    find_slots(cluster, group, &s->picks, slot_of, marks, slots);
    uint16_t *entries = room_for_entries(s, cluster->group_start[group + 1]);
    if (entries) interleave_group(cluster, group, slots, entries + ROWS * cluster->group_start[group]);
  }
  return size;
}

static int64_t list_spelt_out(Searcher *s, View points) {
  measure_rows(&s->cluster);
  const int64_t steps = s->cluster.group_start[GROUPS];
  int *table = room_for(s, ROOM_TABLE, sizeof(int) * ROWS * (steps + 1));
  uint16_t *entries = room_for_entries(s, steps);
  if (s->out_of_memory) return 0;
  spell_out(&s->cluster, points, table, entries);
  memset(table + ROWS * steps, 0, sizeof(int) * ROWS);
  return ROWS * (steps + 1);
}

static void search_cluster(Searcher *s, Search *search, int first) {
  const PairListView *pairs = &search->pairs;
  Cluster *cluster = &s->cluster;
  *cluster = (Cluster){first, block_end(first, CLUSTER_NODES, pairs->nodes) - first};
  if (!find_hits(s, search)) return;
  const bool spelt_out = cluster->leaf_count > MOST_SLOTTED_LEAVES;
  const int64_t size = (spelt_out ? list_spelt_out : list_by_slots)(s, search->tree.points);
  if (s->out_of_memory) return;

  const int64_t entries = ROWS * (cluster->group_start[GROUPS] + 1);  // a cursor reads one step more
  uint16_t *slots = s->room[ROOM_ENTRIES].data;
  memset(slots + entries - ROWS, 0, sizeof(uint16_t) * ROWS);
  const int64_t entry = __atomic_fetch_add(&search->entries, entries, __ATOMIC_RELAXED);
  const PartnerTable table = {__atomic_fetch_add(&search->table_entries, size, __ATOMIC_RELAXED), size, spelt_out};
  if (entry + entries > pairs->entries || table.first + size > search->table_capacity) return;
  memcpy(WRITE_SPAN(uint16_t, pairs->partner, entry, entries), slots, sizeof(uint16_t) * entries);
  memcpy(WRITE_SPAN(int, pairs->table_nodes, table.first, size), s->room[ROOM_TABLE].data, sizeof(int) * size);
  WRITE(PartnerTable, pairs->tables, first / CLUSTER_NODES) = table;
  for (int row = 0; row < cluster->nodes; row += ROWS) {
    memcpy(WRITE_SPAN(int, pairs->row_length, first + row, ROWS), cluster->row_length + row, sizeof(int) * ROWS);
    WRITE(int64_t, pairs->group_start, (first + row) / ROWS) = entry / ROWS + cluster->group_start[row / ROWS];
  }
}

static void search_all(Executor *executor, Search *search, int one_in) {
  const int clusters = block_count(search->pairs.nodes, CLUSTER_NODES);
  OMP(parallel num_threads(executor->options.threads) if (search->pairs.nodes > BLOCK)) {
    Searcher searcher = {0};
    make_picks(&searcher.picks);
    OMP(for schedule(dynamic, BLOCK / CLUSTER_NODES) nowait)
    for (int cluster = 0; cluster < clusters; cluster += one_in)
      search_cluster(&searcher, search, cluster * CLUSTER_NODES);
    if (searcher.out_of_memory) fail(executor->status, STATUS_RUN_FAILED, "out of memory in the search");
    for (int which = 0; which < ROOM_COUNT; which++) free(searcher.room[which].data);
  }
}

static int64_t with_room_to_grow(int64_t needed, int64_t capacity) {
  return needed <= capacity ? capacity : (needed + needed / 8 + ROWS - 1) / ROWS * ROWS;
}

// A search that outgrows the list still counts what it needs, and is run again. So the first need count only a sample.
enum { SAMPLE_ONE_IN = 17, LEAST_SAMPLED_NODES = 1 << 16 };
void BACKEND_SYMBOL(fill_pair_list)(Executor *executor, GroupSet points, const void *shared, double *results) {
  (void)points, (void)results;
  const SearchArgs *args = shared;
  PairList *list = args->list;
  const size_t groups = block_count(list->nodes, ROWS);
  buffer_resize(&list->group_start, sizeof(int64_t) * groups);
  buffer_resize(&list->row_length, sizeof(int) * ROWS * groups);
  buffer_resize(&list->tables, sizeof(PartnerTable) * block_count(list->nodes, CLUSTER_NODES));
  for (int64_t table_capacity = (int64_t)(list->table_nodes.bytes / sizeof(int));;) {
    buffer_resize(&list->partner, sizeof(uint16_t) * list->capacity);
    buffer_resize(&list->table_nodes, sizeof(int) * table_capacity);
    Search search = {args->tree, NULL, pair_list_view(list, ACCESS_WRITE), table_capacity};
    if (!is_ok(executor->status)) return;
    search.point_of_node = READ_SPAN(int, args->point_of_node, 0, list->nodes);
    const int one_in = list->capacity == 0 && list->nodes >= LEAST_SAMPLED_NODES ? SAMPLE_ONE_IN : 1;
    search_all(executor, &search, one_in);
    if (search.entries <= list->capacity && search.table_entries <= table_capacity) return;
    list->capacity = with_room_to_grow(one_in * search.entries, list->capacity);
    table_capacity = with_room_to_grow(one_in * search.table_entries, table_capacity);
  }
}
