#include "neighbor/parallel/halo.h"

#include "kernels/node_loop.h"
#include "kernels/record.h"

// Either side's support may make a pair, so a fine node is sent to a coarse one, however far away that is.
KERNEL_FN void choose_points(const HaloArgs *args, int item) {
  const TreeView *own = &args->own;
  const int leaf = item % own->box_count[0], first = item / own->box_count[0] * SUMMARY_BOXES * BOX_END;
  const TreeView summary = {.points = own->points,
                            .boxes = args->summaries,
                            .ellipsoids = own->ellipsoids,
                            .point_count = 0,
                            .levels = 2,
                            .first_box = {first, first + SUMMARY_LEAVES},
                            .box_count = {SUMMARY_LEAVES, BRANCH}};
  const int points = own->point_count - leaf * BRANCH;
  const unsigned all = points < BRANCH ? (1u << points) - 1 : (1u << BRANCH) - 1;

  unsigned chosen = 0;
  const Bounds query = bounds_of_box(own, leaf);
  Walk walk;
  walk_begin(&summary, query, &walk);
  for (int box; chosen != all && (box = walk_next(&summary, query, &walk)) >= 0;) {
    const Bounds theirs = bounds_of_box(&summary, first + box);
    for (int k = 0; k < BRANCH; k += LANES) {
      chosen |= all & mask_bits(may_hold_pair(own, theirs, bounds_of_points(own, batch_at(leaf * BRANCH + k)))) << k;
    }
  }
  int count = 0;
  for (unsigned bits = chosen; bits; bits &= bits - 1) count++;
  WRITE(unsigned, args->chosen, item) = chosen;
  WRITE(int, args->counts, item) = count;
}
ITEM_KERNEL(halo_choose_points, HaloArgs, choose_points)

KERNEL_FN void list_points(const HaloArgs *args, int item) {
  int64_t next = READ(int64_t, args->offsets, item);
  for (unsigned bits = READ(unsigned, args->chosen, item); bits; bits &= bits - 1) {
    WRITE(int, args->sources, next++) = item % args->own.box_count[0] * BRANCH + lowest_bit(bits);
  }
}
ITEM_KERNEL(halo_list_points, HaloArgs, list_points)

KERNEL_FN void rename_source(const HaloArgs *args, int k) {
  const int point = READ(int, args->sources, k);
  if (point < args->nodes) WRITE(int, args->sources, k) = READ(int, args->new_index, point);
}
ITEM_KERNEL(halo_rename_sources, HaloArgs, rename_source)

KERNEL_FN void pack_record(const HaloRecordArgs *args, int k) {
  const double *from =
      READ_SPAN(double, args->records, (size_t)READ(int, args->sources, k) * args->stride, args->stride);
  copy_record(WRITE_SPAN(double, args->message, (size_t)k * args->stride, args->stride), from, args->stride);
}
ITEM_KERNEL(halo_pack_records, HaloRecordArgs, pack_record)
