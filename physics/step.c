// A time step, and the phases it is made of.
#include <string.h>

#include "physics/solver.h"

static SharedViews shared_views(const PairPass *pass, PassArgs *args) {
  int fields[MOST_SHARED];
  const int count = pass->shares(args, fields);
  SharedViews shared = {0};
  for (int k = 0; k < count; k++) {
    if (args->hydro.field.of[fields[k]].owner) shared.view[shared.count++] = &args->hydro.field.of[fields[k]];
  }
  if (args->start_velocity.owner) shared.view[shared.count++] = &args->start_velocity;
  return shared;
}

void run_stages(Simulation *simulation, Occasion when, StateName state, double tau) {
  Solver *solver = simulation->solver;
  Field *field = simulation->fields.field;
  if (when == WHEN_EVALUATING && field[PREVIOUS_VELOCITY_GRADIENT].spec)  // which the viscosity sees
    buffer_swap(&field[PREVIOUS_VELOCITY_GRADIENT].buffer, &field[VELOCITY_GRADIENT].buffer);
  for (const Stage *stage = scheme_info(simulation->settings.hydro.scheme)->stages; stage->pass; stage++) {
    if (stage->when != when || !stage_runs(stage, solver->constants.features)) continue;
    begin_phase(simulation, stage->phase);
    const PairPass *pass = stage->pass(simulation->executor->options.backend, solver->single);
    PassArgs args = {hydro_view(simulation, state, (FieldUse){pass->reads, pass->writes}), .tau = tau};
    if (when == WHEN_EVALUATING) args.pair_force = pairwise_view(&solver->pair_force, ACCESS_WRITE);
    if (when == WHEN_ADVANCING) {
      args.pair_force = pairwise_view(&solver->pair_force, ACCESS_READ);
      args.start_velocity = hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(VELOCITY)}).field.of[VELOCITY];
    }
    if (solver->single) convert_to_units(solver, &args);
    const SharedViews shared = shared_views(pass, &args);
    neighbors_pass(&solver->neighbors, pass, all_groups(simulation->fields.nodes), &args, &shared);
  }
}

void measure_ranges(Simulation *simulation, double *range) {
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(RANGES_READ)});
  find_ranges(simulation->executor, simulation->fields.nodes, &hydro, range);
  ranks_reduce(simulation->executor->ranks, range, 0, RANGE_COUNT);
}

void rebuild_pairs(Simulation *simulation) {
  Solver *solver = simulation->solver;
  begin_phase(simulation, simulation->executor->ranks->count > 1 ? PHASE_DECOMPOSE : PHASE_GHOSTS);
  neighbors_decompose(&solver->neighbors);
  field_list_resize(&solver->trial, simulation->fields.nodes);
  begin_phase(simulation, PHASE_GHOSTS);
  neighbors_make_ghosts(&solver->neighbors);
  begin_phase(simulation, PHASE_SORT);
  neighbors_sort(&solver->neighbors);
  begin_phase(simulation, PHASE_SEARCH);
  neighbors_search(&solver->neighbors);
  choose_units(simulation);
  const size_t number = solver->single ? sizeof(float) : sizeof(double);
  pairwise_resize(&solver->pair_force, solver->neighbors.pairs.capacity,
                  number * pair_force_components(solver->constants.features));
}

// The executor's counts include set-up and output, so they are taken away before a step and added after it.
static void add_traffic(Simulation *simulation, double sign) {
  const Executor *executor = simulation->executor;
  simulation->traffic.transfer_bytes += sign * (double)executor->memory.transfer_bytes;
  simulation->traffic.bytes_sent += sign * (double)executor->ranks->bytes_sent;
  simulation->traffic.messages_sent += sign * (double)executor->ranks->messages_sent;
  simulation->traffic.collectives += sign * (double)executor->ranks->collectives;
}

static void evaluate(Simulation *simulation, StateName state, double time_into_step) {
  simulation->solver->evaluation_time = simulation->time + time_into_step;
  run_stages(simulation, WHEN_EVALUATING, state, 0);
}

static void update_switches(Simulation *simulation) {
  Solver *solver = simulation->solver;
  const double elapsed = solver->evaluation_time - solver->switch_time;
  if (elapsed <= 0) return;
  run_stages(simulation, WHEN_SWITCHING, AT_CURRENT, elapsed);
  solver->switch_time = solver->evaluation_time;
}

// Advances the current state into `to`, by the derivatives that were evaluated at `seen`.
static void advance(Simulation *simulation, StateName seen, StateName to, Advance how) {
  if (!how.predicting) run_stages(simulation, WHEN_ADVANCING, seen, how.tau);
  begin_phase(simulation, PHASE_ADVANCE);
  FieldUse use = changing(0);
  use.reads = NAMED(IDEAL_INVERSE_H, IDEAL_H_TENSOR, COMPATIBLE_ENERGY_RATE);
  AdvanceArgs args = {hydro_view(simulation, AT_CURRENT, use), .how = how};
  memcpy(args.to, hydro_view(simulation, to, (FieldUse){.written_roles = ROLE_STATE}).field.of, sizeof args.to);
  double result[ADVANCE_RESULTS] = {0};
  advance_nodes(simulation->executor, simulation->fields.nodes, &args, result);
  if (result[ADVANCE_NOT_FINITE] > 0) report_not_finite(simulation);
  if (to == AT_CURRENT) simulation->solver->own_work += result[ADVANCE_WORK];
}

