#include "neighbor/pair_list.h"

#include "kernels/backend.h"

void pair_list_create(PairList *pairs, Workspace *work) {
  *pairs = (PairList){work};
  workspace_adopt(work, &pairs->group_start, "starts of the rows");
  workspace_adopt(work, &pairs->row_length, "row lengths");
  workspace_adopt(work, &pairs->partner, "pair list");
  workspace_adopt(work, &pairs->tables, "tables of partners");
  workspace_adopt(work, &pairs->table_nodes, "partners in tables");
  workspace_adopt(work, &pairs->row_of_entry, "pair rows");
  buffer_resize(&pairs->row_of_entry, 0);  // every view has it, though few searches fill it
}

PairListView pair_list_view(PairList *pairs, Access access) {
  return (PairListView){.group_start = kernel_view(&pairs->group_start, access),
                        .row_length = kernel_view(&pairs->row_length, access),
                        .partner = kernel_view(&pairs->partner, access),
                        .tables = kernel_view(&pairs->tables, access),
                        .table_nodes = kernel_view(&pairs->table_nodes, access),
                        .row_of_entry = kernel_view(&pairs->row_of_entry, access),
                        .entries = pairs->capacity,
                        .nodes = pairs->nodes,
                        .tile = pairs->tile};
}

int64_t pair_list_count(PairList *pairs) {
  executor_scan(pairs->work->executor, &pairs->row_length, &pairs->work->offsets, pairs->nodes);
  return scan_total(&pairs->work->offsets);
}

// 58 partners lie in about 15 leaves. Coarse steps keep the size the same from one search to the next.
int pair_list_most_hits(double mean_partners) { return 32 * (1 + (int)fmin(mean_partners / 96, 7)); }
