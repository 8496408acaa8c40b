#include "neighbor/tree.h"

void tree_create(Tree *tree, Workspace *work) {
  *tree = (Tree){work->executor};
  workspace_adopt(work, &tree->boxes, "search tree");
}

void tree_add_level(Executor *executor, BoxArgs *args, int count) {
  tree_make_boxes(executor, whole_leaves(count), args);
  args->children = args->boxes;
  args->first_child = args->first_box;
  args->child_count = count;
  args->run = BRANCH;
  args->first_box += whole_leaves(count);
  args->of_points = false;
}

TreeView tree_rebuild(Tree *tree, Points points) {
  TreeView view = {
      .points = points.view, .ellipsoids = points.ellipsoids, .point_count = points.count, .sleepers = points.sleepers};
  int boxes = 0, below = points.count;
  do {
    below = whole_leaves(below) / BRANCH;
    view.first_box[view.levels] = boxes;
    view.box_count[view.levels++] = below;
    boxes += whole_leaves(below);
  } while (below > BRANCH);
  view.boxes = fresh_components(&tree->boxes, boxes, points.ellipsoids ? BOX_END : BOX_REACH);
  BoxArgs args = {.children = points.view,
                  .boxes = view.boxes,
                  .child_count = points.count,
                  .run = BRANCH,
                  .of_points = true,
                  .ellipsoids = points.ellipsoids};
  for (int level = 0; level < view.levels; level++) tree_add_level(tree->executor, &args, view.box_count[level]);
  return view;
}
