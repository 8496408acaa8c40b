// What comes before the first step.
#include "physics/start.h"

#include <float.h>

#include "physics/solver.h"
#include "physics/terms/switches.h"

enum { MAX_SETTLING_ROUNDS = 50 };
#define SMALL_CHANGE 1.05  // of h in one of them

// How far the density of the coarsest node may fall before the default h_max stops its support from following.
#define RAREFACTION_FOLLOWED 1000.0

// A file's smoothing lengths that are this many times too small say nothing of h_max.
#define FAR_TOO_SMALL 3.0

static void reset_rates(Simulation *simulation) {
  for (int index = 0; index < FIELD_COUNT; index++) {
    if (simulation->solver->specs[index].role == ROLE_RATE)
      fill_if_present(simulation, index, index == ALPHA || index == PEAK_ALPHA);
  }
  // The switch's first update has no earlier divergence, and so must see no fall.
  fill_if_present(simulation, LAST_DIVERGENCE, -DBL_MAX);
}

static void set_pressure(Simulation *simulation) {
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, changing(ROLE_STATE));
  apply_equations_of_state(simulation->executor, simulation->fields.nodes, &hydro);
}

// Call once the shear modulus is set.
static void start_models(Simulation *simulation) {
  fill_if_present(simulation, ALPHA_LINEAR, MORRIS_MONAGHAN_LEAST);
  fill_if_present(simulation, ALPHA_QUADRATIC, MORRIS_MONAGHAN_LEAST);
  if (!(simulation->solver->constants.features & DAMAGEABLE)) return;
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, changing(ROLE_STATE));
  start_damage(simulation->executor, simulation->fields.nodes, &hydro);
  for (int m = 0; m < simulation->settings.material_count; m++) {
    FlawArgs args = {hydro_view(simulation, AT_CURRENT, changing(ROLE_CONSTANT)), m};
    find_finest_node(simulation->executor, simulation->fields.nodes, &args, &args.finest);
    ranks_reduce(simulation->executor->ranks, &args.finest, 0, 1);
    seed_flaws(simulation->executor, simulation->fields.nodes, &args);
  }
}

// The limits follow from the initial nodes, so that they hold in any units.
static void set_limits(Simulation *simulation, const double range[RANGE_COUNT]) {
  Hydro *settings = &simulation->settings.hydro;
  if (settings->h_max == 0) {
    settings->h_max =
        fmax(settings->h_min, range[RANGE_H] * pow(RAREFACTION_FOLLOWED, 1.0 / simulation->settings.domain.dimension));
  }
  HydroView *constants = &simulation->solver->constants;
  constants->inverse_h_min = 1 / settings->h_max;
  constants->inverse_h_max = settings->h_min > 0 ? 1 / settings->h_min : INFINITY;
  constants->density_min = -1e-10 * range[RANGE_MINUS_DENSITY];
  constants->density_max = 1e10 * range[RANGE_DENSITY];
}

static void rebuild_wider(Simulation *simulation, double factor) {
  Solver *solver = simulation->solver;
  solver->neighbors.set.kernel_extent = factor * solver->all.kernel_extent;
  rebuild_pairs(simulation);
  solver->neighbors.set.kernel_extent = solver->all.kernel_extent;
}

// Pairs beyond a support add nothing to its moment, so one list serves until some h has outgrown the room in it.
static void settle_smoothing_scale(Simulation *simulation) {
  field_list_add(&simulation->fields, &simulation->executor->memory, SETTLED, &field_specs[SETTLED]);
  reset_rates(simulation);
  if (field_exists(&simulation->fields, H_TENSOR)) {
    const HydroView hydro = hydro_view(simulation, AT_CURRENT, changing(ROLE_STATE));
    guess_h_tensor(simulation->executor, simulation->fields.nodes, &hydro);
  }
  double margin = 1, room = 0;
  for (int round = 0; round < MAX_SETTLING_ROUNDS; round++) {
    if (room < 1) rebuild_wider(simulation, room = margin);
    run_stages(simulation, WHEN_SETTLING, AT_CURRENT, 0);
    const HydroView hydro = hydro_view(simulation, AT_CURRENT, changing(ROLE_STATE | ROLE_RATE | ROLE_SCRATCH));
    double change[SETTLING_COUNT] = {0};
    adopt_ideal_h(simulation->executor, simulation->fields.nodes, &hydro, change);
    if (!ranks_reduce(simulation->executor->ranks, change, 1, 2) || change[SETTLING_NODES] == 0) break;
    const bool small = fmax(change[SETTLING_GROWTH], change[SETTLING_SHRINKAGE]) < SMALL_CHANGE;
    margin = small ? fmax(1, change[SETTLING_GROWTH]) : 1;
    room = small ? room / margin : 0;
  }
  field_list_remove(&simulation->fields, SETTLED);
  reset_rates(simulation);
}

// The default h_max follows from the guesses. If they prove far too small, it follows from the files' spacing instead.
static void outgrow_small_guesses(Simulation *simulation, double range[RANGE_COUNT]) {
  Settings *settings = &simulation->settings;
  const double far_above_guesses = FAR_TOO_SMALL * range[RANGE_H];
  if (settings->file_mean_h <= far_above_guesses) return;
  double settled[RANGE_COUNT] = {0};
  measure_ranges(simulation, settled);
  if (settled[RANGE_H] <= far_above_guesses) return;
  settings->hydro.h_max = 0;
  range[RANGE_H] = settings->file_mean_h;
  set_limits(simulation, range);
  settle_smoothing_scale(simulation);
}

