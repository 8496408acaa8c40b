// The search on a device. Each node's thread walks the tree twice: once to count its row, and once to fill it.
#include "neighbor/pair_list.h"

#include "kernels/backend.h"
#include "kernels/node_loop.h"

// Rows are laid out in groups of `width`, interleaved, each group as long as its longest row.
typedef struct {
  TreeView tree;
  PairListView pairs;
  View group_length;
  int width;
} RowArgs;

KERNEL_FN void visit_row(const RowArgs *args, int point, bool filling) {
  const TreeView *tree = &args->tree;
  const PairListView *pairs = &args->pairs;
  const int i = (int)point_get(tree->points, POINT_NODE, point);
  if (i >= pairs->nodes) return;
  const int tile_first = i - i % pairs->tile;
  const int64_t start =
      filling ? args->width * READ(int64_t, pairs->group_start, i / args->width) + i % args->width : 0;
  const Bounds own = bounds_of_points(tree, batch_at(point));

  int length = 0;
  Walk walk;
  walk_begin(tree, own, &walk);
  for (int leaf; (leaf = walk_next(tree, own, &walk)) >= 0;) {
    for (int k = leaf * BRANCH; k < (leaf + 1) * BRANCH; k++) {
      const Bounds other = bounds_of_points(tree, batch_at(k));
      const Vec apart = vec_sub(own.lo, other.lo);
      if (!is_pair(apart, own.radius_squared, other.radius_squared)) continue;
      if (tree->ellipsoids &&
          !is_ellipsoid_pair(apart, sym_at(tree->points, POINT_METRIC, point), sym_at(tree->points, POINT_METRIC, k)))
        continue;
      const int j = (int)point_get(tree->points, POINT_NODE, k);
      if (j >= tile_first && j <= i) continue;  // the earlier nodes of this tile list their pairs with this one
      const int64_t entry = start + (int64_t)args->width * length++;
      if (filling) WRITE(int, pairs->partner, entry) = j;
      if (filling && args->width == 1) WRITE(int, pairs->row_of_entry, entry) = i;
    }
  }
  if (!filling) WRITE(int, pairs->row_length, i) = length;
}

KERNEL_FN void count_row(const RowArgs *args, const int64_t *index) { visit_row(args, (int)index[0], false); }
KERNEL_FN void fill_row(const RowArgs *args, const int64_t *index) { visit_row(args, (int)index[0], true); }
DEVICE_KERNEL(count_rows_kernel, RowArgs, count_row)
DEVICE_KERNEL(fill_rows_kernel, RowArgs, fill_row)

KERNEL_FN void size_group(const RowArgs *args, const int64_t *index) {
  int longest = 0;
  for (int64_t i = index[0] * args->width; i < (index[0] + 1) * args->width && i < args->pairs.nodes; i++) {
    const int length = READ(int, args->pairs.row_length, i);
    if (length > longest) longest = length;
  }
  WRITE(int, args->group_length, index[0]) = longest;
}
DEVICE_KERNEL(size_groups_kernel, RowArgs, size_group)

void BACKEND_SYMBOL(fill_pair_list)(Executor *executor, GroupSet points, const void *shared, double *results) {
  const int count = points.end;
  (void)results;
  const SearchArgs *search = (const SearchArgs *)shared;
  PairList *list = search->list;
  const int width = executor->options.accumulate == ACCUMULATE_GATHER ? (int)INTERLEAVED_ROWS : 1;
  const int groups = (list->nodes + width - 1) / width;

  buffer_resize(&list->row_length, sizeof(int) * list->nodes);
  RowArgs args = {search->tree, pair_list_view(list, ACCESS_WRITE),
                  fresh_view(&list->work->counts, sizeof(int) * groups)};
  args.width = width;
  LAUNCH(executor, count_rows_kernel, count, &args);
  LAUNCH(executor, size_groups_kernel, groups, &args);
  list->capacity = width * executor_scan(executor, &list->work->counts, &list->group_start, groups);

  buffer_resize(&list->partner, sizeof(int) * list->capacity);
  if (width == 1) buffer_resize(&list->row_of_entry, sizeof(int) * list->capacity);
  args.pairs = pair_list_view(list, ACCESS_UPDATE);

  LAUNCH(executor, fill_rows_kernel, count, &args);
}
