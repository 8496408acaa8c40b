// What a simulation owns, and the views of it that kernels get.
#include <stdlib.h>

#include "physics/schemes/scheme.h"
#include "physics/smoothing/smoothing.h"
#include "physics/solver.h"

const char *const phase_names[] = {PHASES(PHASE_TEXT) NULL};

// Snapshots have the datasets of spare materials too.
static bool is_needed(const FieldSpec *spec, const Settings *settings, Features features) {
  return spec != &field_specs[SETTLED] &&
         (!spec->needs || (spec->needs & (features | (spec->dataset ? features_declared(settings) : 0))));
}

static HydroView constants_of(const Executor *executor, const Settings *settings) {
  const Hydro *hydro = &settings->hydro;
  const int dimension = settings->domain.dimension;
  const double extent = kernel_extent(hydro->kernel);
  const KernelTable kernel = kernel_table(hydro->kernel, dimension, extent);
  return (HydroView){
      .features = features_of(settings, &executor->options),
      .dimension = dimension,
      .kernel = kernel,
      .viscosity = {hydro->linear, hydro->quadratic, kernel_table(hydro->viscosity_kernel, dimension, extent)},
      .material_count = settings->material_count,
      .grad_h = hydro->grad_h,
      .nodes_per_h = hydro->nodes_per_h,
      .h_ratio_min = hydro->h_ratio_min,
      .conduction = hydro->conduction,
      .tensile_correction = hydro->tensile_correction,
      .inverse_w_at_spacing = 1 / kernel_shape(&kernel, 1 / hydro->nodes_per_h).w,
      .tempered_repulsion = scheme_info(hydro->scheme)->tempers_repulsion,
      .gravity = {settings->gravity[0], settings->gravity[1], settings->gravity[2]}};
}

static size_t table_bytes(const Settings *settings) {
  size_t numbers = 0;
  for (int m = 0; m < settings->material_count; m++) numbers += settings->materials[m].table_size;
  return sizeof(double) * numbers;
}

static void store_tables(Buffer *tables, const Settings *settings) {
  buffer_resize(tables, table_bytes(settings));
  double *all = buffer_view(tables, SPACE_HOST, ACCESS_WRITE).data;
  for (int m = 0; all && m < settings->material_count; m++) {
    const Material *material = &settings->materials[m];
    if (material->table) memcpy(all + material->table_start, material->table, sizeof *all * material->table_size);
  }
}

bool simulation_create(Simulation *simulation, Executor *executor, const Settings *settings, int nodes) {
  *simulation =
      (Simulation){.settings = *settings, .executor = executor, .dt_limit = "", .solver = calloc(1, sizeof(Solver))};
  Solver *solver = simulation->solver;
  if (!solver) return fail(executor->status, STATUS_RUN_FAILED, "out of memory");
  Memory *memory = &executor->memory;
  HydroView *constants = &solver->constants;
  *constants = constants_of(executor, settings);
  set_stability_bounds(simulation);

  field_list_resize(&simulation->fields, nodes), field_list_resize(&solver->trial, nodes);
  for (int index = 0; index < FIELD_COUNT; index++) {
    FieldSpec *spec = &solver->specs[index];
    *spec = field_specs[index];
    if (!is_needed(&field_specs[index], settings, constants->features)) continue;
    if (spec->kept_with & constants->features) spec->role = ROLE_RATE;
    field_list_add(&simulation->fields, memory, index, spec);
    if (spec->role == ROLE_STATE) field_list_add(&solver->trial, memory, index, spec);
  }
  solver->nodes = &simulation->fields;
  solver->all = (NodeSet){&simulation->fields,
                          ID,
                          POSITION,
                          INVERSE_H,
                          constants->kernel.extent,
                          constants->features & ASPH,
                          H_TENSOR,
                          constants->features & GRIPS,
                          FIXED_VELOCITY,
                          .idle = &solver->trial};
  neighbors_create(&solver->neighbors, executor, &settings->domain, solver->all);
  if (constants->features & INDIVIDUAL) ticks_create(simulation);
  if (constants->features & SELF_GRAVITY) gravity_create(simulation);
  if (constants->features & FLOWS) flows_create(simulation);
  solver->pair_force.buffer = buffer_create(memory, "pair forces");

  solver->wsum_table = buffer_create(memory, "Wsum table");
  constants->wsum.steps_per_root =
      wsum_table_fill(&solver->wsum_table, &constants->kernel, constants->dimension, constants->nodes_per_h);
  solver->materials = buffer_create(memory, "materials");
  buffer_assign(&solver->materials, settings->materials, sizeof(Material) * settings->material_count);
  solver->tables = buffer_create(memory, "tables of equations of state");
  if (constants->features & TABLES) store_tables(&solver->tables, settings);
  simulation->nodes = nodes;
  return ranks_sum_integers(executor->ranks, &simulation->nodes, 1);
}

