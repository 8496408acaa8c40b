// From a tree of the sorted points to the pair list.
#pragma once
#include "neighbor/pair_list.h"
#include "neighbor/tree.h"

// Each kind of back end fills the list in its own way, growing it as needed.
typedef struct {
  TreeView tree;
  View point_of_node;
  PairList *list;
} SearchArgs;
DECLARE_KERNEL(fill_pair_list, SearchArgs)
