// How a CPU reads the pair list: the rows of a batch of nodes in step, and the table of the cluster that comes next.
#pragma once
#include "kernels/access.h"
#include "kernels/launch.h"

// It may be read one step past the longest row, and then gives nodes of no meaning.
typedef struct {
  real lengths;
  int steps;      // the longest
  int64_t entry;  // of the first lane
  const uint16_t *slot;
  const int *table;
  int table_step;
} RowCursor;

KERNEL_FN RowCursor row_cursor(const PairListView *pairs, int first_node) {
  enum { ROWS = INTERLEAVED_CPU_ROWS };
  const int *lengths = READ_SPAN(int, pairs->row_length, first_node, LANES);
  int steps = 0;
  UNROLL FOR_EACH_LANE (l) steps = lengths[l] > steps ? lengths[l] : steps;
  const int cluster = first_node / CLUSTER_NODES;
  const PartnerTable table = READ(PartnerTable, pairs->tables, cluster);
  const int64_t start = READ(int64_t, pairs->group_start, first_node / ROWS);
  const int64_t skipped =
      table.spelt_out ? ROWS * (start - READ(int64_t, pairs->group_start, cluster * (CLUSTER_NODES / ROWS))) : 0;
  const RowCursor cursor = {
      .lengths = CONVERT(load_ints(lengths), real),
      .steps = steps,
      .entry = start * ROWS + first_node % ROWS,
      .slot = READ_SPAN(uint16_t, pairs->partner, start * ROWS, (size_t)(steps + 1) * ROWS) + first_node % ROWS,
      .table = READ_SPAN(int, pairs->table_nodes, table.first, table.size) + skipped,
      .table_step = table.spelt_out ? ROWS : 0};
  return cursor;
}

KERNEL_FN void cursor_partners(const RowCursor *cursor, int *node) {
  UNROLL FOR_EACH_LANE (l) node[l] = cursor->table[cursor->slot[l]];
}

KERNEL_FN void cursor_advance(RowCursor *cursor) {
  cursor->entry += INTERLEAVED_CPU_ROWS;
  cursor->slot += INTERLEAVED_CPU_ROWS;
  cursor->table += cursor->table_step;
}

// Goes through a table, and then stays at its end. A cluster takes a few more steps of eight lanes than its table has
// nodes.
enum { LOOKAHEAD_A_STEP = (LANES + 7) / 8 };
typedef struct {
  const int *at, *last;
} Lookahead;

KERNEL_FN Lookahead lookahead_after(const PairListView *pairs, int node) {
  const PartnerTable table =
      READ(PartnerTable, pairs->tables, node / CLUSTER_NODES + (pairs->nodes - node > CLUSTER_NODES));
  const int *first = READ_SPAN(int, pairs->table_nodes, table.first, table.size);
  const Lookahead lookahead = {first, table.spelt_out ? first : first + table.size - 1};
  return lookahead;
}

KERNEL_FN int lookahead_next(Lookahead *lookahead) {
  const int node = *lookahead->at;
  lookahead->at += lookahead->at < lookahead->last;
  return node;
}
