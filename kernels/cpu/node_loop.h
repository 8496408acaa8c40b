// The loops of kernels/node_loop.h on a CPU.
#pragma once
#include "kernels/cpu/threads.h"

// NOLINTBEGIN(bugprone-macro-parentheses): types cannot stand in parentheses
// A block's slots go in runs that are consecutive indices.
#define FOR_EACH_INDEX(i, set, block, step)                                    \
  for (int slot = (block)*BLOCK, run = (set).groups.data ? GROUP_SIZE : BLOCK; \
       slot < block_end((block)*BLOCK, BLOCK, (set).slots); slot += run)       \
    for (int i = index_at(&(set), slot), end = block_end(i, run, (set).end); i < end; i += step)

#define BLOCK_KERNEL(name, Args, step, call)                                                          \
  void BACKEND_SYMBOL(name)(Executor * executor, GroupSet set, const void *shared, double *results) { \
    (void)results;                                                                                    \
    const int blocks = block_count(set.slots, BLOCK);                                                 \
    PARALLEL_FOR(executor, blocks, static)                                                            \
    for (int block = 0; block < blocks; block++) {                                                    \
      const Args args = *(const Args *)shared; /* a copy, which no store can alias */                 \
      FOR_EACH_INDEX(i, set, block, step) call;                                                       \
    }                                                                                                 \
  }

#define ITEM_KERNEL(name, Args, body) BLOCK_KERNEL(name, Args, 1, body(&args, i))
#define NODE_KERNEL(name, Args, body) BLOCK_KERNEL(name, Args, LANES, body(&args, nodes_from(i, end)))

#define MESH_KERNEL(name, Args, body)                                                                               \
  void BACKEND_SYMBOL(name)(Executor * executor, int rank, const int64_t *extents, const void *args) {              \
    const int64_t rows = rank > 1 ? extents[1] : 1, columns = rank > 2 ? extents[2] : 1;                            \
    PARALLEL_FOR(executor, extents[0] * rows, dynamic)                                                              \
    for (int64_t row = 0; row < extents[0] * rows; row++) {                                                         \
      for (int64_t k = 0; k < columns; k++) body((const Args *)args, (const int64_t[]){row / rows, row % rows, k}); \
    }                                                                                                               \
  }

#define REDUCTION_KERNEL(name, Args, body, sums, maxima)                                            \
  void BACKEND_SYMBOL(name)(Executor * executor, GroupSet set, const void *args, double *results) { \
    enum { VALUES = (sums) + (maxima) };                                                            \
    const int blocks = block_count(set.slots, BLOCK);                                               \
    real *partial = fresh_view(&executor->scratch, sizeof(real) * VALUES * blocks).data;            \
    if (!partial) return;                                                                           \
    PARALLEL_FOR(executor, blocks, static)                                                          \
    for (int block = 0; block < blocks; block++) {                                                  \
      real totals[VALUES], values[VALUES];                                                          \
      for (int k = 0; k < VALUES; k++) totals[k] = broadcast(reduction_start(k < (sums)));          \
      FOR_EACH_INDEX(i, set, block, LANES) {                                                        \
        body((const Args *)args, nodes_from(i, end), values);                                       \
        reduction_add(totals, values, nodes_from(i, end), sums, maxima);                            \
      }                                                                                             \
      memcpy(partial + (size_t)block * VALUES, totals, sizeof totals);                              \
    }                                                                                               \
    reduction_finish(partial, blocks, sums, VALUES, results);                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

static inline void reduction_finish(const real *partial, int blocks, int sums, int values, double *results) {
  for (int k = 0; k < values; k++) {
    real total = broadcast(reduction_start(k < sums));
    for (size_t at = k; at < (size_t)blocks * values; at += values) {
      total = k < sums ? partial[at] + total : real_max(partial[at], total);
    }
    results[k] = reduction_start(k < sums);
    FOR_EACH_LANE (l) results[k] = k < sums ? results[k] + LANE(total, l) : fmax(results[k], LANE(total, l));
  }
}
