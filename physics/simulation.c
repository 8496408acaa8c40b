// What a simulation owns, and the views of it that kernels get.
#include <stdlib.h>

#include "physics/smoothing/smoothing.h"
#include "physics/solver.h"

const char *const phase_names[] = {PHASES(PHASE_TEXT) NULL};

static unsigned viscosity_form(const Hydro *hydro) {
  const unsigned kinds[] = {0, LIMITED_VISCOSITY, TENSOR_VISCOSITY}, switches[] = {0, MORRIS_MONAGHAN, CULLEN_DEHNEN};
  return kinds[hydro->viscosity] | switches[hydro->viscosity_switch] | (hydro->balsara ? BALSARA : 0) |
         (hydro->viscosity_kernel != hydro->kernel ? VISCOSITY_KERNEL : 0);
}

static unsigned features_of(const Executor *executor, const Settings *settings) {
  const Hydro *hydro = &settings->hydro;
  unsigned features = viscosity_form(hydro);
  for (int m = 0; m < settings->material_count; m++) {
    if (settings->materials[m].density_update == DENSITY_SUM) features |= SUM_OWN;
    if (settings->materials[m].density_update == DENSITY_SUM_SCATTER) features |= SUM_SCATTER;
    if (settings->materials[m].strength != STRENGTH_NONE) features |= STRENGTH;
    if (settings->materials[m].strength == STRENGTH_NONE && hydro->conduction > 0) features |= CONDUCTION;
    if (settings->materials[m].damage != DAMAGE_NONE) features |= DAMAGEABLE;
  }
  if (hydro->strain_rate == STRAIN_RATE_CONJUGATE) {
    if (any_material_has(settings, TRAIT_INTEGRATED))
      features |= CONJUGATE | (features & STRENGTH ? CONJUGATE_STRESS : 0);
    if (any_material_has(settings, TRAIT_LIQUID))
      features |= LIQUIDS | (settings->has_fixed_velocity ? WETTED_GRIPS : 0);
  }
  if (settings->material_count > 1) features |= SEVERAL_MATERIALS;
  if (settings->material_count > 1 && hydro->scheme == SCHEME_SPH) features |= BLENDED_MASSES;
  if (hydro->correct_velocity_gradient) features |= CORRECTED_GRADIENT;
  if (hydro->xsph) features |= XSPH;
  if (hydro->smoothing == SMOOTHING_ASPH) features |= ASPH;
  if (hydro->smoothing == SMOOTHING_FIXED) features |= FIXED_H;
  if (settings->has_fixed_velocity) features |= GRIPS;
  if (hydro->tensile_correction > 0) features |= TENSILE_CORRECTION;
  if (hydro->energy_update == ENERGY_COMPATIBLE) features |= COMPATIBLE;
  if (hydro->energy_update == ENERGY_COMPATIBLE_WEIGHTED) features |= COMPATIBLE_WEIGHTED;
  if (hydro->kernel == KERNEL_CUBIC && hydro->viscosity_kernel == KERNEL_CUBIC) features |= CUBIC_KERNELS;
  // Keeping a plain force saves a tenth of a step, but in double adds half again to the memory. Verlet must keep it,
  // since it changes the state that the force saw.
  const unsigned not_plain = CONJUGATE | COMPATIBLE_WEIGHTED | BLENDED_MASSES | OBLIQUE_FORCE | TENSILE_CORRECTION |
                             (viscosity_form(hydro) & ~BALSARA);
  if ((features & ANY_COMPATIBLE) && ((features & not_plain) || settings->stepping.integrator == INTEGRATOR_VERLET ||
                                      executor->options.precision == PRECISION_MIXED))
    features |= KEEPS_PAIR_FORCE;
  if ((features & (COMPATIBLE | KEEPS_PAIR_FORCE | SEVERAL_MATERIALS)) == COMPATIBLE &&
      settings->stepping.integrator == INTEGRATOR_CHEAP_RK2)
    features |= LATE_GRADIENT;
  if (!(features & (KEEPS_GRADIENT | BALSARA | ASPH | STRENGTH | CONJUGATE | SEVERAL_MATERIALS)))
    features |= TRACE_ONLY;
  if (executor->options.accumulate != ACCUMULATE_GATHER) features |= PAIRS_ONCE;
  return features;
}

static bool is_needed(const FieldSpec *spec, unsigned features) { return !spec->needs || (spec->needs & features); }

static HydroView constants_of(const Executor *executor, const Settings *settings) {
  const Hydro *hydro = &settings->hydro;
  const int dimension = settings->domain.dimension;
  const double extent = kernel_extent(hydro->kernel);
  const KernelTable kernel = kernel_table(hydro->kernel, dimension, extent);
  return (HydroView){.features = features_of(executor, settings),
                     .dimension = dimension,
                     .kernel = kernel,
                     .viscosity = {viscosity_form(hydro), hydro->linear, hydro->quadratic,
                                   kernel_table(hydro->viscosity_kernel, dimension, extent)},
                     .material_count = settings->material_count,
                     .grad_h = hydro->grad_h,
                     .nodes_per_h = hydro->nodes_per_h,
                     .h_ratio_min = hydro->h_ratio_min,
                     .conduction = hydro->conduction,
                     .tensile_correction = hydro->tensile_correction,
                     .inverse_w_at_spacing = 1 / kernel_shape(&kernel, 1 / hydro->nodes_per_h).w,
                     .tempered_repulsion = hydro->scheme == SCHEME_SPH,
                     .gravity = {settings->gravity[0], settings->gravity[1], settings->gravity[2]}};
}

