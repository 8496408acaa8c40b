// What comes before the first step.
#include "physics/start.h"

#include <float.h>

#include "physics/solver.h"
#include "physics/viscosity/switches.h"

enum { MAX_SETTLING_ROUNDS = 50 };

// How far the density of the coarsest node may fall before the default h_max stops its support from following.
#define RAREFACTION_FOLLOWED 1000.0

static void fill_if_present(Simulation *simulation, int index, double value) {
  FieldList *fields = &simulation->fields;
  if (!field_exists(fields, index)) return;
  const View view = field_view(fields, index, simulation->executor->memory.kernel_space, ACCESS_WRITE);
  fill_field(simulation->executor, fields->nodes, &(FillArgs){view, field_specs[index].shape, value});
}

static void reset_rates(Simulation *simulation) {
  for (int index = 0; index < FIELD_COUNT; index++) {
    if (field_specs[index].role == ROLE_RATE) fill_if_present(simulation, index, index == ALPHA || index == PEAK_ALPHA);
  }
  // The switch's first update has no earlier divergence, and so must see no fall.
  fill_if_present(simulation, LAST_DIVERGENCE, -DBL_MAX);
}

static void set_pressure(Simulation *simulation) {
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, ROLE_STATE);
  apply_equations_of_state(simulation->executor, simulation->fields.nodes, &hydro);
}

// Call once the shear modulus is set.
static void start_models(Simulation *simulation) {
  fill_if_present(simulation, ALPHA_LINEAR, MORRIS_MONAGHAN_LEAST);
  fill_if_present(simulation, ALPHA_QUADRATIC, MORRIS_MONAGHAN_LEAST);
  if (!field_exists(&simulation->fields, DAMAGE)) return;
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, ROLE_STATE);
  start_damage(simulation->executor, simulation->fields.nodes, &hydro);
  for (int m = 0; m < simulation->settings.material_count; m++) {
    FlawArgs args = {hydro_view(simulation, AT_CURRENT, ROLE_CONSTANT), m};
    find_finest_node(simulation->executor, simulation->fields.nodes, &args, &args.finest);
    ranks_reduce(simulation->executor->ranks, &args.finest, 0, 1);
    seed_flaws(simulation->executor, simulation->fields.nodes, &args);
  }
}

// The limits follow from the initial nodes, so that they hold in any units.
static void set_limits(Simulation *simulation) {
  double range[RANGE_COUNT] = {0};
  measure_ranges(simulation, range);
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

static void settle_smoothing_scale(Simulation *simulation) {
  field_list_add(&simulation->fields, &simulation->executor->memory, SETTLED, &field_specs[SETTLED]);
  reset_rates(simulation);
  if (field_exists(&simulation->fields, H_TENSOR)) {
    const HydroView hydro = hydro_view(simulation, AT_CURRENT, ROLE_STATE);
    guess_h_tensor(simulation->executor, simulation->fields.nodes, &hydro);
  }
  double unsettled = 1;
  for (int round = 0; round < MAX_SETTLING_ROUNDS && unsettled > 0; round++) {
    rebuild_pairs(simulation);
    evaluate_gradients(simulation, AT_CURRENT);
    const HydroView hydro = hydro_view(simulation, AT_CURRENT, ROLE_STATE | ROLE_RATE);
    unsettled = 0;
    adopt_ideal_h(simulation->executor, simulation->fields.nodes, &hydro, &unsettled);
    if (!ranks_reduce(simulation->executor->ranks, &unsettled, 1, 0)) break;
  }
  field_list_remove(&simulation->fields, SETTLED);
  reset_rates(simulation);
}

void simulation_add_given_fields(Simulation *simulation) {
  static const FieldSpec density = {"given_density", SHAPE_SCALAR, ROLE_CONSTANT},
                         pressure = {"given_pressure", SHAPE_SCALAR, ROLE_CONSTANT};
  field_list_add(&simulation->fields, &simulation->executor->memory, GIVEN_DENSITY, &density);
  field_list_add(&simulation->fields, &simulation->executor->memory, GIVEN_PRESSURE, &pressure);
}

static void sum_density_of_every_material(Simulation *simulation) {
  Solver *solver = simulation->solver;
  const Settings *settings = &simulation->settings;
  const unsigned features = solver->constants.features;
  Material summed[MAX_MATERIALS];
  for (int m = 0; m < settings->material_count; m++) {
    summed[m] = settings->materials[m];
    if (summed[m].density_update == DENSITY_INTEGRATE) summed[m].density_update = DENSITY_SUM;
  }
  buffer_assign(&solver->materials, summed, sizeof(Material) * settings->material_count);
  solver->constants.features |= SUM_OWN;
  sum_density(simulation);
  solver->constants.features = features;
  buffer_assign(&solver->materials, settings->materials, sizeof(Material) * settings->material_count);
}

static void find_unknown_densities(Simulation *simulation) {
  FieldList *fields = &simulation->fields;
  Status *status = simulation->executor->status;
  sum_density_of_every_material(simulation);
  const double *given = field_on_host(fields, GIVEN_DENSITY, ACCESS_READ);
  const double *pressure = field_on_host(fields, GIVEN_PRESSURE, ACCESS_READ);
  const double *material = field_on_host(fields, MATERIAL, ACCESS_READ);
  double *density = field_on_host(fields, DENSITY, ACCESS_UPDATE),
         *energy = field_on_host(fields, ENERGY, ACCESS_UPDATE);
  for (int i = 0; i < fields->nodes && is_ok(status); i++) {
    if (given[i] > 0) density[i] = given[i];
    if (isnan(pressure[i])) continue;
    energy[i] += material_energy(&simulation->settings.materials[(int)material[i]], density[i], pressure[i]);
    if (!isfinite(energy[i])) {
      fail(status, STATUS_BAD_INPUT, "no finite energy gives the pressure %g at the summed density %g, at ID %llu",
           pressure[i], density[i], node_id(simulation, i));
    }
  }
  field_list_remove(fields, GIVEN_DENSITY), field_list_remove(fields, GIVEN_PRESSURE);
}

bool simulation_start(Simulation *simulation) {
  set_limits(simulation);
  set_pressure(simulation);
  start_models(simulation);
  settle_smoothing_scale(simulation);
  rebuild_pairs(simulation);
  if (field_exists(&simulation->fields, GIVEN_DENSITY)) find_unknown_densities(simulation);
  sum_density(simulation);
  set_pressure(simulation);

  // With no first step given, the first vote needs derivatives to be safe.
  const double dt_initial = simulation->settings.stepping.dt_initial;
  simulation->solver->previous_dt = dt_initial > 0 ? dt_initial : INFINITY;
  if (dt_initial == 0) evaluate(simulation, AT_CURRENT, 0);

  update_totals(simulation);
  simulation->initial_totals = simulation->totals;
  measure_reserve(simulation);
  if (!isfinite(simulation->totals.kinetic + simulation->totals.internal)) report_not_finite(simulation);
  begin_phase(simulation, PHASE_NONE);
  for (int phase = 0; phase < PHASE_COUNT; phase++) simulation->seconds[phase] = 0;
  return ranks_agree(simulation->executor->ranks);
}
