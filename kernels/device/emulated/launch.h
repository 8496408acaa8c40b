// The part of kernels/device/node_loop.h that is particular to the emulator.
#pragma once
#include "kernels/device/emulated/emulator.h"

// NOLINTBEGIN(bugprone-macro-parentheses): types cannot stand in parentheses
#define DEVICE_KERNEL(name, Args, body)                                                                      \
  _Static_assert(sizeof(Args) + sizeof(ThreadMesh) + sizeof(Halt) <= 4096, "a GPU takes 4 kB of arguments"); \
  static void name(const void *args, const ThreadMesh *mesh, const Halt *halt, const unsigned *block,        \
                   const unsigned *thread) {                                                                 \
    int64_t index[3];                                                                                        \
    if (mesh_index(mesh, block, thread, index) && !is_halted(halt)) body((const Args *)args, index);         \
  }
// NOLINTEND(bugprone-macro-parentheses)

static inline int block_size_limit(const Executor *executor, EmulatedThread *kernel) {
  (void)kernel;
  return executor->limits.max_block_size;
}

#define launch_on_mesh emulated_launch
#define next_trip emulated_next_trip
#define end_trips emulated_end_trips
