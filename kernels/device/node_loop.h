// The loops of kernels/node_loop.h on a device, real or emulated: a thread for each index.
//
// Either header below gives DEVICE_KERNEL(name, Args, body), where body(const Args *, const int64_t index[3]) is one
// thread's work; block_size_limit(executor, name); and launch_on_mesh(executor, name, mesh, args).
//
// Both also give next_trip() and end_trips(), which only the emulator's counts heed. They start the body of a loop that
// holds a branch or a loop in which lanes part, and follow that loop.
#pragma once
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

// Threads of a reduction at most. Each takes nodes that far apart, so the result does not depend on the block size.
enum { REDUCTION_THREADS = 1 << 17 };

// The storage of a reduction: its results, then for each value a segment with every thread's part.
typedef struct {
  View doubles, bounds;
  GroupSet set;
  int threads;
} Reduction;

static inline Reduction reduction_begin(Executor *executor, GroupSet set, int values) {
  const int count = set.slots;
  const int threads = count < 1 ? 1 : count < REDUCTION_THREADS ? count : REDUCTION_THREADS;
  const Reduction reduction = {fresh_view(&executor->scratch, sizeof(double) * values * (threads + 1)),
                               fresh_view(&executor->index_scratch, sizeof(int) * (values + 1)), set, threads};
  return reduction;
}

KERNEL_FN void reduction_store(const Reduction *reduction, int thread, const double *totals, int values) {
  UNROLL for (int k = 0; k < values; k++) WRITE(double, reduction->doubles, values + k * reduction->threads + thread) =
      totals[k];
  for (int k = 0; thread == 0 && k <= values; k++) WRITE(int, reduction->bounds, k) = values + k * reduction->threads;
}

static inline void reduction_finish(Executor *executor, const Reduction *reduction, int sums, int values,
                                    double *results) {
  const DeviceReduce parts[2] = {{reduction->doubles, reduction->bounds, 0, sums, true},
                                 {reduction->doubles, reduction->bounds, sums, values, false}};
  for (int k = 0; k < 2; k++) {
    if (is_ok(executor->status) && parts[k].first < parts[k].end) BACKEND_SYMBOL(device_reduce)(executor, &parts[k]);
  }
  buffer_fetch(&executor->scratch, 0, sizeof(double) * values, results);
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

#define REDUCTION_KERNEL(name, Args, body, sums, maxima)                                                   \
  typedef struct {                                                                                         \
    Args args;                                                                                             \
    Reduction reduction;                                                                                   \
  } name##_Launch;                                                                                         \
  KERNEL_FN void name##_thread(const name##_Launch *launch, const int64_t *index) {                        \
    enum { VALUES = (sums) + (maxima) };                                                                   \
    real totals[VALUES], values[VALUES];                                                                   \
    UNROLL for (int k = 0; k < VALUES; k++) totals[k] = reduction_start(k < (sums));                       \
    for (int64_t i = index[0]; i < launch->reduction.set.slots; i += launch->reduction.threads) {          \
      const Nodes n = nodes_from(index_at(&launch->reduction.set, (int)i), launch->reduction.set.end);     \
      if (n.first >= launch->reduction.set.end) break;                                                     \
      body(&launch->args, n, values);                                                                      \
      reduction_add(totals, values, n, sums, maxima);                                                      \
    }                                                                                                      \
    reduction_store(&launch->reduction, (int)index[0], totals, VALUES);                                    \
  }                                                                                                        \
  DEVICE_KERNEL(name##_kernel, name##_Launch, name##_thread)                                               \
  void BACKEND_SYMBOL(name)(Executor * executor, GroupSet set, const void *args, double *results) {        \
    const name##_Launch launch = {*(const Args *)args, reduction_begin(executor, set, (sums) + (maxima))}; \
    LAUNCH(executor, name##_kernel, launch.reduction.threads, &launch);                                    \
    reduction_finish(executor, &launch.reduction, sums, (sums) + (maxima), results);                       \
  }
// NOLINTEND(bugprone-macro-parentheses)