void update_totals(Simulation *simulation) {
  begin_phase(simulation, PHASE_TOTALS);
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(TOTALS_READ)});
  double total[TOTAL_COUNT] = {0};
  sum_totals(simulation->executor, simulation->fields.nodes, &hydro, total);
  total[TOTAL_WORK] = simulation->solver->own_work;
  ranks_reduce(simulation->executor->ranks, total, TOTAL_SUMS, TOTAL_COUNT - TOTAL_SUMS);
  simulation->external_work = total[TOTAL_WORK];
  simulation->totals = (Totals){.kinetic = total[TOTAL_KINETIC],
                                .internal = total[TOTAL_INTERNAL],
                                .absolute_internal = total[TOTAL_ABSOLUTE_INTERNAL],
                                .mass = total[TOTAL_MASS],
                                .nodes_at_h_max = total[TOTAL_AT_H_MAX],
                                .least_gas_energy = -total[TOTAL_MOST_MINUS_GAS_ENERGY]};
  for (int axis = 0; axis < 3; axis++) {
    simulation->totals.momentum[axis] = total[TOTAL_MOMENTUM + axis];
    simulation->solver->frame_velocity[axis] =
        has_wall(&simulation->settings.domain, axis)
            ? 0
            : (total[TOTAL_MOST_VELOCITY + axis] - total[TOTAL_MOST_MINUS_VELOCITY + axis]) / 2;
  }
  simulation->energy_scale = fmax(simulation->energy_scale, total[TOTAL_KINETIC] + total[TOTAL_ABSOLUTE_INTERNAL]);
  simulation->momentum_scale = fmax(simulation->momentum_scale, total[TOTAL_ABSOLUTE_MOMENTUM]);
}

// Predicts the midpoint with the derivatives of the step before, so that it needs only one evaluation.
static void cheap_rk2(Simulation *simulation, double dt) {
  advance(simulation, AT_CURRENT, AT_TRIAL, (Advance){dt / 2, dt / 2, .predicting = true});
  evaluate(simulation, AT_TRIAL, dt / 2);
  advance(simulation, AT_TRIAL, AT_CURRENT, (Advance){dt, dt});
}

static void rk2(Simulation *simulation, double dt) {
  evaluate(simulation, AT_CURRENT, 0);
  advance(simulation, AT_CURRENT, AT_TRIAL, (Advance){dt / 2, dt / 2});
  evaluate(simulation, AT_TRIAL, dt / 2);
  advance(simulation, AT_TRIAL, AT_CURRENT, (Advance){dt, dt});
}

// Kick, drift, kick. The second kick is tried first with the old derivatives, to give a state at which to evaluate.
static void verlet(Simulation *simulation, double dt) {
  const Advance kick = {dt / 2, 0}, drift_and_kick = {dt / 2, dt, .drifts_with_velocity = true};
  evaluate(simulation, AT_CURRENT, 0);
  advance(simulation, AT_CURRENT, AT_CURRENT, kick);
  advance(simulation, AT_CURRENT, AT_TRIAL, drift_and_kick);
  evaluate(simulation, AT_TRIAL, dt);
  advance(simulation, AT_TRIAL, AT_CURRENT, drift_and_kick);
}

bool simulation_step(Simulation *simulation, double goal_time) {
  static void (*const integrators[])(Simulation *, double) = {cheap_rk2, rk2, verlet};
  Executor *executor = simulation->executor;
  memset(simulation->health.news, 0, sizeof simulation->health.news);
  add_traffic(simulation, -1);
  rebuild_pairs(simulation);
  simulation->nodes_are_whole = is_ok(executor->status);
  run_stages(simulation, WHEN_OPENING, AT_CURRENT, 0);
  update_switches(simulation);
  begin_phase(simulation, PHASE_TIME_STEP);
  const double end_time = choose_time_step(simulation, goal_time);
  integrators[simulation->settings.stepping.integrator](simulation, simulation->dt);
  ghosts_enforce_faces(&simulation->solver->neighbors.ghosts, &simulation->solver->neighbors.set);
  update_totals(simulation);
  const bool agreed = is_ok(executor->status);
  begin_phase(simulation, PHASE_NONE);
  add_traffic(simulation, 1);
  if (!agreed) return false;
  simulation->most_at_h_max = fmax(simulation->most_at_h_max, simulation->totals.nodes_at_h_max);
  simulation->time = end_time;
  simulation->step++;
  return true;
}
