#include "physics/gravity/tree.h"

#include "kernels/node_loop.h"

KERNEL_FN void extremes(const TreeArgs *tree, Nodes n, real *value) {
  UNROLL for (int axis = 0; axis < 3; axis++) {
    value[EXTREME_HI + axis] = load_component(tree->sources, axis, n);
    value[EXTREME_MINUS_LO + axis] = -value[EXTREME_HI + axis];
  }
  value[EXTREME_INVERSE_E] = load_component(tree->sources, SOURCE_INVERSE_E, n);
  value[EXTREME_MASS] = load_component(tree->sources, SOURCE_MASS, n);
}
REDUCTION_KERNEL(find_extremes, TreeArgs, extremes, 0, EXTREME_COUNT)

// The height of the least cell that could hold two different places.
KERNEL_FN int height_of(const TreeArgs *tree, int a, int b) {
  const uint64_t differing = point_bits(tree->keys, 0, a) ^ point_bits(tree->keys, 0, b);
  return differing ? 64 + highest_bit(differing) : highest_bit(a ^ b);
}

// A leaf starts where the cell that splits there has more than LEAF_SIZE sources.
KERNEL_FN void mark_leaf(const TreeArgs *tree, int place) {
  bool starts = place == 0;
  const int height = starts ? 0 : height_of(tree, place - 1, place);
  const int end = place < tree->count - LEAF_SIZE ? place : tree->count - LEAF_SIZE;
  for (int first = place > LEAF_SIZE ? place - LEAF_SIZE : 0; first < end; first++)
    starts |= height_of(tree, first, first + LEAF_SIZE) <= height;
  WRITE(int, tree->counts, place) = starts;
}
ITEM_KERNEL(mark_leaves, TreeArgs, mark_leaf)

KERNEL_FN void list_leaf(const TreeArgs *tree, int place) {
  const int64_t leaf = READ(int64_t, tree->offsets, place);
  if (place == tree->count || READ(int64_t, tree->offsets, place + 1) > leaf)
    WRITE(int, tree->leaf_starts, leaf) = place;
}
ITEM_KERNEL(list_leaves, TreeArgs, list_leaf)

KERNEL_FN void sum_leaf(const TreeArgs *tree, int leaf) {
  const int first = leaf_start(tree, leaf), end = leaf_start(tree, leaf + 1);
  Moments sum = {0};
  UNROLL for (int sweep = 0; sweep < 2; sweep++) {
    for (int place = first; place < end; place++) {
      Moments part = {source_get(tree, SOURCE_MASS, place)};
      UNROLL for (int axis = 0; axis < 3; axis++) part.center[axis] = source_get(tree, axis, place);
      part.reach = 2 / source_get(tree, SOURCE_INVERSE_E, place);
      if (sweep == 0) add_to_center(&sum, &part);
      if (sweep == 1) add_about_center(&sum, &part);
    }
    if (sweep == 0) settle_center(&sum);
  }
  WRITE(Moments, tree->moments, leaf) = sum;
}
ITEM_KERNEL(sum_leaves, TreeArgs, sum_leaf)

KERNEL_FN void sum_block(const TreeArgs *tree, int block) {
  const Moments *parts = READ_SPAN(Moments, tree->moments, tree->first_part + block * BLOCK_PARTS, BLOCK_PARTS);
  Moments sum = {0};
  for (int k = 0; k < BLOCK_PARTS; k++) add_to_center(&sum, &parts[k]);
  settle_center(&sum);
  for (int k = 0; k < BLOCK_PARTS; k++) add_about_center(&sum, &parts[k]);
  WRITE(Moments, tree->moments, tree->first_block + block) = sum;
}
ITEM_KERNEL(sum_blocks, TreeArgs, sum_block)

KERNEL_FN int height_before(const TreeArgs *tree, int leaf) {
  if (leaf == 0 || leaf == tree->leaves) return 128;
  return height_of(tree, leaf_start(tree, leaf) - 1, leaf_start(tree, leaf));
}

KERNEL_FN bool lies_below(const TreeArgs *tree, int leaf, int other, int height) {
  return other >= 0 && other < tree->leaves &&
         height_of(tree, leaf_start(tree, leaf), leaf_start(tree, other)) < height;
}

// The last leaf, in one direction, of the cell below this height that holds a leaf.
KERNEL_FN int last_below(const TreeArgs *tree, int leaf, int direction, int height) {
  int step = 1, last = leaf;
  while (lies_below(tree, leaf, leaf + direction * step, height)) step *= 2;
  for (step /= 2; step > 0; step /= 2) {
    if (lies_below(tree, leaf, last + direction * step, height)) last += direction * step;
  }
  return last;
}

// A cell's parent splits at the lower of its two ends.
KERNEL_FN void find_span(const TreeArgs *tree, int cell) {
  const int leaf = (cell + 1) / 2;
  Span span = {leaf, leaf + 1};
  if (cell % 2) {
    span.first = last_below(tree, leaf - 1, -1, height_before(tree, leaf));
    span.end = last_below(tree, leaf, 1, height_before(tree, leaf)) + 1;
  }
  WRITE(Span, tree->spans, cell) = span;
  const bool is_first_child = height_before(tree, span.end) < height_before(tree, span.first);
  WRITE(int, tree->children, is_first_child ? 2 * span.end - 1 : 2 * span.first) = cell;
}
ITEM_KERNEL(find_spans, TreeArgs, find_span)
