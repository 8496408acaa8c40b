// The search on a device. One thread walks the tree for a batch of nodes, and lists the leaves within reach. Each
// node's thread then tests the points of those leaves, and keeps its *hits*: the leaves with partners, and a mask for
// each. Once the rows have their places, it fills its own from the hits.
//
// Lists and hits have fixed room. A node whose batch reaches too many leaves, as with a huge support or a jump of the
// curve, walks the tree alone to count its row. It does so to fill the row too, as does one with too many hits.
#include "kernels/backend.h"
#include "neighbor/device/leaves.h"

// A hit holds a mask of the leaf's points in its low bits, and above them the leaf's slot in the batch's list.
enum { MASK_OF_HIT = (1 << BRANCH) - 1, WALKS_ALONE = 0 };  // the last stands in for a node's first hit

enum { SPARE_STEPS_ONE_IN = 32 };

// Interleaved, as rows are.
KERNEL_FN size_t hit_index(const RowArgs *args, int node, int hit) {
  return ((size_t)(node / INTERLEAVED_ROWS) * args->most_hits + hit) * INTERLEAVED_ROWS + node % INTERLEAVED_ROWS;
}

KERNEL_FN size_t leaf_index(const RowArgs *args, int node, int slot) {
  return (size_t)(node / BATCH_NODES) * args->most_leaves + slot;
}