void simulation_free(Simulation *simulation) {
  Solver *solver = simulation->solver;
  if (!solver) return;
  begin_phase(simulation, PHASE_NONE);
  field_list_free(&simulation->fields), field_list_free(&solver->trial);
  ticks_free(&solver->ticks);
  neighbors_free(&solver->neighbors);
  buffer_free(&solver->pair_force.buffer), buffer_free(&solver->materials), buffer_free(&solver->wsum_table);
  buffer_free(&solver->tables);
  free(solver);
  simulation->solver = NULL;
}

static void view_field(Simulation *simulation, StateName state, int index, Access access, HydroView *hydro) {
  FieldList *list = state == AT_TRIAL && field_specs[index].role == ROLE_STATE ? &simulation->solver->trial
                                                                               : simulation->solver->nodes;
  if (field_exists(list, index))
    hydro->field.of[index] = field_view(list, index, simulation->executor->memory.kernel_space, access);
}

HydroView hydro_view(Simulation *simulation, StateName state, FieldUse use) {
  Solver *solver = simulation->solver;
  HydroView hydro = solver->constants;
  for (const int *index = use.reads; index && *index >= 0; index++)
    view_field(simulation, state, *index, ACCESS_READ, &hydro);
  for (int index = 0; index < FIELD_COUNT; index++) {
    const unsigned role = solver->specs[index].role;
    if (role & (use.read_roles | use.written_roles))
      view_field(simulation, state, index, role & use.written_roles ? ACCESS_UPDATE : ACCESS_READ, &hydro);
  }
  for (const int *index = use.writes; index && *index >= 0; index++)
    view_field(simulation, state, *index, ACCESS_UPDATE, &hydro);
  hydro.materials = kernel_view(&solver->materials, ACCESS_READ);
  if (hydro.features & TABLES) hydro.tables = kernel_view(&solver->tables, ACCESS_READ);
  hydro.wsum.nodes_per_h = kernel_view(&solver->wsum_table, ACCESS_READ);
  return hydro;
}

void view_state(Simulation *simulation, StateName state, View to[STATE_END]) {
  memcpy(to, hydro_view(simulation, state, (FieldUse){.written_roles = ROLE_STATE}).field.of, sizeof *to * STATE_END);
}

void fill_if_present(Simulation *simulation, int index, double value) {
  FieldList *fields = &simulation->fields;
  if (!field_exists(fields, index)) return;
  const View view = field_view(fields, index, simulation->executor->memory.kernel_space, ACCESS_WRITE);
  fill_field(simulation->executor, fields->nodes, &(FillArgs){view, field_specs[index].shape, value});
}

int simulation_general_passes(const Executor *executor, const Settings *settings, const char *names[MOST_PASSES]) {
  int count = 0;
  bool named[PHASE_COUNT] = {0};
  for (const Stage *stage = scheme_info(settings->hydro.scheme)->stages; stage->pass && count < MOST_PASSES; stage++) {
    PassArgs args = {constants_of(executor, settings)};
    if (stage->when == WHEN_SETTLING || !stage_runs(stage, args.hydro.features) || named[stage->phase]) continue;
    if (stage->when == WHEN_KICKING) args.hydro.features |= features_of_ticks(settings);
    const PairPass *pass = stage->pass(executor->options.backend, executor->options.precision == PRECISION_MIXED);
    named[stage->phase] = (args.hydro.features & PAIRS_ONCE) || !pass->is_fast(&args);
    if (named[stage->phase]) names[count++] = phase_names[stage->phase];
  }
  return count;
}

void begin_phase(Simulation *simulation, Phase phase) {
  executor_enter_phase(simulation->executor, phase_names[phase],
                       phase == PHASE_NONE ? NULL : &simulation->seconds[phase]);
}

