// Sorts a value of each node by a key, across ranks. The ranks get equal runs of the sorted rows, in order.
// All ranks make these calls together.
#pragma once
#include "kernels/ranks.h"

typedef struct {
  Ranks *ranks;
  int64_t first;  // of this rank's rows, among all
  int count;      // of this rank's rows
  int nodes;
  size_t *node_order, *arrival_order;  // by key
  Route route;
  void *values, *arrivals;
} Rows;

// Rows with equal keys go to one rank. Free the result whatever the outcome.
Rows rows_plan(Ranks *ranks, const uint64_t *keys, int nodes, int widest_row);
Rows rows_plan_by_number(Ranks *ranks, const double *numbers, int nodes, int widest_row);
void rows_free(Rows *rows);

// Takes 64-bit words with component c of node i at [c * stride + i], and returns this rank's rows, which last until
// the next call. NULL if a rank has failed.
void *rows_collect(Rows *rows, const void *words, int width, size_t stride);

// The way back: takes a number for each of this rank's rows, and gives one for each of its nodes.
bool rows_return(Rows *rows, const double *of_rows, double *of_nodes);

// The indices of the IDs, from that of the least to that of the greatest. The caller frees them. NULL on failure.
size_t *order_by_id(const uint64_t *ids, size_t count, Status *status);
