// A time step, and the phases it is made of.
#include <string.h>

#include "physics/solver.h"

static SharedViews shared_views(const PairPass *pass, PassArgs *args) {
  int fields[MOST_SHARED];
  const int count = pass->shares(args, fields);
  SharedViews shared = {0};
  bool taken[FIELD_COUNT] = {0};  // two terms of a pass may name one field
  for (int k = 0; k < count; k++) {
    View *view = &args->hydro.field.of[fields[k]];
    if (view->owner && !taken[fields[k]]) shared.view[shared.count++] = view;
    taken[fields[k]] = true;
  }
  if (args->start_velocity.owner) shared.view[shared.count++] = &args->start_velocity;
  return shared;
}

void run_stages(Simulation *simulation, Occasion when, StateName state, double tau) {
  Solver *solver = simulation->solver;
  Field *field = solver->nodes->field;
  if ((when == WHEN_EVALUATING || when == WHEN_KICKING) &&
      field[PREVIOUS_VELOCITY_GRADIENT].spec)  // which the viscosity sees
    buffer_swap(&field[PREVIOUS_VELOCITY_GRADIENT].buffer, &field[VELOCITY_GRADIENT].buffer);
  const bool has_flows = solver->constants.features & FLOWS;
  if (has_flows && when == WHEN_OPENING) flows_before_sums(simulation);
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
    const bool only_closing = (solver->constants.features & TICKING) && !stage->with_fringe;
    neighbors_pass(&solver->neighbors, pass, all_groups(only_closing ? solver->ticks.closing : solver->nodes->nodes),
                   &args, &shared);
  }
  if (has_flows) flows_after_stages(simulation, when, state);
}

void rebuild_pairs(Simulation *simulation) {
  Solver *solver = simulation->solver;
  begin_phase(simulation, first_phase(simulation));
  if (solver->outlook.is_current) {
    neighbors_decompose_by(&solver->neighbors, solver->outlook.survey);
  } else {
    neighbors_decompose(&solver->neighbors);
  }
  field_list_resize(&solver->trial, simulation->fields.nodes);
  begin_phase(simulation, PHASE_GHOSTS);
  neighbors_make_ghosts(&solver->neighbors);
  begin_phase(simulation, PHASE_SORT);
  neighbors_sort(&solver->neighbors);
  begin_phase(simulation, PHASE_SEARCH);
  neighbors_search(&solver->neighbors);
  if (!solver->outlook.is_current && simulation->executor->options.precision == PRECISION_MIXED)
    measure_ranges(simulation, solver->outlook.range);
  choose_units(simulation, solver->outlook.range);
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
  run_stages(simulation, WHEN_EVALUATING, state, simulation->dt);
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
  use.reads = NAMED(IDEAL_INVERSE_H, IDEAL_H_TENSOR, COMPATIBLE_ENERGY_RATE, FACE_PUSH);
  AdvanceArgs args = {hydro_view(simulation, AT_CURRENT, use), .how = how};
  view_state(simulation, to, args.to);
  Executor *executor = simulation->executor;
  if (simulation->solver->advanced_count == MOST_ADVANCES) book_advances(simulation);
  Advanced *done = &simulation->solver->advanced[simulation->solver->advanced_count++];
  *done = (Advanced){.is_trial = to == AT_TRIAL};
  advance_nodes_guarding(executor, simulation->fields.nodes, &args, done->result);
  // A failure must leave the fields as they are now. The guard stops later kernels, but no message and no swap.
  const bool swap_follows = to == AT_TRIAL && field_exists(&simulation->fields, PREVIOUS_VELOCITY_GRADIENT);
  if (!executor_owes_results(executor) || executor->ranks->count > 1 || swap_follows) book_advances(simulation);
}

void apply_outer_forces(Simulation *simulation, int closing, double length, double time) {
  Solver *solver = simulation->solver;
  const double damping_time = simulation->settings.stepping.damping_time;
  if (!(solver->constants.features & GRAVITATION) && isinf(damping_time)) return;
  book_advances(simulation);
  if (solver->constants.features & GRAVITATION) renew_gravity(simulation, closing, length, time);
  if (isinf(damping_time)) return;
  begin_phase(simulation, PHASE_ADVANCE);
  const FieldUse use = {NAMED(MASS, FIXED_VELOCITY, ENTERING, HALF_AGE), NAMED(VELOCITY)};
  double work = 0;
  damp_nodes(simulation->executor, closing, &(DampArgs){hydro_view(simulation, AT_CURRENT, use), length, damping_time},
             &work);
  solver->own_work += work;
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

// It changes only the nodes' order and fields that it does not read, so it can be done again.
static void open_step(Simulation *simulation, double vote[VOTE_COUNT]) {
  rebuild_pairs(simulation);
  simulation->nodes_are_whole = is_ok(simulation->executor->status);
  run_stages(simulation, WHEN_OPENING, AT_CURRENT, 0);
  begin_phase(simulation, PHASE_TIME_STEP);
  cast_votes(simulation, simulation->fields.nodes, vote);
}

static double take_global_step(Simulation *simulation, double goal_time) {
  static void (*const integrators[])(Simulation *, double) = {cheap_rk2, rk2, verlet};
  Executor *executor = simulation->executor;
  Solver *solver = simulation->solver;
  double vote[VOTE_COUNT] = {0};
  if (solver->outlook.is_current) neighbors_guess_sizes(&solver->neighbors);
  open_step(simulation, vote);
  if (!neighbors_guessed_right(&solver->neighbors) && is_ok(executor->status)) open_step(simulation, vote);
  solver->outlook.is_current = false;
  update_switches(simulation);
  begin_phase(simulation, PHASE_TIME_STEP);
  const double end_time = choose_time_step(simulation, vote, goal_time);
  integrators[simulation->settings.stepping.integrator](simulation, simulation->dt);
  simulation->node_updates += (double)simulation->nodes;
  close_step(simulation, end_time);
  if (ticks_would_pay(simulation, vote[VOTE_CLOSINGS], end_time >= goal_time)) start_ticks(simulation, end_time);
  return end_time;
}

bool simulation_step(Simulation *simulation, double goal_time) {
  Executor *executor = simulation->executor;
  memset(simulation->health.news, 0, sizeof simulation->health.news);
  add_traffic(simulation, -1);
  const double end_time =
      (simulation->solver->ticks.running != 0 ? take_tick : take_global_step)(simulation, goal_time);
  const bool agreed = is_ok(executor->status);
  begin_phase(simulation, PHASE_NONE);
  add_traffic(simulation, 1);
  if (!agreed) return false;
  simulation->most_at_h_max = fmax(simulation->most_at_h_max, simulation->totals.nodes_at_h_max);
  simulation->most_off_table = fmax(simulation->most_off_table, simulation->totals.nodes_off_table);
  simulation->time = end_time;
  simulation->step++;
  return true;
}
