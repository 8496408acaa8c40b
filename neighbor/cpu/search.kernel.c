// The search on a CPU. Nodes that lie together share one walk of the tree. Single precision then settles the clear
// cases (screen.h), and the test in double does the rest.
#include "neighbor/search.h"

#include <stdlib.h>

#include "kernels/node_loop.h"
#include "neighbor/cpu/screen.h"

enum {
  ROWS = INTERLEAVED_CPU_ROWS,
  CLUSTER_NODES = 8 * ROWS,
  CLAIM = 1 << 15  // entries that a thread takes at a time; no result depends on where a row lies
};

typedef struct {
  TreeView tree;
  View point_of_node;
  PairListView pairs;
  int64_t claimed;
} Search;

typedef struct {
  void *data;
  size_t bytes;
} Room;

// What one thread keeps from group to group.
typedef struct {
  int64_t next, end;  // what is left of its claim
  Room leaves, candidates, partners;
  Cluster cluster;
  FoundRows rows;
} Searcher;

static bool make_room(Room *room, size_t bytes) {
  if (bytes <= room->bytes) return true;
  void *data = realloc(room->data, 2 * bytes);
  if (data) *room = (Room){data, 2 * bytes};
  return data != NULL;
}

// A long run of ghosts between two nodes means that the curve has left the box, and may return far away.
KERNEL_FN int end_of_run(const int *point, int first, int end, int usual_length) {
  while (point[end - 1] - point[first] >= 3 * usual_length) end--;
  return end;
}

KERNEL_FN double greatest_lane(real x) {
  double greatest = LANE(x, 0);
  UNROLL FOR_EACH_LANE (l) greatest = LANE(x, l) > greatest ? LANE(x, l) : greatest;
  return greatest;
}

KERNEL_FN void bound_cluster(const TreeView *tree, const int *point, int first, Cluster *cluster) {
  enum { MINUS_LO = 0, HI = 3, RADIUS_SQUARED = 6, REACH, MEASURES = REACH + 3 };
  real most[MEASURES];
  UNROLL for (int m = 0; m < MEASURES; m++) most[m] = broadcast(-INFINITY);
  for (int p = point[first] / LANES * LANES; p <= point[cluster->end_node - 1]; p += LANES) {
    const Bounds b = bounds_of_points(tree, batch_at(p));
    const real node = load_component(tree->points, POINT_NODE, batch_at(p));
    const mask member = less_equal(broadcast(first), node) & less(node, broadcast(cluster->end_node));
    const real value[] = {-b.lo.x, -b.lo.y,          -b.lo.z,   b.hi.x,    b.hi.y,
                          b.hi.z,  b.radius_squared, b.reach.x, b.reach.y, b.reach.z};
    UNROLL for (int m = 0; m < MEASURES; m++) most[m] = choose(member, real_max(value[m], most[m]), most[m]);
  }
  UNROLL for (int axis = 0; axis < 3; axis++) {
    cluster->box.lo[axis] = -greatest_lane(most[MINUS_LO + axis]),
    cluster->box.hi[axis] = greatest_lane(most[HI + axis]);
    cluster->reach[axis] = greatest_lane(most[REACH + axis]);
  }
  cluster->radius_squared = greatest_lane(most[RADIUS_SQUARED]);
}

KERNEL_FN bool find_leaves(Searcher *s, const TreeView *tree, Cluster *cluster) {
  const Bounds query = {vec_broadcast(cluster->box.lo), vec_broadcast(cluster->box.hi),
                        broadcast(cluster->radius_squared), vec_broadcast(cluster->reach)};
  Walk walk;
  walk_begin(tree, query, &walk);
  for (int leaf; (leaf = walk_next(tree, query, &walk)) >= 0;) {
    if (!make_room(&s->leaves, sizeof(int) * (cluster->leaf_count + 1))) return false;
    ((int *)s->leaves.data)[cluster->leaf_count++] = leaf;
  }
  cluster->leaves = s->leaves.data;
  return true;
}

// Ellipsoids are tested in double against every leaf, so their clusters are small.
static bool begin_cluster(Searcher *s, const Search *search, const int *point, int first) {
  const TreeView *tree = &search->tree;
  const int size = tree->ellipsoids ? ROWS : CLUSTER_NODES;
  Cluster *cluster = &s->cluster;
  *cluster = (Cluster){end_of_run(point, first, block_end(first / size * size, size, search->pairs.nodes), size)};
  bound_cluster(tree, point, first, cluster);
  if (!find_leaves(s, tree, cluster)) return false;
  if (tree->ellipsoids) return true;

  const size_t room = (size_t)BRANCH * (cluster->leaf_count + 1);
  if (!make_room(&s->candidates, sizeof(float) * 2 * CANDIDATE_FLOATS * room + CACHE_LINE)) return false;
  float *aligned = (float *)((char *)s->candidates.data + -(uintptr_t)s->candidates.data % CACHE_LINE);
  for (int m = 0; m < CANDIDATE_FLOATS; m++)
    cluster->candidates.of[m] = aligned + 2 * room * m, cluster->nearer.of[m] = aligned + 2 * room * m + room;
  BACKEND_SYMBOL(collect_candidates)(tree->points, cluster);
  return true;
}

