#include "neighbor/ghosts.h"

enum { MAX_IMAGES = 1 << 20 };

void ghosts_create(Ghosts *ghosts, Workspace *work, const Domain *domain) {
  *ghosts = (Ghosts){work, *domain};
  workspace_adopt(work, &ghosts->list, "ghosts");
}

static bool is_closed(const Domain *domain, int axis) {
  return domain->lo_face[axis] != FACE_OPEN || domain->hi_face[axis] != FACE_OPEN;
}

static GhostArgs ghost_args(const Ghosts *ghosts, const NodeSet *set) {
  FieldList *fields = set->fields;
  const Space space = ghosts->work->executor->memory.kernel_space;
  return (GhostArgs){.domain = ghosts->domain,
                     .nodes = fields->nodes,
                     .radius_over_h = set->kernel_extent * SUPPORT_SLACK,
                     .ellipsoids = set->ellipsoids,
                     .id = field_view(fields, set->id, space, ACCESS_READ),
                     .position = field_view(fields, set->position, space, ACCESS_READ),
                     .scale = field_view(fields, set->ellipsoids ? set->h_tensor : set->inverse_h, space, ACCESS_READ)};
}

// A ghost matters only within reach of the nodes, however large the box.
Box ghosts_find_window(Ghosts *ghosts, const NodeSet *set, bool whole_domain) {
  Executor *executor = ghosts->work->executor;
  const Domain *domain = &ghosts->domain;
  const GhostArgs args = ghost_args(ghosts, set);
  double measure[MEASURE_COUNT] = {0}, images = 1;
  ghosts_measure_nodes(executor, args.nodes, &args, measure);
  ranks_reduce(executor->ranks, measure, 0, MEASURE_COUNT);
  Box window;
  for (int axis = 0; axis < 3; axis++) {
    const double reach = measure[MEASURE_REACH + axis];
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

Points ghosts_rebuild(Ghosts *ghosts, const NodeSet *set, Box window, Buffer *storage) {
  Workspace *work = ghosts->work;
  GhostArgs args = ghost_args(ghosts, set);
  args.window = window;
  args.counts = workspace_batch_counts(work, args.nodes);
  ghosts_count(work->executor, args.nodes, &args);
  const int64_t count = workspace_scan(work);
  ghosts->nodes = args.nodes;
  ghosts->count = workspace_can_index(work, args.nodes + count) ? (int)count : 0;
  const int points = args.nodes + ghosts->count;
  args.offsets = kernel_view(&work->offsets, ACCESS_READ);
  args.ghosts = fresh_view(&ghosts->list, sizeof(Ghost) * ghosts->count);
  args.points = fresh_components(storage, points, point_components(args.ellipsoids));
  ghosts_make_points(work->executor, args.nodes, &args);
  return (Points){.view = args.points, .nodes = args.nodes, .count = points, .ellipsoids = args.ellipsoids};
}

void ghosts_rename(Ghosts *ghosts, View new_index) {
  const GhostArgs args = {.ghosts = kernel_view(&ghosts->list, ACCESS_UPDATE), .new_index = new_index};
  ghosts_rename_sources(ghosts->work->executor, ghosts->count, &args);
}

void ghosts_refresh(Ghosts *ghosts, Buffer *records, RecordLayout layout, int stride, int length_exponent) {
  const GhostRecordArgs args = {.domain = ghosts->domain,
                                .nodes = ghosts->nodes,
                                .layout = layout,
                                .stride = stride,
                                .length_exponent = length_exponent,
                                .ghosts = kernel_view(&ghosts->list, ACCESS_READ),
                                .records = kernel_view(records, ACCESS_UPDATE)};
  ghosts_fill_records(ghosts->work->executor, ghosts->count, &args);
}

void ghosts_enforce_faces(Ghosts *ghosts, const NodeSet *set) {
  const Domain *domain = &ghosts->domain;
  if (!is_closed(domain, 0) && !is_closed(domain, 1) && !is_closed(domain, 2)) return;
  FieldList *fields = set->fields;
  FaceArgs args = {.domain = *domain, .position = set->position, .held = set->has_held ? set->held : -1};
  const unsigned mirrored = ROLE_STATE | ROLE_RATE;
  field_list_view(fields, mirrored, &args.fields);
  for (int index = 0; index < FIELD_LIST_CAPACITY; index++) {
    const FieldSpec *spec = fields->field[index].spec;
    if (!spec || !(spec->role & mirrored) || index == args.position) continue;
    for (int axis = 0; axis < 3; axis++) args.odd_components[index][axis] = shape_odd_components(spec->shape, axis);
  }
  ghosts_return_nodes(ghosts->work->executor, fields->nodes, &args);
}
