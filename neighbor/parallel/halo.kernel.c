// A node with a partner in the halo is in that partner's rank's halo, so the border is the groups with a node to send.
#include "neighbor/parallel/halo.h"

#include "kernels/atomics.h"
#include "kernels/node_loop.h"

KERNEL_FN void clear_mark(const BorderArgs *args, int group) { WRITE(double, args->marks, group) = 0; }
ITEM_KERNEL(halo_clear_marks, BorderArgs, clear_mark)

KERNEL_FN void mark_border(const BorderArgs *args, int k) {
  atomic_max(ATOMIC_SPAN(double, args->marks, READ(int, args->sources, k) / GROUP_SIZE, 1), 1);
}
ITEM_KERNEL(halo_mark_border, BorderArgs, mark_border)

KERNEL_FN void count_border(const BorderArgs *args, int group) {
  WRITE(int, args->counts, group) = READ(double, args->marks, group) > 0;
}
ITEM_KERNEL(halo_count_border, BorderArgs, count_border)

KERNEL_FN void list_group(const BorderArgs *args, int group) {
  const int64_t before = READ(int64_t, args->border_before, group);
  if (READ(double, args->marks, group) > 0) {
    WRITE(int, args->groups[BORDER], before) = group;
  } else {
    WRITE(int, args->groups[INTERIOR], group - before) = group;
  }
}
ITEM_KERNEL(halo_list_groups, BorderArgs, list_group)
