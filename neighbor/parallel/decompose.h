// Each rank owns the nodes of one stretch of the Hilbert curve. The stretches hold equal work.
#pragma once
#include "neighbor/node_set.h"
#include "neighbor/order.h"

typedef struct {
  Workspace *work;
  bool drawn;
  Buffer first_keys, cuts;
} Decomposition;

void decompose_create(Decomposition *stretches, Workspace *work);

// Sends each node, with every field that outlives a step, to the rank of its stretch. `row_length` weighs the nodes,
// unless it is NULL. It overwrites the order and `storage`.
void decompose_nodes(Decomposition *stretches, const NodeSet *set, Box window, Buffer *row_length, Order *order,
                     Buffer *storage);

// Where the sorted nodes of this rank cross from one stretch to the next.
typedef struct {
  int64_t node, work_before;
} Cut;

// The keys at equal steps of a rank's work.
enum { KEY_SAMPLES = 256 };

typedef struct {
  int nodes;
  bool has_rows;  // of the step before, whose lengths measure the work
  View row_length, order, keys, work, work_before;
  View first_keys, cuts, samples;
} CutArgs;
DECLARE_KERNEL(decompose_weigh_nodes, CutArgs)
DECLARE_KERNEL(decompose_sample_keys, CutArgs)
DECLARE_KERNEL(decompose_find_cuts, CutArgs)