void simulation_add_given_fields(Simulation *simulation, bool sums_all) {
  static const FieldSpec specs[] = {{"given_region", SHAPE_SCALAR, ROLE_CONSTANT},
                                    {"given_density", SHAPE_SCALAR, ROLE_CONSTANT},
                                    {"given_pressure", SHAPE_SCALAR, ROLE_CONSTANT},
                                    {"summed_density", SHAPE_SCALAR, ROLE_CONSTANT}};
  for (int index = GIVEN_REGION; index <= (sums_all ? SUMMED_DENSITY : GIVEN_DENSITY); index++)
    field_list_add(&simulation->fields, &simulation->executor->memory, index, &specs[index - GIVEN_REGION]);
}

void simulation_remove_given_fields(Simulation *simulation) {
  for (int index = GIVEN_REGION; index <= SUMMED_DENSITY; index++) {
    if (field_exists(&simulation->fields, index)) field_list_remove(&simulation->fields, index);
  }
}

static void sum_density_of_every_material(Simulation *simulation) {
  Solver *solver = simulation->solver;
  const Settings *settings = &simulation->settings;
  const Features features = solver->constants.features;
  Material summed[MAX_MATERIALS];
  for (int m = 0; m < settings->material_count; m++) {
    summed[m] = settings->materials[m];
    if (summed[m].density_update == DENSITY_INTEGRATE) summed[m].density_update = DENSITY_SUM;
  }
  buffer_assign(&solver->materials, summed, sizeof(Material) * settings->material_count);
  solver->constants.features |= SUM_OWN;
  run_stages(simulation, WHEN_OPENING, AT_CURRENT, 0);
  solver->constants.features = features;
  buffer_assign(&solver->materials, settings->materials, sizeof(Material) * settings->material_count);
}

static void find_unknown_densities(Simulation *simulation) {
  FieldList *fields = &simulation->fields;
  Status *status = simulation->executor->status;
  sum_density_of_every_material(simulation);
  const double *given = field_on_host(fields, GIVEN_DENSITY, ACCESS_READ);
  const double *pressure = field_on_host(fields, GIVEN_PRESSURE, ACCESS_READ);
  double *sum = field_on_host(fields, SUMMED_DENSITY, ACCESS_WRITE);
  const double *material = field_on_host(fields, MATERIAL, ACCESS_READ);
  double *density = field_on_host(fields, DENSITY, ACCESS_UPDATE),
         *energy = field_on_host(fields, ENERGY, ACCESS_UPDATE);
  for (int i = 0; i < fields->nodes && is_ok(status); i++) {
    sum[i] = density[i];
    if (given[i] > 0) density[i] = given[i];
    if (isnan(pressure[i])) continue;
    energy[i] += material_energy(&simulation->settings.materials[(int)material[i]], density[i], pressure[i]);
    if (!isfinite(energy[i])) {
      fail(status, STATUS_BAD_INPUT, "no finite energy gives the pressure %g at the summed density %g, at ID %llu",
           pressure[i], density[i], node_id(simulation, i));
    }
  }
}

// The first vote gives the step, by which the second counts the nodes that would close.
static void try_ticks_from_the_start(Simulation *simulation) {
  Solver *solver = simulation->solver;
  if (!(solver->constants.features & INDIVIDUAL)) return;
  start_ticks(simulation, 0);
  double vote[VOTE_COUNT] = {0};
  solver->previous_dt = fmin(1 / solver->ticks.fastest, simulation->settings.stepping.dt_max);
  cast_votes(simulation, simulation->fields.nodes, vote);
  solver->previous_dt = INFINITY;
  ranks_reduce(simulation->executor->ranks, vote, VOTE_RATE, 0);
  if (!ticks_would_pay(simulation, vote[VOTE_CLOSINGS], false)) solver->ticks.running = 0;
}

bool simulation_start(Simulation *simulation) {
  const bool default_h_max = simulation->settings.hydro.h_max == 0;
  double range[RANGE_COUNT] = {0};
  measure_ranges(simulation, range);
  set_limits(simulation, range);
  set_pressure(simulation);
  start_models(simulation);
  // Supports that follow the volumes must first find a file's nodes' volumes, as sums do.
  Features *features = &simulation->solver->constants.features;
  const bool has_file = field_exists(&simulation->fields, GIVEN_PRESSURE), sums_first = has_file && (*features & FACES);
  if (sums_first) *features |= SUM_OWN;
  settle_smoothing_scale(simulation);
  if (default_h_max) outgrow_small_guesses(simulation, range);
  rebuild_pairs(simulation);
  if (has_file) find_unknown_densities(simulation);
  if (sums_first) {
    *features ^= SUM_OWN;
    settle_smoothing_scale(simulation);
    rebuild_pairs(simulation);
  }
  run_stages(simulation, WHEN_OPENING, AT_CURRENT, 0);
  set_pressure(simulation);

  if (*features & GRAVITATION) start_gravity(simulation);

  // With no first step given, the first vote needs derivatives to be safe.
  const double dt_initial = simulation->settings.stepping.dt_initial;
  simulation->solver->previous_dt = dt_initial > 0 ? dt_initial : INFINITY;
  if (dt_initial == 0 || (*features & FACES)) run_stages(simulation, WHEN_EVALUATING, AT_CURRENT, 0);
  if (dt_initial == 0 && (*features & LATE_GRADIENT)) run_stages(simulation, WHEN_ADVANCING, AT_CURRENT, 0);

  update_totals(simulation);
  simulation->initial_totals = simulation->totals;
  measure_reserve(simulation);
  if (!isfinite(simulation->totals.kinetic + simulation->totals.internal + simulation->totals.potential))
    report_not_finite(simulation);
  if (dt_initial == 0) try_ticks_from_the_start(simulation);
  begin_phase(simulation, PHASE_NONE);
  for (int phase = 0; phase < PHASE_COUNT; phase++) simulation->seconds[phase] = 0;
  return ranks_agree(simulation->executor->ranks);
}