static void find_row_exactly(const TreeView *tree, const Cluster *cluster, int point, int r, FoundRows *rows) {
  const Vec x = vec_at(tree->points, 0, point);
  const real radius_squared = broadcast(point_get(tree->points, POINT_RADIUS_SQUARED, point));
  const real self = broadcast(point_get(tree->points, POINT_NODE, point));
  const Sym metric = tree->ellipsoids ? sym_at(tree->points, POINT_METRIC, point) : sym_identity();
  int *row = rows->partners + rows->used, found = 0;
  for (int k = 0; k < cluster->leaf_count * BRANCH; k += LANES) {
    const Nodes n = batch_at(cluster->leaves[k / BRANCH] * BRANCH + k % BRANCH);
    const Vec apart = vec_sub(x, load_vec(tree->points, n));
    const real node = load_component(tree->points, POINT_NODE, n);
    mask hit = is_pair(apart, radius_squared, load_component(tree->points, POINT_RADIUS_SQUARED, n)) &
               different(bits_of(node), bits_of(self));
    if (tree->ellipsoids) hit &= is_ellipsoid_pair(apart, metric, load_sym_components(tree->points, POINT_METRIC, n));
    const ints partners = CONVERT(compress(hit, node), ints);
    memcpy(row + found, &partners, sizeof partners);
    found += __builtin_popcount(mask_bits(hit));
  }
  rows->start[r] = rows->used, rows->length[r] = found, rows->used += found;
}

static bool find_rows(Searcher *s, const Search *search, int first_node, int count) {
  const TreeView *tree = &search->tree;
  const int *point_of_node = READ_SPAN(int, search->point_of_node, 0, search->pairs.nodes);
  const int *point = point_of_node + first_node;
  const Cluster *cluster = &s->cluster;
  s->rows = (FoundRows){0};
  for (int r = 0; r < count;) {
    if (first_node + r >= cluster->end_node && !begin_cluster(s, search, point_of_node, first_node + r)) return false;
    const int end = end_of_run(point, r, block_end(0, count, cluster->end_node - first_node), ROWS);
    // Each row may be found twice, and the last is read as far as the longest.
    const size_t points = (size_t)BRANCH * (cluster->leaf_count + 1);
    if (!make_room(&s->partners, sizeof(int) * 2 * (s->rows.used + (ROWS + 1) * points))) return false;
    s->rows.partners = s->partners.data;
    const unsigned unsure =
        tree->ellipsoids ? ~0u : BACKEND_SYMBOL(screen_rows)(tree->points, cluster, point, r, end, &s->rows);
    for (; r < end; r++) {
      if (unsure >> r & 1) find_row_exactly(tree, cluster, point[r], r, &s->rows);
    }
  }
  return true;
}

// Which end lists a pair inside a tile goes by parity, so that the rows of a batch have about the same length.
static int drop_pairs_of_other_end(int *row, int length, int i, const PairListView *pairs) {
  const int tile_first = i - i % pairs->tile, tile_size = block_end(tile_first, pairs->tile, pairs->nodes) - tile_first;
  int kept = 0;
  for (int k = 0; k < length; k++) {
    const int j = row[kept] = row[k];
    kept += ((unsigned)(j - tile_first) >= (unsigned)tile_size) | (((i ^ j) & 1) == (i < j));
  }
  return kept;
}

static bool search_group(Searcher *s, Search *search, int first) {
  const PairListView *pairs = &search->pairs;
  const int count = block_end(first, ROWS, pairs->nodes) - first;
  if (!find_rows(s, search, first, count)) return false;

  int longest = 0;
  for (int r = 0; r < count; r++) {
    int *length = &s->rows.length[r];
    if (pairs->tile > 1)
      *length = drop_pairs_of_other_end(s->rows.partners + s->rows.start[r], *length, first + r, pairs);
    if (*length > longest) longest = *length;
  }

  const int64_t entries = (int64_t)longest * ROWS;
  if (s->next + entries > s->end) {
    s->next = __atomic_fetch_add(&search->claimed, CLAIM + entries, __ATOMIC_RELAXED);
    s->end = s->next + CLAIM + entries;
  }
  if (s->end <= pairs->entries)
    BACKEND_SYMBOL(interleave_rows)(&s->rows, first, count, longest, WRITE_SPAN(int, pairs->partner, s->next, entries));
  memcpy(WRITE_SPAN(int, pairs->row_length, first, ROWS), s->rows.length, sizeof s->rows.length);
  WRITE(int64_t, pairs->group_start, first / ROWS) = s->next / ROWS;
  s->next += entries;
  return true;
}

static void search_all(Executor *executor, Search *search) {
  const int groups = block_count(search->pairs.nodes, ROWS);
  OMP(parallel num_threads(executor->options.threads) if (search->pairs.nodes > BLOCK)) {
    Searcher searcher = {0};
    OMP(for schedule(monotonic : dynamic, BLOCK / ROWS) nowait)
    for (int group = 0; group < groups; group++) {
      if (!search_group(&searcher, search, group * ROWS))
        fail(executor->status, STATUS_RUN_FAILED, "out of memory in the search");
    }
    free(searcher.leaves.data), free(searcher.candidates.data), free(searcher.partners.data);
  }
}

// A search that outgrows the list still counts what it needs, and is run again.
void BACKEND_SYMBOL(fill_pair_list)(Executor *executor, int count, const void *shared, double *results) {
  (void)count, (void)results;
  const SearchArgs *args = shared;
  PairList *list = args->list;
  const size_t groups = block_count(list->nodes, ROWS);
  buffer_resize(&list->group_start, sizeof(int64_t) * groups),
      buffer_resize(&list->row_length, sizeof(int) * ROWS * groups);
  for (;;) {
    buffer_resize(&list->partner, sizeof(int) * list->capacity);
    Search search = {args->tree, args->point_of_node, pair_list_view(list, ACCESS_WRITE)};
    if (!is_ok(executor->status)) return;
    search_all(executor, &search);
    if (search.claimed <= list->capacity) return;
    list->capacity = search.claimed + search.claimed / 1024 * 128;
  }
}