KERNEL_FN void raise_atomically(int *to, int value) {
#ifdef SPH_GPU_CODE
  atomicMax(to, value);
#else
  int seen = __atomic_load_n(to, __ATOMIC_RELAXED);
  while (value > seen && !__atomic_compare_exchange_n(to, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
#endif
}

KERNEL_FN void walk_for_batch(const RowArgs *args, const int64_t *index) {
  const int batch = (int)index[0], first = batch * BATCH_NODES, nodes = args->pairs.nodes;
  const int end = first + BATCH_NODES < nodes ? first + BATCH_NODES : nodes;
  list_leaves(args, batch, bounds_of_nodes(args, first, end));
  // The groups that start in this batch.
  const int end_group = (end + args->width - 1) / args->width;
  for (int group = (first + args->width - 1) / args->width; group < end_group; group++) {
    WRITE(int, args->group_length, group) = 0;
  }
}
DEVICE_KERNEL(list_leaves_kernel, RowArgs, walk_for_batch)

KERNEL_FN void count_row(const RowArgs *args, const int64_t *index) {
  const int i = (int)index[0], listed = READ(int, args->leaf_counts, i / BATCH_NODES);
  const bool alone = listed > args->most_leaves;
  const Seeker seeker = seeker_of(args, i);
  Walk walk;
  if (alone) walk_begin(&args->tree, seeker.bounds, &walk);
  int length = 0, hits = 0;
  for (int slot = 0; alone || slot < listed; slot++) {
    next_trip();
    const int leaf =
        alone ? walk_next(&args->tree, seeker.bounds, &walk) : READ(int, args->leaves, leaf_index(args, i, slot));
    if (leaf < 0) break;
    const unsigned partners = partners_in_leaf(args, &seeker, leaf);
    if (partners && !alone && hits < args->most_hits) {
      WRITE(unsigned, args->hits, hit_index(args, i, hits)) = (unsigned)slot << BRANCH | partners;
    }
    hits += partners != 0;
    length += count_bits(partners);
  }
  end_trips();
  if (alone || hits == 0 || hits > args->most_hits) WRITE(unsigned, args->hits, hit_index(args, i, 0)) = WALKS_ALONE;
  WRITE(int, args->pairs.row_length, i) = length;
  raise_atomically(ATOMIC_SPAN(int, args->group_length, i / args->width, 1), length);
}
DEVICE_KERNEL(count_rows_kernel, RowArgs, count_row)

KERNEL_FN int node_at(const RowArgs *args, int point) { return (int)point_get(args->tree.points, POINT_NODE, point); }

// A trip an entry, not a trip a hit, keeps the lanes busy and their stores adjacent.
KERNEL_FN void fill_from_hits(const RowArgs *args, int i, int64_t entry, int64_t end) {
  unsigned partners = 0;
  for (int hits = 0, leaf = 0; entry < end; entry += args->width, partners &= partners - 1) {
    next_trip();
    if (!partners) {
      const unsigned hit = READ(unsigned, args->hits, hit_index(args, i, hits++));
      leaf = READ(int, args->leaves, leaf_index(args, i, (int)(hit >> BRANCH)));
      partners = hit & MASK_OF_HIT;
    }
    WRITE(int, args->pairs.partner, entry) = node_at(args, leaf * BRANCH + lowest_bit(partners));
  }
  end_trips();
}

KERNEL_FN void fill_from_walk(const RowArgs *args, int i, int64_t entry, int64_t end) {
  const Seeker seeker = seeker_of(args, i);
  Walk walk;
  walk_begin(&args->tree, seeker.bounds, &walk);
  while (entry < end) {
    next_trip();
    const int leaf = walk_next(&args->tree, seeker.bounds, &walk);
    if (leaf < 0) break;
    for (unsigned left = partners_in_leaf(args, &seeker, leaf); left && entry < end; left &= left - 1) {
      WRITE(int, args->pairs.partner, entry) = node_at(args, leaf * BRANCH + lowest_bit(left));
      entry += args->width;
    }
  }
  end_trips();
}

KERNEL_FN void fill_row(const RowArgs *args, const int64_t *index) {
  const int i = (int)index[0], width = args->width;
  if (width * READ(int64_t, args->pairs.group_start, i / width + 1) > args->pairs.entries) {
    WRITE(int, args->pairs.row_length, i) = 0;
    return;
  }
  const int64_t start = width * READ(int64_t, args->pairs.group_start, i / width) + i % width;
  const int64_t end = start + (int64_t)width * READ(int, args->pairs.row_length, i);
  if (start == end) return;
  if (READ(unsigned, args->hits, hit_index(args, i, 0)) == WALKS_ALONE) {
    fill_from_walk(args, i, start, end);
  } else {
    fill_from_hits(args, i, start, end);
  }
  for (int64_t entry = start; width == 1 && entry < end; entry++) WRITE(int, args->pairs.row_of_entry, entry) = i;
}
DEVICE_KERNEL(fill_rows_kernel, RowArgs, fill_row)

// Sized by the rows of the search before. The rows themselves do not depend on it.
static RowArgs make_room(Executor *executor, const SearchArgs *search) {
  PairList *list = search->list;
  const int nodes = list->nodes, batches = (nodes + BATCH_NODES - 1) / BATCH_NODES;
  const bool gathers = executor->options.accumulate == ACCUMULATE_GATHER;
  buffer_resize(&list->row_length, sizeof(int) * nodes);
  RowArgs args = {search->tree, pair_list_view(list, ACCESS_WRITE), search->point_of_node};
  args.width = gathers ? (int)INTERLEAVED_ROWS : 1;
  args.most_hits = pair_list_most_hits((gathers ? 1.0 : 2.0) * (double)list->capacity / (nodes + 1));
  args.most_leaves = LEAVES_A_HIT * args.most_hits;
  const size_t rows = (size_t)(nodes + INTERLEAVED_ROWS - 1) / INTERLEAVED_ROWS * INTERLEAVED_ROWS;
  args.leaf_counts = fresh_view(&list->work->counts, sizeof(int) * batches);
  args.leaves = fresh_view(&executor->index_scratch, sizeof(int) * batches * args.most_leaves);
  args.hits = fresh_view(&executor->scratch, sizeof(unsigned) * rows * args.most_hits);
  return args;
}

void BACKEND_SYMBOL(fill_pair_list)(Executor *executor, GroupSet points, const void *shared, double *results) {
  (void)points, (void)results;
  const SearchArgs *search = (const SearchArgs *)shared;
  PairList *list = search->list;
  RowArgs args = make_room(executor, search);
  const int nodes = list->nodes, groups = (nodes + args.width - 1) / args.width;
  args.group_length = fresh_view(&list->work->offsets, sizeof(int) * groups);
  LAUNCH(executor, list_leaves_kernel, (nodes + BATCH_NODES - 1) / BATCH_NODES, &args);
  LAUNCH(executor, count_rows_kernel, nodes, &args);

  executor_scan(executor, &list->work->offsets, &list->group_start, groups);
  list->capacity = args.width * workspace_room(list->work, &list->group_start, &list->steps, SPARE_STEPS_ONE_IN);
  buffer_resize(&list->partner, sizeof(int) * list->capacity);
  if (args.width == 1) buffer_resize(&list->row_of_entry, sizeof(int) * list->capacity);
  args.pairs = pair_list_view(list, ACCESS_UPDATE);
  LAUNCH(executor, fill_rows_kernel, nodes, &args);
}