bool simulation_create(Simulation *simulation, Executor *executor, const Settings *settings, int nodes) {
  *simulation =
      (Simulation){.settings = *settings, .executor = executor, .dt_limit = "", .solver = calloc(1, sizeof(Solver))};
  Solver *solver = simulation->solver;
  if (!solver) return fail(executor->status, STATUS_RUN_FAILED, "out of memory");
  Memory *memory = &executor->memory;
  HydroView *constants = &solver->constants;
  *constants = constants_of(executor, settings);
  solver->phase = PHASE_NONE;
  set_stability_bounds(solver);

  field_list_resize(&simulation->fields, nodes), field_list_resize(&solver->trial, nodes);
  for (int index = 0; index < FIELD_COUNT; index++) {
    const FieldSpec *spec = &field_specs[index];
    if (!is_needed(spec, constants->features)) continue;
    field_list_add(&simulation->fields, memory, index, spec);
    if (spec->role == ROLE_STATE) field_list_add(&solver->trial, memory, index, spec);
  }
  const NodeSet set = {&simulation->fields,
                       ID,
                       POSITION,
                       INVERSE_H,
                       constants->kernel.extent,
                       constants->features & ASPH,
                       H_TENSOR,
                       constants->features & GRIPS,
                       FIXED_VELOCITY};
  neighbors_create(&solver->neighbors, executor, &settings->domain, set);
  solver->pair_force.buffer = buffer_create(memory, "pair forces");

  solver->wsum_table = buffer_create(memory, "Wsum table");
  constants->wsum.steps_per_root =
      wsum_table_fill(&solver->wsum_table, &constants->kernel, constants->dimension, constants->nodes_per_h);
  solver->materials = buffer_create(memory, "materials");
  buffer_assign(&solver->materials, settings->materials, sizeof(Material) * settings->material_count);
  simulation->nodes = nodes;
  return ranks_sum_integers(executor->ranks, &simulation->nodes, 1);
}

void simulation_free(Simulation *simulation) {
  Solver *solver = simulation->solver;
  if (!solver) return;
  field_list_free(&simulation->fields), field_list_free(&solver->trial);
  neighbors_free(&solver->neighbors);
  buffer_free(&solver->pair_force.buffer), buffer_free(&solver->materials), buffer_free(&solver->wsum_table);
  free(solver);
  simulation->solver = NULL;
}

HydroView hydro_view(Simulation *simulation, StateName state, unsigned changed_roles) {
  Solver *solver = simulation->solver;
  HydroView hydro = solver->constants;
  field_list_view(&simulation->fields, state == AT_TRIAL ? changed_roles & ~ROLE_STATE : changed_roles, &hydro.field);
  if (state == AT_TRIAL) field_list_view(&solver->trial, changed_roles, &hydro.field);
  hydro.materials = kernel_view(&solver->materials, ACCESS_READ);
  hydro.wsum.nodes_per_h = kernel_view(&solver->wsum_table, ACCESS_READ);
  return hydro;
}

void begin_phase(Simulation *simulation, Phase phase) {
  Solver *solver = simulation->solver;
  const double now = executor_clock(simulation->executor, phase_names[phase]);
  if (solver->phase != PHASE_NONE) simulation->seconds[solver->phase] += now - solver->phase_start;
  solver->phase = phase, solver->phase_start = now;
}

double simulation_energy_error(const Simulation *simulation) {
  const Totals *now = &simulation->totals, *start = &simulation->initial_totals;
  const double change = now->kinetic + now->internal - (start->kinetic + start->internal) - simulation->external_work;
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

double simulation_bytes_needed(const Executor *executor, const Settings *settings, int64_t nodes) {
  const unsigned features = features_of(executor, settings);

  double components = 0;
  for (int index = 0; index < FIELD_COUNT; index++) {
    const FieldSpec *spec = &field_specs[index];
    if (is_needed(spec, features)) components += spec->shape * (spec->role == ROLE_STATE ? 2 : 1);
  }
  // Lists are a little longer than a support's volume suggests, since a pair may be in either end's support.
  const int dimension = settings->domain.dimension;
  const double reach = settings->hydro.nodes_per_h * kernel_extent(settings->hydro.kernel) + 0.2;
  const double partners = shell_area(dimension, reach) * reach / dimension;
  const double entries = nodes * partners * (features & PAIRS_ONCE ? 0.6 : 1.1);
  const bool thread_a_pair = executor_has_device(executor) && (features & PAIRS_ONCE);
  // A device's scratch holds each thread's part of a reduction, or each node's atomic sums: two tensors and a few more.
  if (executor_has_device(executor)) components += thread_a_pair ? 3 * SHAPE_TENSOR : TOTAL_COUNT;
  const bool single = executor->options.precision == PRECISION_MIXED;
  const int record_size =
      force_pass(executor->options.backend, single)->record_size(&(PassArgs){constants_of(executor, settings)});
  const double bytes = sizeof(double) * (nodes * components + entries * pair_force_components(features) / (1 + single) +
                                         WSUM_TABLE_SIZE) +
                       neighbors_bytes_needed(nodes, expected_ghosts(&settings->domain, nodes, reach),
                                              thread_a_pair ? 2 * entries : entries, record_size, features & ASPH);
  return bytes + bytes / SPARE_ONE_IN;
}
