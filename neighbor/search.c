#include "neighbor/search.h"

#include "kernels/backend.h"
#include "neighbor/ghosts.h"
#include "neighbor/order.h"

PairListView pair_list_view(PairList *pairs, Access access) {
  return (PairListView){kernel_view(&pairs->group_start, access),
                        kernel_view(&pairs->row_length, access),
                        kernel_view(&pairs->partner, access),
                        kernel_view(&pairs->slot, access),
                        kernel_view(&pairs->tables, access),
                        kernel_view(&pairs->row_of_entry, access),
                        pairs->capacity,
                        pairs->nodes,
                        pairs->tile};
}

Tree build_tree(Neighbors *n, int points) {
  Tree tree = {.points = n->points, .ellipsoids = n->set.ellipsoids, .point_count = points};
  int boxes = 0, below = tree.point_count;
  do {
    tree.first_box[tree.levels] = boxes;
    below = tree.box_count[tree.levels++] = whole_leaves(below) / BRANCH;
    boxes += whole_leaves(below);
  } while (below > BRANCH);
  tree.boxes = fresh_components(&n->boxes, boxes, tree.ellipsoids ? BOX_END : BOX_REACH);
  BoxArgs args = {tree.points, tree.boxes, 0, points, BRANCH, .of_points = true, .ellipsoids = tree.ellipsoids};
  for (int level = 0; level < tree.levels; level++) {
    args.first_box = tree.first_box[level];
    make_boxes(n->executor, whole_leaves(tree.box_count[level]), &args);
    args.children = tree.boxes, args.first_child = args.first_box, args.child_count = tree.box_count[level],
    args.of_points = false;
  }
  return tree;
}

Tree neighbors_tree_over_domain(Neighbors *n) {
  make_images(n, true);
  sort_points(n);
  return build_tree(n, point_count(n));
}

void neighbors_search(Neighbors *n) {
  PairList *pairs = &n->pairs;
  pairs->nodes = n->set.fields->nodes;
  pairs->tile = executor_tile_size(n->executor, pairs->nodes);
  buffer_resize(&pairs->row_of_entry, 0);
  const SearchArgs args = {build_tree(n, point_count(n)), n};
  fill_pair_list(n->executor, args.tree.point_count, &args);
}

int64_t neighbors_pair_count(Neighbors *n) {
  return executor_scan(n->executor, &n->pairs.row_length, &n->offsets, n->pairs.nodes);
}
