#include <stdlib.h>

#include "neighbor/parallel/exchange.h"
#include "physics/solver.h"

void flows_create(Simulation *simulation) {
  Flows *flows = &simulation->solver->flows;
  Workspace *work = &simulation->solver->neighbors.work;
  workspace_adopt(work, &flows->sources, "sources of the nodes that stay or come");
  workspace_adopt(work, &flows->ids, "new IDs");
  for (int shape = 0; shape <= SHAPE_TENSOR; shape++) workspace_adopt(work, &flows->spare[shape], "a field's copy");
}

static GuideArgs guide_args(Simulation *simulation, StateName state, const int *writes, unsigned written_roles) {
  FieldUse use = changing(written_roles);
  use.writes = writes;
  const HydroView start = hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(POSITION, INVERSE_H)});
  return (GuideArgs){hydro_view(simulation, state, use), simulation->settings.domain, start.field.of[POSITION],
                     start.field.of[INVERSE_H]};
}

void flows_before_sums(Simulation *simulation) {
  const GuideArgs args = guide_args(simulation, AT_CURRENT, NAMED(UNSUMMED_DENSITY, OUTFLOW_DEPTH), 0);
  survey_depths(simulation->executor, simulation->fields.nodes, &args);
}

void flows_after_stages(Simulation *simulation, Occasion when, StateName state) {
  Executor *executor = simulation->executor;
  if (when == WHEN_OPENING) {
    const GuideArgs args = guide_args(simulation, state, NAMED(DENSITY, UNSUMMED_DENSITY), 0);
    restore_cut_densities(executor, simulation->fields.nodes, &args);
  } else if (when == WHEN_SETTLING || when == WHEN_EVALUATING) {
    GuideArgs args = guide_args(simulation, state, NAMED(FACE_PUSH, IDEAL_INVERSE_H, IDEAL_H_TENSOR), ROLE_RATE);
    args.tau = simulation->time + simulation->dt - simulation->solver->evaluation_time;
    (when == WHEN_SETTLING ? keep_cut_scales : guide_rates)(executor, simulation->fields.nodes, &args);
  }
}

static CrossingArgs crossing_args(Simulation *simulation, const int *writes) {
  FieldUse use = changing(0);
  use.writes = writes;
  return (CrossingArgs){hydro_view(simulation, AT_CURRENT, use), simulation->settings.domain};
}

static void list_nodes(Simulation *simulation, int staying, int due) {
  Workspace *work = &simulation->solver->neighbors.work;
  const int nodes = simulation->fields.nodes;
  CrossingArgs args = crossing_args(simulation, NULL);
  args.staying = staying;
  args.sources = fresh_view(&simulation->solver->flows.sources, sizeof(int) * whole_leaves(staying + due));
  for (int list = 0; list < 2; list++) {
    args.of_due = list;
    args.counts = workspace_batch_counts(work, nodes);
    count_listed(simulation->executor, nodes, &args);
    workspace_place(work, &work->offsets);
    args.offsets = kernel_view(&work->offsets, ACCESS_READ);
    list_sources(simulation->executor, nodes, &args);
  }
}

static void copy_listed_nodes(Simulation *simulation, int nodes) {
  FieldList *fields = &simulation->fields;
  Flows *flows = &simulation->solver->flows;
  for (int index = 0; index < FIELD_COUNT; index++) {
    const FieldSpec *spec = fields->field[index].spec;
    if (!spec || spec->role == ROLE_SCRATCH) continue;
    const CopyArgs copy = {.list = kernel_view(&flows->sources, ACCESS_READ),
                           .listed = field_view(fields, index, simulation->executor->memory.kernel_space, ACCESS_READ),
                           .consecutive = fresh_components(&flows->spare[spec->shape], nodes, spec->shape),
                           .components = spec->shape};
    order_copy_from_listed(simulation->executor, nodes, &copy);
    buffer_swap(&fields->field[index].buffer, &flows->spare[spec->shape]);
  }
  field_list_resize(fields, nodes);
  neighbors_forget_nodes(&simulation->solver->neighbors);
}

static int rising(const void *a, const void *b) {
  const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
  return (first > second) - (first < second);
}

// New IDs go in the order of the copied nodes' own, which no sharing among ranks changes.
static void choose_ids(Simulation *simulation, int staying, int due, int most_due) {
  Ranks *ranks = simulation->executor->ranks;
  const size_t count = (size_t)most_due * ranks->count;
  uint64_t *own = exchange_array(&simulation->solver->flows.ids, most_due + 1, sizeof *own);
  uint64_t *all = exchange_array(&simulation->solver->neighbors.work.host, count + 1, sizeof *all);
  if (!is_ok(ranks->status)) return;
  for (int k = due; k < most_due; k++) own[k] = UINT64_MAX;
  if (due) buffer_fetch(&simulation->fields.field[ID].buffer, sizeof *own * staying, sizeof *own * due, own);
  if (!most_due || !ranks_gather(ranks, own, all, sizeof *own * most_due)) return;
  qsort(all, count, sizeof *all, rising);
  for (int k = 0; k < due; k++)
    own[k] =
        (uint64_t)simulation->greatest_id + 1 + ((uint64_t *)bsearch(&own[k], all, count, sizeof *all, rising) - all);
}

// Returns whether any came, since a fast flow may bring several layers in a step.
static bool cross_once(Simulation *simulation) {
  Executor *executor = simulation->executor;
  double own[CROSSING_COUNT] = {0};
  CrossingArgs args = crossing_args(simulation, NAMED(ENTERING));
  find_crossings(executor, simulation->fields.nodes, &args, own);
  double all[] = {own[CROSSING_LEAVING], own[CROSSING_DUE], own[CROSSING_DUE]};
  if (!ranks_reduce(executor->ranks, all, 2, 1) || all[CROSSING_LEAVING] + all[CROSSING_DUE] == 0) return false;
  if (all[CROSSING_LEAVING] == (double)simulation->nodes)
    return fail(executor->status, STATUS_RUN_FAILED,
                "the last nodes have left the domain, in step %lld from time %g; end the run sooner",
                (long long)simulation->step + 1, simulation->time);
  const int staying = simulation->fields.nodes - (int)own[CROSSING_LEAVING], due = (int)own[CROSSING_DUE];
  if (!workspace_can_index(&simulation->solver->neighbors.work, (int64_t)staying + due)) return false;

  simulation->nodes_are_whole = false;
  list_nodes(simulation, staying, due);
  copy_listed_nodes(simulation, staying + due);
  choose_ids(simulation, staying, due, (int)all[2]);
  args = crossing_args(simulation, NAMED(ID, POSITION, INFLOW_STEP, POTENTIAL_ENERGY, WEAKEST_FLAW));
  args.staying = staying, args.ids = kernel_view(&simulation->solver->flows.ids, ACCESS_READ);
  place_new_nodes(executor, staying + due, &args);
  simulation->nodes_are_whole = is_ok(executor->status);

  simulation->solver->own_work += own[CROSSING_ENERGY];
  simulation->nodes += (int64_t)(all[CROSSING_DUE] - all[CROSSING_LEAVING]);
  simulation->greatest_id += all[CROSSING_DUE];
  return all[CROSSING_DUE] > 0;
}

bool flows_cross_faces(Simulation *simulation) {
  book_advances(simulation);
  begin_phase(simulation, first_phase(simulation));
  const double ids = simulation->greatest_id;
  const int64_t nodes = simulation->nodes;
  while (cross_once(simulation)) continue;
  return simulation->greatest_id != ids || simulation->nodes != nodes;
}