double simulation_energy_error(const Simulation *simulation) {
  const Totals *now = &simulation->totals, *start = &simulation->initial_totals;
  const double change = now->kinetic + now->internal - (start->kinetic + start->internal) - simulation->external_work +
                        (now->potential - start->potential);
  return simulation->energy_scale > 0 ? fabs(change) / simulation->energy_scale : 0;
}

// For a box that the nodes fill evenly.
static double expected_ghosts(const Domain *domain, double nodes, double reach) {
  if (nodes == 0) return 0;
  double volume = 1, with_ghosts = nodes;
  for (int axis = 0; axis < domain->dimension; axis++) volume *= domain->hi[axis] - domain->lo[axis];
  const double radius = reach * pow(volume / nodes, 1.0 / domain->dimension);
  for (int axis = 0; axis < domain->dimension; axis++) {
    const int closed = (domain->lo_face[axis] != FACE_OPEN) + (domain->hi_face[axis] != FACE_OPEN);
    if (closed) with_ghosts *= 1 + closed * radius / (domain->hi[axis] - domain->lo[axis]);
  }
  return with_ghosts - nodes;
}

static int widest_record(const Executor *executor, const Settings *settings) {
  int widest = 0;
  for (const Stage *stage = scheme_info(settings->hydro.scheme)->stages; stage->pass; stage++) {
    PassArgs args = {constants_of(executor, settings)};
    if (!stage_runs(stage, args.hydro.features)) continue;
    if (stage->when == WHEN_KICKING) args.hydro.features |= features_of_ticks(settings);
    const int size =
        stage->pass(executor->options.backend, executor->options.precision == PRECISION_MIXED)->record_size(&args);
    widest = size > widest ? size : widest;
  }
  return widest;
}

double simulation_bytes_needed(const Executor *executor, const Settings *settings, int64_t nodes) {
  const Features features = features_of(settings, &executor->options);

  double components = 0;
  for (int index = 0; index < FIELD_COUNT; index++) {
    const FieldSpec *spec = &field_specs[index];
    // A state has its trial, and a device sorts every field into a second copy.
    const bool twice = spec->role == ROLE_STATE || (executor_has_device(executor) && spec->role != ROLE_SCRATCH);
    // A tick may take nearly all the nodes.
    if (is_needed(spec, settings, features)) components += spec->shape * (1 + twice + !!(features & INDIVIDUAL));
  }
  // Lists are a little longer than a support's volume suggests, since a pair may be in either end's support.
  const int dimension = settings->domain.dimension;
  const double reach = settings->hydro.nodes_per_h * kernel_extent(settings->hydro.kernel) + 0.2;
  const double partners = shell_area(dimension, reach) * reach / dimension;
  const double entries = nodes * partners * (features & PAIRS_ONCE ? 0.6 : 1.1);
  const bool thread_a_pair = executor_has_device(executor) && (features & PAIRS_ONCE);
  // A device's scratch holds each node's atomic sums: two tensors and a few more. Reductions' parts are apart from it.
  // In the search it holds each node's hits, as ints, and beside it are a quarter as many leaves.
  const double hits = pair_list_most_hits(1.1 * partners) / 2.0, reduction_parts = 7;
  if (executor_has_device(executor))
    components += fmax(thread_a_pair ? 3 * SHAPE_TENSOR : 0, hits) + hits / 4 + reduction_parts;
  // A CPU's entries are half an int, and their tables take a quarter as much again.
  const double ints_an_entry = thread_a_pair ? 2 : executor_has_device(executor) ? 1 : 0.625;
  const bool single = executor->options.precision == PRECISION_MIXED;
  const int record_size = widest_record(executor, settings);
  const double bytes = sizeof(double) * (nodes * components + entries * pair_force_components(features) / (1 + single) +
                                         WSUM_TABLE_SIZE) +
                       neighbors_bytes_needed(nodes, expected_ghosts(&settings->domain, nodes, reach),
                                              entries * ints_an_entry, record_size, features & ASPH);
  const double all =
      bytes + (features & SELF_GRAVITY ? gravity_bytes_needed((double)nodes, executor->ranks->count) : 0);
  return all + all / SPARE_ONE_IN + (double)table_bytes(settings);
}
