// The owner of the rows of partners. PairListView gives their layout.
#pragma once
#include "neighbor/tree.h"

typedef struct {
  Workspace *work;
  Buffer group_start, row_length, partner, tables, table_nodes, row_of_entry;
  int nodes, tile;
  int64_t capacity;  // entries, used or not
  Size steps;        // on a device: of all groups of rows. Rows for which a guess left no room are empty.
} PairList;

void pair_list_create(PairList *pairs, Workspace *work);

PairListView pair_list_view(PairList *pairs, Access access);

// The entries in use.
int64_t pair_list_count(PairList *pairs);

// The list's largest buffer, for other uses before a search. The rows are lost, but not their lengths.
static inline Buffer *pair_list_lend(PairList *pairs) { return &pairs->partner; }

// A device's search keeps, in launch scratch, an int for each leaf in which a node has partners: room for this many
// where rows have `mean_partners`. For a batch of nodes it lists LEAVES_A_HIT times as many leaves.
int pair_list_most_hits(double mean_partners);
enum { LEAVES_A_HIT = 4 };

// The search, over a tree of the sorted points. Each kind of back end fills the list in its own way, growing it as
// needed.
typedef struct {
  TreeView tree;
  View point_of_node;
  PairList *list;
} SearchArgs;
DECLARE_KERNEL(fill_pair_list, SearchArgs)
