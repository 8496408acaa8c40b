// The sums and maxima over all nodes, with which a step ends.
#include <string.h>

#include "physics/solver.h"

void start_ranges(Simulation *simulation, int nodes, double *range) {
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(RANGES_READ)});
  find_ranges_later(simulation->executor, nodes, &hydro, range);
}

void measure_ranges(Simulation *simulation, double *range) {
  start_ranges(simulation, simulation->fields.nodes, range);
  executor_collect(simulation->executor);
  ranks_reduce(simulation->executor->ranks, range, 0, RANGE_COUNT);
}

void book_advances(Simulation *simulation) {
  Solver *solver = simulation->solver;
  executor_collect(simulation->executor);
  for (const Advanced *done = solver->advanced; done < solver->advanced + solver->advanced_count; done++) {
    if (done->result[ADVANCE_NOT_FINITE] > 0) report_not_finite(simulation);
    if (!done->is_trial) solver->own_work += done->result[ADVANCE_WORK];
  }
  solver->advanced_count = 0;
}

void start_totals(Simulation *simulation, double total[TOTAL_COUNT]) {
  begin_phase(simulation, PHASE_TOTALS);
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(TOTALS_READ)});
  sum_totals_later(simulation->executor, simulation->solver->nodes->nodes, &hydro, total);
}

void change_totals(Simulation *simulation, const double change[TOTAL_SUMS], double most_minus_gas_energy) {
  Totals *totals = &simulation->totals;
  totals->kinetic += change[TOTAL_KINETIC];
  totals->internal += change[TOTAL_INTERNAL];
  totals->absolute_internal += change[TOTAL_ABSOLUTE_INTERNAL];
  for (int axis = 0; axis < 3; axis++) totals->momentum[axis] += change[TOTAL_MOMENTUM + axis];
  if (simulation->settings.domain.rings) totals->momentum[1] = 0;  // it cancels around a ring
  totals->absolute_momentum += change[TOTAL_ABSOLUTE_MOMENTUM];
  totals->mass += change[TOTAL_MASS];
  totals->nodes_at_h_max += change[TOTAL_AT_H_MAX];
  totals->nodes_off_table += change[TOTAL_OFF_TABLE];
  totals->potential += change[TOTAL_POTENTIAL];
  totals->least_gas_energy = fmin(0, -most_minus_gas_energy);
  simulation->external_work = change[TOTAL_WORK];
  simulation->energy_scale = fmax(simulation->energy_scale, totals->kinetic + totals->absolute_internal);
  simulation->momentum_scale = fmax(simulation->momentum_scale, totals->absolute_momentum);
}

// Any values after the totals are maxima, which ride along.
static void find_totals(Simulation *simulation, double *total, int count) {
  start_totals(simulation, total);
  book_advances(simulation);
  total[TOTAL_WORK] = simulation->solver->own_work;
  if (!ranks_reduce(simulation->executor->ranks, total, TOTAL_SUMS, count - TOTAL_SUMS)) return;
  simulation->totals = (Totals){0};
  change_totals(simulation, total, total[TOTAL_MOST_MINUS_GAS_ENERGY]);
  for (int axis = 0; axis < 3; axis++) {
    simulation->solver->frame_velocity[axis] =
        has_wall(&simulation->settings.domain, axis) || has_flow(&simulation->settings.domain, axis)
            ? 0
            : (total[TOTAL_MOST_VELOCITY + axis] - total[TOTAL_MOST_MINUS_VELOCITY + axis]) / 2;
  }
}

void update_totals(Simulation *simulation) { find_totals(simulation, (double[TOTAL_COUNT]){0}, TOTAL_COUNT); }

void close_step(Simulation *simulation, double time) {
  enum { SURVEY = TOTAL_COUNT, RANGE = SURVEY + SURVEY_COUNT, COUNT = RANGE + RANGE_COUNT };
  Outlook *outlook = &simulation->solver->outlook;
  double values[COUNT] = {0};
  begin_phase(simulation, first_phase(simulation));
  neighbors_return_nodes(&simulation->solver->neighbors, values + SURVEY);
  apply_outer_forces(simulation, simulation->fields.nodes, simulation->dt, time);
  if ((simulation->solver->constants.features & FLOWS) && flows_cross_faces(simulation))
    neighbors_return_nodes(&simulation->solver->neighbors, values + SURVEY);
  if (simulation->executor->options.precision == PRECISION_MIXED)
    start_ranges(simulation, simulation->fields.nodes, values + RANGE);
  find_totals(simulation, values, COUNT);
  memcpy(outlook->survey, values + SURVEY, sizeof outlook->survey);
  memcpy(outlook->range, values + RANGE, sizeof outlook->range);
  outlook->is_current = is_ok(simulation->executor->status);
}
