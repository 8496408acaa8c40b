#include "neighbor/search.h"

void search_pairs(const SearchArgs *args, int nodes) {
  PairList *list = args->list;
  Executor *executor = list->work->executor;
  list->nodes = nodes;
  list->tile = executor_tile_size(executor, nodes);
  buffer_resize(&list->row_of_entry, 0);
  fill_pair_list(executor, args->tree.point_count, args);
}
