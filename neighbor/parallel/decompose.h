// Each rank owns the nodes of one stretch of the Hilbert curve. The stretches hold equal work
// when they are drawn, and a node then stays with its rank until they are drawn again.
#pragma once
#include "neighbor/order.h"

typedef struct {
  Workspace *work;
  bool serves;             // the same on all ranks
  int steps;               // since they were drawn
  double first_imbalance;  // after that; 0 until it is known
  Buffer first_keys, cuts;
} Decomposition;

void decompose_create(Decomposition *stretches, Workspace *work);

// Takes the greatest work of a rank over the mean.
void decompose_note_step(Decomposition *stretches, double imbalance);

// Draws the stretches, and sends each node, with every field that outlives a step, to the rank of its stretch.
// The ints of `row_length` weigh the nodes, unless it is NULL. It overwrites the order and `storage`.
void decompose_nodes(Decomposition *stretches, FieldList *fields, View position, Box window, Buffer *row_length,
                     Order *order, Buffer *storage);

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
