// The loops of kernels/node_loop.h on a device, real or emulated: a thread for each index.
//
// Either header below gives DEVICE_KERNEL(name, Args, body), where body(const Args *, const int64_t index[3]) is one
// thread's work; block_size_limit(executor, name); and launch_on_mesh(executor, name, mesh, args).
//
// Both also give next_trip() and end_trips(), which only the emulator's counts heed. They start the body of a loop that
// holds a branch or a loop in which lanes part, and follow that loop.
#pragma once
#include <assert.h>

#include "kernels/atomics.h"
#include "kernels/device/backlog.h"
#include "kernels/device/mesh_index.h"
#include "kernels/device/runtime.h"

#ifdef SPH_GPU
#include "kernels/device/gpu/launch.h"
#else
#include "kernels/device/emulated/launch.h"
#endif

// A kernel that needs many registers may not fit the largest blocks, and then gets smaller ones.
static inline bool plan_launch(Executor *executor, const char *name, int largest, int rank, const int64_t *extents,
                               ThreadMesh *mesh) {
  if (!is_ok(executor->status) || extents[0] == 0) return false;
  int block_size = default_block_size(&executor->limits);
  while (block_size > largest && block_size > 1) block_size /= 2;
  *mesh = thread_mesh(&executor->limits, rank, extents, true, block_size);
  char why[256];
  return thread_mesh_check(mesh, &executor->limits, why, sizeof why) != MESH_REFUSED ||
         fail(executor->status, STATUS_RUN_FAILED, "cannot launch %s: %s", name, why);
}

#define TEXT_OF(name) #name
#define LAUNCH_MESH(executor, name, rank, extents, args)                                                 \
  do {                                                                                                   \
    ThreadMesh mesh_;                                                                                    \
    if (plan_launch(executor, TEXT_OF(name), block_size_limit(executor, name), rank, extents, &mesh_)) { \
      launch_on_mesh(executor, TEXT_OF(name), name, &mesh_, args);                                       \
    }                                                                                                    \
  } while (0)

#define LAUNCH(executor, name, count, args)         \
  do {                                              \
    const int64_t extent_ = (count);                \
    LAUNCH_MESH(executor, name, 1, &extent_, args); \
  } while (0)

KERNEL_FN void reduction_store(const Reduction *reduction, int thread, const real *totals, int values) {
  UNROLL for (int k = 0; k < values; k++) WRITE(real, reduction->parts, k * reduction->threads + thread) = totals[k];
  const Halt *halt = &reduction->halt;
  if (halt->word.data && totals[0] > 0) atomic_max(ATOMIC_SPAN(real, halt->word, 0, 1), (real)(halt->owed + 1));
}

// NOLINTBEGIN(bugprone-macro-parentheses): types cannot stand in parentheses
#define INDEX_KERNEL(name, Args, call)                                                              \
  typedef struct {                                                                                  \
    Args args;                                                                                      \
    GroupSet set;                                                                                   \
  } name##_Launch;                                                                                  \
  KERNEL_FN void name##_thread(const name##_Launch *launch, const int64_t *index) {                 \
    const Args *args = &launch->args;                                                               \
    const int i = index_at(&launch->set, (int)index[0]);                                            \
    if (i < launch->set.end) call;                                                                  \
  }                                                                                                 \
  DEVICE_KERNEL(name##_kernel, name##_Launch, name##_thread)                                        \
  void BACKEND_SYMBOL(name)(Executor * executor, GroupSet set, const void *args, double *results) { \
    (void)results;                                                                                  \
    const name##_Launch launch = {*(const Args *)args, set};                                        \
    LAUNCH(executor, name##_kernel, set.slots, &launch);                                            \
  }

#define ITEM_KERNEL(name, Args, body) INDEX_KERNEL(name, Args, body(args, i))
#define NODE_KERNEL(name, Args, body) INDEX_KERNEL(name, Args, body(args, nodes_from(i, i + 1)))

#define MESH_KERNEL(name, Args, body)                                                                  \
  DEVICE_KERNEL(name##_kernel, Args, body)                                                             \
  void BACKEND_SYMBOL(name)(Executor * executor, int rank, const int64_t *extents, const void *args) { \
    LAUNCH_MESH(executor, name##_kernel, rank, extents, (const Args *)args);                           \
  }

#define REDUCTION_KERNEL(name, Args, body, sums, maxima)                                               \
  static_assert((sums) + (maxima) <= MOST_REDUCED, "the backlog has no room for so many values");      \
  typedef struct {                                                                                     \
    Args args;                                                                                         \
    Reduction reduction;                                                                               \
  } name##_Launch;                                                                                     \
  KERNEL_FN void name##_thread(const name##_Launch *launch, const int64_t *index) {                    \
    enum { VALUES = (sums) + (maxima) };                                                               \
    real totals[VALUES], values[VALUES];                                                               \
    UNROLL for (int k = 0; k < VALUES; k++) totals[k] = reduction_start(k < (sums));                   \
    for (int64_t i = index[0]; i < launch->reduction.set.slots; i += launch->reduction.threads) {      \
      const Nodes n = nodes_from(index_at(&launch->reduction.set, (int)i), launch->reduction.set.end); \
      if (n.first >= launch->reduction.set.end) break;                                                 \
      body(&launch->args, n, values);                                                                  \
      reduction_add(totals, values, n, sums, maxima);                                                  \
    }                                                                                                  \
    reduction_store(&launch->reduction, (int)index[0], totals, VALUES);                                \
  }                                                                                                    \
  DEVICE_KERNEL(name##_kernel, name##_Launch, name##_thread)                                           \
  void BACKEND_SYMBOL(name)(Executor * executor, GroupSet set, const void *args, double *results) {    \
    const name##_Launch launch = {*(const Args *)args,                                                 \
                                  BACKEND_SYMBOL(reduction_begin)(executor, set, (sums) + (maxima))};  \
    LAUNCH(executor, name##_kernel, launch.reduction.threads, &launch);                                \
    BACKEND_SYMBOL(reduction_owe)(executor, &launch.reduction, sums, (sums) + (maxima), results);      \
  }
// NOLINTEND(bugprone-macro-parentheses)
