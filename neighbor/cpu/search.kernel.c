// The search on a CPU. Nodes that lie together share one walk of the tree. Single precision then settles the clear
// cases (screen.h), and the test in double does the rest.
#include "neighbor/search.h"

#include <stdlib.h>

#include "kernels/node_loop.h"
#include "neighbor/cpu/screen.h"

enum { ROWS = INTERLEAVED_CPU_ROWS, GROUPS = CLUSTER_NODES / ROWS, MOST_SLOTS = UINT16_MAX - SCREEN_SPAN };

typedef struct {
  Tree tree;
  const int *point_of_node;
  PairListView pairs;
  int64_t table_capacity;
  int64_t entries, table_entries;  // claimed so far; no result depends on where a cluster lies
} Search;

typedef struct {
  void *data;
  size_t bytes;
} Room;

enum { ROOM_LEAVES, ROOM_SCREEN, ROOM_ROWS, ROOM_TABLE, ROOM_SLOTS, ROOM_COUNT };

// What one thread keeps, and the cluster that it is listing.
typedef struct {
  Room room[ROOM_COUNT];
  bool out_of_memory;
  Screen screen;
  size_t table_size, steps;
  size_t group_start[GROUPS];
  int row_length[CLUSTER_NODES];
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

KERNEL_FN double greatest_lane(real x) {
  double greatest = LANE(x, 0);
  UNROLL FOR_EACH_LANE (l) greatest = LANE(x, l) > greatest ? LANE(x, l) : greatest;
  return greatest;
}

KERNEL_FN void bound_patch(const Tree *tree, const int *point, Patch *patch) {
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

// From `first` on, and no further than the next multiple of `size`.
static Patch find_patch(Searcher *s, const Search *search, int first, int size) {
  const Tree *tree = &search->tree;
  const int end = block_end(first / size * size, size, search->pairs.nodes);
  Patch patch = {first, end_of_run(search->point_of_node, first, end, size)};
  bound_patch(tree, search->point_of_node, &patch);
  const Bounds query = {vec_broadcast(patch.lo), vec_broadcast(patch.hi), broadcast(patch.radius_squared),
                        vec_broadcast(patch.reach)};
  Walk walk;
  walk_begin(tree, query, &walk);
  for (int leaf, *leaves; (leaf = walk_next(tree, query, &walk)) >= 0;) {
    if (!(leaves = room_for(s, ROOM_LEAVES, sizeof(int) * (patch.leaf_count + 1)))) break;
    leaves[patch.leaf_count++] = leaf;
    patch.leaves = leaves;
  }
  return patch;
}

// Which end lists a pair inside a tile goes by parity, so that the rows of a batch have about the same length.
static bool lists_pair(const PairListView *pairs, int i, int j) {
  return j >= pairs->nodes || j / pairs->tile != i / pairs->tile || ((i ^ j) & 1) == (i < j);
}

static bool are_paired(View points, int a, int b) {
  return any_lane(is_pair(vec_sub(vec_at(points, 0, a), vec_at(points, 0, b)),
                          broadcast(point_get(points, POINT_RADIUS_SQUARED, a)),
                          broadcast(point_get(points, POINT_RADIUS_SQUARED, b))));
}

static void filter_row(const Search *search, const Screen *screen, int node, bool unsure, FoundRows *rows) {
  uint16_t *row = rows->slots[node % ROWS];
  int kept = 0;
  for (int k = 0; k < rows->length[node % ROWS]; k++) {
    const int candidate = row[k] > screen->first_slot ? row[k] - screen->first_slot : 0;
    row[kept] = row[k];
    kept += (!unsure || are_paired(search->tree.points, search->point_of_node[node], screen->point[candidate])) &&
            (search->pairs.tile == 1 || lists_pair(&search->pairs, node, screen->node[candidate]));
  }
  rows->length[node % ROWS] = kept;
}

// Adds the points near the patch to the cluster's table.
static bool collect(Searcher *s, const Search *search, const Patch *patch) {
  const size_t room = (size_t)BRANCH * patch->leaf_count + SCREEN_SPAN;
  char *next = room_for(s, ROOM_SCREEN, sizeof(float) * (2 * CANDIDATE_FLOATS + 3) * room + CACHE_LINE);
  int *table = room_for(s, ROOM_TABLE, sizeof(int) * (s->table_size + room));
  if (s->out_of_memory) return false;
  next += -(uintptr_t)next % CACHE_LINE;
  Screen *screen = &s->screen;
  for (int m = 0; m < CANDIDATE_FLOATS; m++, next += 2 * sizeof(float) * room) {
    screen->all.of[m] = (float *)next;
    screen->nearer.of[m] = (float *)next + room;
  }
  screen->point = (int *)next;
  screen->nearer_slot = (uint16_t *)(screen->point + room);
  screen->nearer_before = screen->nearer_slot + room;
  screen->is_nearer = (uint8_t *)(screen->nearer_before + room);
  screen->is_partner = screen->is_nearer + room;
  screen->node = table + s->table_size;
  screen->first_slot = (int)s->table_size;
  BACKEND_SYMBOL(screen_collect)(search->tree.points, patch, screen);
  s->table_size += screen->all.count;
  return s->table_size <= MOST_SLOTS;
}

// Books a group's rows, and returns where its slots go.
static uint16_t *add_group(Searcher *s, int first, const int *length, int *steps) {
  *steps = 0;
  for (int r = 0; r < ROWS; r++) *steps = length[r] > *steps ? length[r] : *steps;
  memcpy(s->row_length + first % CLUSTER_NODES, length, sizeof(int) * ROWS);
  const size_t start = s->group_start[first / ROWS % GROUPS] = s->steps;
  s->steps += *steps;
  uint16_t *slots = room_for(s, ROOM_SLOTS, sizeof(uint16_t) * ROWS * (s->steps + SCREEN_SPAN));
  return slots ? slots + start * ROWS : NULL;
}

// Fails if the table is too long for slots.
static bool list_by_slots(Searcher *s, const Search *search, int first, int end) {
  enum { ROW_ROOM = UINT16_MAX + 1 + CACHE_LINE };  // untouched pages cost nothing
  uint16_t *found = room_for(s, ROOM_ROWS, sizeof(uint16_t) * ROWS * ROW_ROOM);
  Patch patch = {first, first};
  for (int group = first, steps; found && group < end; group += ROWS) {
    FoundRows rows = {0};
    for (int r = 0; r < ROWS; r++) rows.slots[r] = found + (size_t)r * ROW_ROOM;
    for (int node = group; node < block_end(group, ROWS, end);) {
      if (node == patch.end_node) {
        patch = find_patch(s, search, node, CLUSTER_NODES);
        if (!collect(s, search, &patch)) return false;
      }
      const int last = end_of_run(search->point_of_node, node, block_end(group, ROWS, patch.end_node), ROWS);
      const unsigned unsure = BACKEND_SYMBOL(screen_rows)(&s->screen, node, last, &rows);
      for (; node < last; node++) {
        const bool doubted = unsure >> node % ROWS & 1;
        if (doubted || search->pairs.tile > 1) filter_row(search, &s->screen, node, doubted, &rows);
      }
    }
    // Lanes past the last node repeat it.
    for (int r = end - group; r < ROWS; r++) rows.own[r] = rows.own[r - 1];
    uint16_t *slots = add_group(s, group, rows.length, &steps);
    if (!slots) return false;
    BACKEND_SYMBOL(screen_interleave)(&rows, steps, slots);
  }
  return found;
}

static int find_row_exactly(const Search *search, const Patch *patch, int node, int *row) {
  const Tree *tree = &search->tree;
  const int point = search->point_of_node[node];
  const Vec x = vec_at(tree->points, 0, point);
  const real radius_squared = broadcast(point_get(tree->points, POINT_RADIUS_SQUARED, point));
  const Sym metric = tree->ellipsoids ? sym_at(tree->points, POINT_METRIC, point) : sym_identity();
  int found = 0, kept = 0;
  for (int k = 0; k < patch->leaf_count * BRANCH; k += LANES) {
    const Nodes n = batch_at(patch->leaves[k / BRANCH] * BRANCH + k % BRANCH);
    const Vec apart = vec_sub(x, load_vec(tree->points, n));
    mask hit = is_pair(apart, radius_squared, load_component(tree->points, POINT_RADIUS_SQUARED, n));
    if (!any_lane(hit)) continue;
    const real other = load_component(tree->points, POINT_NODE, n);
    hit &= different(bits_of(other), bits_of(broadcast(node)));
    if (tree->ellipsoids) hit &= is_ellipsoid_pair(apart, metric, load_sym_components(tree->points, POINT_METRIC, n));
    store_ints(row + found, CONVERT(compress(hit, other), ints));
    found += __builtin_popcount(mask_bits(hit));
  }
  if (search->pairs.tile == 1) return found;
  for (int k = 0; k < found; k++) {
    row[kept] = row[k];
    kept += lists_pair(&search->pairs, node, row[k]);
  }
  return kept;
}

// Every leaf is tested in double, so the patches are small.
static void list_spelt_out(Searcher *s, const Search *search, int first, int end) {
  Patch patch = {first, first};
  for (int group = first, steps; group < end; group += ROWS) {
    int length[ROWS] = {0}, *found = NULL;
    size_t start[ROWS + 1] = {0};
    for (int r = 0; r < ROWS && group + r < end; r++) {
      if (group + r == patch.end_node) patch = find_patch(s, search, group + r, ROWS);
      if (!(found = room_for(s, ROOM_ROWS, sizeof(int) * (start[r] + (size_t)BRANCH * (patch.leaf_count + 1))))) return;
      length[r] = find_row_exactly(search, &patch, group + r, found + start[r]);
      start[r + 1] = start[r] + length[r];
    }
    uint16_t *slots = add_group(s, group, length, &steps);
    int *table = room_for(s, ROOM_TABLE, sizeof(int) * ROWS * (s->steps + 1));
    if (!slots || !table) return;
    for (int r = 0; r < ROWS; r++) {
      for (int k = 0; k < steps; k++) {
        table[s->table_size + (size_t)k * ROWS + r] =
            k < length[r] ? found[start[r] + k] : block_end(group, r, end - 1);
        slots[(size_t)k * ROWS + r] = r;
      }
    }
    s->table_size = s->steps * ROWS;
  }
}

static void search_cluster(Searcher *s, Search *search, int first) {
  const PairListView *pairs = &search->pairs;
  const int end = block_end(first, CLUSTER_NODES, pairs->nodes), groups = block_count(end - first, ROWS);
  s->table_size = s->steps = 0;
  const bool spelt_out = search->tree.ellipsoids || !list_by_slots(s, search, first, end);
  if (spelt_out) {
    s->table_size = s->steps = 0;
    list_spelt_out(s, search, first, end);
  }
  if (s->out_of_memory) return;

  // A cursor reads one step more.
  int *table = s->room[ROOM_TABLE].data;
  for (int r = 0; r < (spelt_out ? ROWS : 1); r++) table[s->table_size++] = first;
  memset((uint16_t *)s->room[ROOM_SLOTS].data + ROWS * s->steps++, 0, sizeof(uint16_t) * ROWS);

  const int64_t entries = (int64_t)s->steps * ROWS, size = (int64_t)s->table_size;
  const int64_t entry = __atomic_fetch_add(&search->entries, entries, __ATOMIC_RELAXED);
  const PartnerTable place = {__atomic_fetch_add(&search->table_entries, size, __ATOMIC_RELAXED), size, spelt_out};
  if (entry + entries > pairs->entries || place.first + size > search->table_capacity) return;
  memcpy(WRITE_SPAN(uint16_t, pairs->slot, entry, entries), s->room[ROOM_SLOTS].data, sizeof(uint16_t) * entries);
  memcpy(WRITE_SPAN(int, pairs->partner, place.first, size), table, sizeof(int) * size);
  memcpy(WRITE_SPAN(int, pairs->row_length, first, (size_t)groups *ROWS), s->row_length, sizeof(int) * groups * ROWS);
  WRITE(PartnerTable, pairs->tables, first / CLUSTER_NODES) = place;
  for (int g = 0; g < groups; g++)
    WRITE(int64_t, pairs->group_start, first / ROWS + g) = entry / ROWS + (int64_t)s->group_start[g];
}

static void search_all(Executor *executor, Search *search) {
  const int clusters = block_count(search->pairs.nodes, CLUSTER_NODES);
  OMP(parallel num_threads(executor->options.threads) if (search->pairs.nodes > BLOCK)) {
    Searcher searcher = {0};
    BACKEND_SYMBOL(screen_prepare)(&searcher.screen);
    OMP(for schedule(dynamic, BLOCK / CLUSTER_NODES) nowait)
    for (int cluster = 0; cluster < clusters; cluster++) search_cluster(&searcher, search, cluster * CLUSTER_NODES);
    if (searcher.out_of_memory) fail(executor->status, STATUS_RUN_FAILED, "out of memory in the search");
    for (int which = 0; which < ROOM_COUNT; which++) free(searcher.room[which].data);
  }
}

static int64_t with_room_to_grow(int64_t needed, int64_t capacity) {
  return needed <= capacity ? capacity : (needed + needed / 8 + ROWS - 1) / ROWS * ROWS;
}

// A search that outgrows the list still counts what it needs, and is run again.
void BACKEND_SYMBOL(fill_pair_list)(Executor *executor, int count, const void *shared, double *results) {
  (void)count, (void)results;
  const SearchArgs *args = shared;
  PairList *list = &args->neighbors->pairs;
  const size_t groups = block_count(list->nodes, ROWS);
  buffer_resize(&list->group_start, sizeof(int64_t) * groups);
  buffer_resize(&list->row_length, sizeof(int) * ROWS * groups);
  buffer_resize(&list->tables, sizeof(PartnerTable) * block_count(list->nodes, CLUSTER_NODES));
  for (int64_t table_capacity = (int64_t)(list->partner.bytes / sizeof(int));;) {
    buffer_resize(&list->slot, sizeof(uint16_t) * list->capacity);
    buffer_resize(&list->partner, sizeof(int) * table_capacity);
    const View point_of_node = kernel_view(&args->neighbors->point_of_node, ACCESS_READ);
    Search search = {args->tree, NULL, pair_list_view(list, ACCESS_WRITE), table_capacity};
    if (!is_ok(executor->status)) return;
    search.point_of_node = READ_SPAN(int, point_of_node, 0, list->nodes);
    search_all(executor, &search);
    if (search.entries <= list->capacity && search.table_entries <= table_capacity) return;
    list->capacity = with_room_to_grow(search.entries, list->capacity);
    table_capacity = with_room_to_grow(search.table_entries, table_capacity);
  }
}
