#include "neighbor/pair_list.h"

#include "kernels/backend.h"

PairList pair_list_create(Workspace *work) {
  Memory *memory = &work->executor->memory;
  return (PairList){.work = work,
                    .group_start = buffer_create(memory, "starts of the rows"),
                    .row_length = buffer_create(memory, "row lengths"),
                    .partner = buffer_create(memory, "pair list"),
                    .tables = buffer_create(memory, "tables of partners"),
                    .table_nodes = buffer_create(memory, "partners in tables"),
                    .row_of_entry = buffer_create(memory, "pair rows")};
}

void pair_list_free(PairList *pairs) {
  buffer_free(&pairs->group_start);
  buffer_free(&pairs->row_length);
  buffer_free(&pairs->partner);
  buffer_free(&pairs->tables);
  buffer_free(&pairs->table_nodes);
  buffer_free(&pairs->row_of_entry);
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
  return executor_scan(pairs->work->executor, &pairs->row_length, &pairs->work->offsets, pairs->nodes);
}
