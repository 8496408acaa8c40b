#include "neighbor/ghosts.h"

enum { MAX_IMAGES = 1 << 20 };

// Their number follows the one largest support at a face, so it can jump by several hundredths in a step.
enum { SPARE_GHOSTS_ONE_IN = 8 };

void ghosts_create(Ghosts *ghosts, Workspace *work, const Domain *domain) {
  *ghosts = (Ghosts){work, *domain};
  workspace_adopt(work, &ghosts->list, "ghosts");
  workspace_adopt(work, &ghosts->offsets, "offsets of ghosts");
}

static bool is_closed(const Domain *domain, int axis) {
  return domain->lo_face[axis] != FACE_OPEN || domain->hi_face[axis] != FACE_OPEN;
}

void ghosts_measure(Ghosts *ghosts, NodeSetView set, double measure[MEASURE_COUNT]) {
  const GhostArgs args = {.domain = ghosts->domain, .set = set};
  ghosts_measure_nodes_later(ghosts->work->executor, set.nodes, &args, measure);
}

// A ghost matters only within reach of the nodes, however large the box.
Box ghosts_find_window(Ghosts *ghosts, const double measure[MEASURE_COUNT], bool whole_domain) {
  Executor *executor = ghosts->work->executor;
  const Domain *domain = &ghosts->domain;
  double images = 1;
  Box window;
  for (int axis = 0; axis < 3; axis++) {
    const double reach = fmax(0, measure[MEASURE_REACH + axis]);  // there may be no nodes
    window.lo[axis] = -measure[MEASURE_MINUS_LO + axis] - reach;
    window.hi[axis] = measure[MEASURE_HI + axis] + reach;
    if (whole_domain) {
      window.lo[axis] = fmin(window.lo[axis], domain->lo[axis] - reach);
      window.hi[axis] = fmax(window.hi[axis], domain->hi[axis] + reach);
    }
    if (domain->lo_face[axis] == FACE_OPEN || domain->hi_face[axis] == FACE_OPEN) continue;
    const double width = domain->hi[axis] - domain->lo[axis];
    images *= 1 + 2 * reach / width;
    if (fmax(domain->lo[axis] + measure[MEASURE_MINUS_LO + axis], measure[MEASURE_HI + axis] - domain->hi[axis]) >
        width)
      fail(executor->status, STATUS_RUN_FAILED, "a node crossed the box along %c more than %.0e times in one step",
           "xyz"[axis], MAX_CROSSINGS);
  }
  if (images > MAX_IMAGES) {
    fail(executor->status, STATUS_RUN_FAILED, "a node's support covers %.3g images of the box; the limit is %d", images,
         MAX_IMAGES);
  }
  return window;
}

int ghosts_count_images(Ghosts *ghosts, NodeSetView set, Box window, int first) {
  Workspace *work = ghosts->work;
  const GhostArgs args = {ghosts->domain, window, set, first, .counts = workspace_batch_counts(work, set.nodes)};
  ghosts_count(work->executor, set.nodes, &args);
  workspace_place(work, &ghosts->offsets);
  const int64_t count = workspace_room(work, &ghosts->offsets, &ghosts->size, SPARE_GHOSTS_ONE_IN);
  const bool fits = workspace_can_index(work, (int64_t)first + set.nodes + count);
  ghosts->first = first;
  ghosts->nodes = fits ? set.nodes : 0;
  ghosts->count = fits ? (int)count : 0;
  return first + ghosts->nodes + ghosts->count;
}

void ghosts_place_images(Ghosts *ghosts, NodeSetView set, Box window, View points) {
  const GhostArgs args = {.domain = ghosts->domain,
                          .window = window,
                          .set = set,
                          .first = ghosts->first,
                          .room = ghosts->count,
                          .offsets = kernel_view(&ghosts->offsets, ACCESS_READ),
                          .ghosts = fresh_view(&ghosts->list, sizeof(Ghost) * ghosts->count),
                          .points = points};
  ghosts_make_points(ghosts->work->executor, set.nodes, &args);
}

void ghosts_rename(Ghosts *ghosts, View new_index) {
  const GhostArgs args = {.ghosts = kernel_view(&ghosts->list, ACCESS_UPDATE), .new_index = new_index};
  ghosts_rename_sources(ghosts->work->executor, ghosts->count, &args);
}

RecordSet ghosts_record_set(Ghosts *ghosts, int length_exponent) {
  return (RecordSet){.first = ghosts->first,
                     .nodes = ghosts->nodes,
                     .ghost_count = ghosts->count,
                     .ghosts = kernel_view(&ghosts->list, ACCESS_READ),
                     .domain = ghosts->domain,
                     .length_exponent = length_exponent};
}

void ghosts_enforce_faces(Ghosts *ghosts, const NodeSet *set, int count, double measure[MEASURE_COUNT]) {
  const Domain *domain = &ghosts->domain;
  NodeSetView nodes = node_set_view(set, domain->dimension);
  nodes.nodes = count;
  if (!is_closed(domain, 0) && !is_closed(domain, 1) && !is_closed(domain, 2)) {
    ghosts_measure(ghosts, nodes, measure);
    return;
  }
  FieldList *fields = set->fields;
  FaceArgs args = {.domain = *domain, .set = nodes, .position = set->position, .held = set->has_held ? set->held : -1};
  const unsigned mirrored = ROLE_STATE | ROLE_RATE;
  field_list_view(fields, mirrored, &args.fields);
  for (int index = 0; index < FIELD_LIST_CAPACITY; index++) {
    const FieldSpec *spec = fields->field[index].spec;
    if (!spec || !(spec->role & mirrored) || index == args.position) continue;
    for (int axis = 0; axis < 3; axis++) args.odd_components[index][axis] = shape_odd_components(spec->shape, axis);
  }
  ghosts_return_nodes_later(ghosts->work->executor, count, &args, measure);
}
