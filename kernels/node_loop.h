// What a *.kernel.c file includes to define kernels over nodes or other items, for the back end being compiled.
//
//   ITEM_KERNEL(name, Args, body)       body(const Args *, int index) handles one item.
//   NODE_KERNEL(name, Args, body)       body(const Args *, Nodes) handles a batch of lanes.
//   MESH_KERNEL(name, Args, body)       body(const Args *, const int64_t cell[3]) handles one cell of an array.
//   REDUCTION_KERNEL(name, Args, body, sums, maxima)
//                                       body(const Args *, Nodes, real *values) also sets sums + maxima values a node.
//                                       The results do not depend on the number of threads.
#pragma once
#include "kernels/access.h"
#include "kernels/launch.h"

// It may be the set's `end` or more.
KERNEL_FN int index_at(const GroupSet *set, int slot) {
  return set->groups.data ? READ(int, set->groups, slot / GROUP_SIZE) * GROUP_SIZE + slot % GROUP_SIZE : slot;
}

KERNEL_FN double reduction_start(bool is_sum) { return is_sum ? 0 : -INFINITY; }

KERNEL_FN void reduction_add(real *totals, const real *values, Nodes n, int sums, int maxima) {
  const mask live = first_lanes(n.count);
  UNROLL for (int k = 0; k < sums + maxima; k++) {
    totals[k] = choose(live, k < sums ? values[k] + totals[k] : real_max(values[k], totals[k]), totals[k]);
  }
}

#ifdef SPH_DEVICE
#include "kernels/device/node_loop.h"
#else
#include "kernels/cpu/node_loop.h"
#endif
