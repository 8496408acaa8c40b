#include "neighbor/parallel/decompose.h"

#include "kernels/node_loop.h"

// What a node costs besides its pairs, in pairs.
enum { NODE_WORK = 4 };

KERNEL_FN void weigh(const CutArgs *args, int at) {
  WRITE(int, args->work, at) =
      NODE_WORK + (args->has_rows ? READ(int, args->row_length, READ(int, args->order, at)) : 0);
}
ITEM_KERNEL(decompose_weigh_nodes, CutArgs, weigh)

// The number of ascending values below `bound`.
KERNEL_FN int count_below(View values, int count, uint64_t bound) {
  int lo = 0, hi = count;
  while (lo < hi) {
    const int middle = lo + (hi - lo) / 2;
    if (READ(uint64_t, values, middle) < bound) {
      lo = middle + 1;
    } else {
      hi = middle;
    }
  }
  return lo;
}

KERNEL_FN void sample_key(const CutArgs *args, int k) {
  const uint64_t work = READ(uint64_t, args->work_before, args->nodes) * (2 * k + 1) / (2 * (uint64_t)KEY_SAMPLES);
  WRITE(uint64_t, args->samples, k) =
      READ(uint64_t, args->keys, count_below(args->work_before, args->nodes, work + 1) - 1);
}
ITEM_KERNEL(decompose_sample_keys, CutArgs, sample_key)

KERNEL_FN void find_cut(const CutArgs *args, int rank) {
  const int node = count_below(args->keys, args->nodes, READ(uint64_t, args->first_keys, rank));
  const Cut cut = {node, READ(int64_t, args->work_before, node)};
  WRITE(Cut, args->cuts, rank) = cut;
}
ITEM_KERNEL(decompose_find_cuts, CutArgs, find_cut)
