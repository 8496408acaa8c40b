// A tick, and the phases it is made of.
#include <string.h>

#include "neighbor/partial.h"
#include "physics/solver.h"
#include "physics/ticks/books.h"

// The nodes are put in order again once the ticks have handled this many for each that there is.
#define WEAR_OF_AN_ORDER 4.0

void ticks_create(Simulation *simulation) {
  static const FieldSpec specs[] = {{"id", SHAPE_SCALAR, ROLE_IDENTITY},
                                    {"position", SHAPE_VECTOR, ROLE_STATE},
                                    {"inverse_h", SHAPE_SCALAR, ROLE_STATE},
                                    {"asleep", SHAPE_SCALAR, ROLE_STATE}};
  Solver *solver = simulation->solver;
  Ticks *ticks = &solver->ticks;
  Roll *roll = &ticks->roll;
  Memory *memory = &simulation->executor->memory;
  workspace_adopt(&solver->neighbors.work, &roll->sources, "sources of a tick's nodes");
  workspace_adopt(&solver->neighbors.work, &roll->bounds, "bounds of blocks");
  workspace_adopt(&solver->neighbors.work, &roll->blocks, "a tick's blocks");
  workspace_adopt(&solver->neighbors.work, &roll->masks, "marks of a tick's nodes");
  roll->wear = INFINITY;  // as after a restart
  // With room for all nodes, of which a host pays only for what it uses.
  field_list_resize(&roll->places, simulation->fields.nodes);
  field_list_resize(&ticks->nodes, simulation->fields.nodes);
  for (int index = 0; index < PLACE_COUNT; index++) {
    const bool tensor = index == PLACE_SCALE && solver->all.ellipsoids;
    field_list_add(&roll->places, memory, index, tensor ? &field_specs[H_TENSOR] : &specs[index]);
  }
  for (int index = 0; index < FIELD_COUNT; index++) {
    if (field_exists(&simulation->fields, index))
      field_list_add(&ticks->nodes, memory, index, simulation->fields.field[index].spec);
  }
}

void ticks_free(Ticks *ticks) { field_list_free(&ticks->roll.places), field_list_free(&ticks->nodes); }

// What a tick gathers from the ranks: sums, and then maxima.
typedef struct {
  double change[TOTAL_SUMS], closings, rows, touched, halo;
  double vote[VOTE_COUNT];
  double minus_gas_energy, range[RANGE_COUNT], fastest, busiest;
} Tally;
enum { TALLY_SUMS = offsetof(Tally, vote) / sizeof(double) + VOTE_RATE, TALLY_COUNT = sizeof(Tally) / sizeof(double) };

static void begin_ticking(Simulation *simulation, FieldList *nodes) {
  simulation->solver->nodes = nodes;
  simulation->solver->constants.features |= features_of_ticks(&simulation->settings);
}

static void end_ticking(Simulation *simulation) {
  simulation->solver->nodes = &simulation->fields;
  simulation->solver->constants.features &= ~features_of_ticks(&simulation->settings);
}

void start_ticks(Simulation *simulation, double time) {
  Ticks *ticks = &simulation->solver->ticks;
  begin_phase(simulation, PHASE_TIME_STEP);
  fill_if_present(simulation, LAST_TIME, time);
  fill_if_present(simulation, CLOSING_RATE, 0);
  double vote[VOTE_COUNT] = {0};
  begin_ticking(simulation, &simulation->fields);
  cast_votes(simulation, simulation->fields.nodes, vote);
  end_ticking(simulation);
  ranks_reduce(simulation->executor->ranks, vote, VOTE_RATE, LIMIT_COUNT);
  measure_ranges(simulation, ticks->range);
  ticks->limit = strictest_limit(vote + VOTE_RATE);
  ticks->fastest = vote[VOTE_RATE + (int)ticks->limit];
  ticks->running = ticks->fastest > 0 && isfinite(ticks->fastest);
  ticks->roll.bounded = false;
  ticks->roll.wear = simulation->executor->ranks->count > 1 ? INFINITY : 0;
}

static void find_rows(Simulation *simulation, Tick tick, bool all) {
  Solver *solver = simulation->solver;
  Neighbors *neighbors = &solver->neighbors;
  Ticks *ticks = &solver->ticks;
  const bool several_ranks = simulation->executor->ranks->count > 1;
  solver->outlook.is_current = false;
  begin_phase(simulation, several_ranks ? PHASE_DECOMPOSE : PHASE_SORT);
  if (all ? several_ranks : ticks->roll.wear >= WEAR_OF_AN_ORDER * (double)simulation->nodes)
    reorder_nodes(simulation, tick, all);
  begin_phase(simulation, PHASE_CHOOSE);
  (all ? choose_all_nodes : choose_nodes)(simulation, tick);
  begin_phase(simulation, PHASE_GHOSTS);
  neighbors_make_ghosts(neighbors);
  begin_phase(simulation, PHASE_SORT);
  neighbors_sort(neighbors);
  if (all) {
    neighbors_follow_sort(neighbors, &simulation->fields);
    ticks->roll.wear = several_ranks ? INFINITY : 0;
  }
  simulation->nodes_are_whole = is_ok(simulation->executor->status);
  begin_phase(simulation, PHASE_SEARCH);
  neighbors_search(neighbors);
  choose_units(simulation, ticks->range);
}

static TickArgs tick_args(Simulation *simulation, Tick tick, unsigned written_roles) {
  FieldUse use = changing(written_roles);
  use.reads = NAMED(IDEAL_INVERSE_H, IDEAL_H_TENSOR, HOOP_PUSH);
  use.writes = NAMED(HALF_AGE, STATE_LAG, PUSH_RATE, PRESSURE_RATE, CLOSING_RATE);
  TickArgs args = {hydro_view(simulation, AT_CURRENT, use), .tick = tick, .closing = simulation->solver->ticks.closing};
  view_state(simulation, AT_TRIAL, args.trial);
  return args;
}

static void kick(Simulation *simulation, Tick tick) {
  Solver *solver = simulation->solver;
  const int nodes = solver->nodes->nodes;
  begin_phase(simulation, PHASE_ADVANCE);
  field_list_resize(&solver->trial, nodes);
  buffer_swap(&solver->trial.field[POSITION].buffer, &solver->ticks.roll.places.field[PLACE_POSITION].buffer);
  TickArgs args = tick_args(simulation, tick, 0);
  predict_motion(simulation->executor, nodes, &args);
  run_stages(simulation, WHEN_OPENING, AT_TRIAL, 0);
  begin_phase(simulation, PHASE_ADVANCE);
  args = tick_args(simulation, tick, 0);
  predict_matter(simulation->executor, nodes, &args);
  run_stages(simulation, WHEN_KICKING, AT_TRIAL, tick.length);
}

// So that the tree finds the nodes that have closed where they are.
static void return_places(Simulation *simulation) {
  Solver *solver = simulation->solver;
  const bool is_place[FIELD_LIST_CAPACITY] = {[POSITION] = true, [INVERSE_H] = true, [LAST_TIME] = true};
  order_scatter(&solver->neighbors.order, solver->nodes, &simulation->fields, is_place, solver->ticks.closing);
}

// Returns whether their states are finite.
static bool close_steps(Simulation *simulation, Tick tick, Tally *tally) {
  Solver *solver = simulation->solver;
  const int closing = solver->ticks.closing;
  begin_phase(simulation, PHASE_ADVANCE);
  const TickArgs args = tick_args(simulation, tick, ROLE_STATE | ROLE_RATE);
  double result[ADVANCE_RESULTS] = {0}, unused[MEASURE_COUNT];
  close_nodes(simulation->executor, closing, &args, result);
  solver->own_work += result[ADVANCE_WORK];
  if (result[ADVANCE_NOT_FINITE] > 0) return false;
  NodeSet closed = solver->all;
  closed.fields = solver->nodes;
  ghosts_enforce_faces(&solver->neighbors.ghosts, &closed, closing, unused);
  if ((solver->constants.features & SELF_GRAVITY) && solver->nodes != &simulation->fields) return_places(simulation);
  apply_outer_forces(simulation, closing, tick.length, tick.end);
  begin_phase(simulation, PHASE_TIME_STEP);
  start_ranges(simulation, closing, tally->range);
  cast_votes(simulation, closing, tally->vote);
  return tally->vote[VOTE_RATE + strictest_limit(tally->vote + VOTE_RATE)] < INFINITY;
}

// Sleepers change only their books.
static void return_nodes(Simulation *simulation) {
  Solver *solver = simulation->solver;
  FieldList *nodes = &solver->ticks.nodes;
  bool is_book[FIELD_LIST_CAPACITY] = {0}, is_rest[FIELD_LIST_CAPACITY] = {0};
  for (const int *index = NAMED(BOOKS, VOLUME_GAIN); *index >= 0; index++) is_book[*index] = true;
  for (int index = 0; index < FIELD_COUNT; index++)
    is_rest[index] = !is_book[index] && (solver->specs[index].role & (ROLE_STATE | ROLE_RATE));
  order_scatter(&solver->neighbors.order, nodes, &simulation->fields, is_book, nodes->nodes);
  order_scatter(&solver->neighbors.order, nodes, &simulation->fields, is_rest, solver->ticks.closing);
}

// With all nodes at one time again, the totals and ranges start afresh. The sums' rounding must not depend on when the
// nodes were last put in order, which a restart changes.
static void note_level(Simulation *simulation, double time, bool in_order) {
  Ticks *ticks = &simulation->solver->ticks;
  begin_phase(simulation, PHASE_SORT);
  if (!in_order && simulation->executor->ranks->count == 1) reorder_nodes(simulation, (Tick){time, 0, time}, true);
  update_totals(simulation);
  measure_ranges(simulation, ticks->range);
  if (ticks->work > 0) simulation->pair_imbalance = fmax(simulation->pair_imbalance, ticks->busiest / ticks->work);
  ticks->count = ticks->work = ticks->busiest = 0;
  if (ticks_are_behind(ticks) || ticks->fastest == 0) stop_ticks(ticks);
}

// A sleeper's potential is that of an earlier time, so until all close the potential energy is what the others leave.
static void infer_potential(const Simulation *simulation, double change[TOTAL_SUMS]) {
  change[TOTAL_POTENTIAL] =
      change[TOTAL_WORK] - simulation->external_work - change[TOTAL_KINETIC] - change[TOTAL_INTERNAL];
}

static void take_stock(Simulation *simulation, Tally *tally, double time, bool in_order) {
  Ranks *ranks = simulation->executor->ranks;
  Ticks *ticks = &simulation->solver->ticks;
  tally->change[TOTAL_WORK] = simulation->solver->own_work;
  simulation->halo_sum += simulation->solver->neighbors.halo.count;
  if (!ranks_reduce(ranks, (double *)tally, TALLY_SUMS, TALLY_COUNT - TALLY_SUMS)) return;
  simulation->node_updates += tally->closings;
  if (tally->closings > 0) {
    simulation->neighbor_sum += tally->vote[VOTE_NEIGHBORS] / tally->closings;
    ticks->limit = strictest_limit(tally->vote + VOTE_RATE);
  }
  ticks->fastest = fmax(0, tally->fastest);
  for (int k = 0; k < RANGE_COUNT; k++) ticks->range[k] = fmax(ticks->range[k], tally->range[k]);
  ticks->work += tally->touched / ranks->count;
  ticks->busiest += tally->busiest;
  ticks->roll.wear += tally->busiest * ranks->count;
  note_cost_of_tick(simulation, tally->closings, fmax(0, tally->rows - tally->closings));
  if (tally->closings == (double)simulation->nodes) {
    note_level(simulation, time, in_order);
  } else {
    if (simulation->solver->constants.features & GRAVITATION) infer_potential(simulation, tally->change);
    change_totals(simulation, tally->change, tally->minus_gas_energy);
  }
}

static void run_tick(Simulation *simulation, Tick tick, bool all) {
  Executor *executor = simulation->executor;
  Solver *solver = simulation->solver;
  Ticks *ticks = &solver->ticks;
  find_rows(simulation, tick, all);
  const int nodes = ticks->roll.places.nodes;
  begin_ticking(simulation, all ? &simulation->fields : &ticks->nodes);
  double before[TOTAL_COUNT] = {0}, after[TOTAL_COUNT] = {0};
  if (!all) {
    begin_phase(simulation, PHASE_COPY);
    field_list_resize(&ticks->nodes, nodes);
    order_gather(&solver->neighbors.order, &ticks->roll.sources, &simulation->fields, &ticks->nodes);
    start_totals(simulation, before);
  }
  kick(simulation, tick);
  Tally tally = {.closings = ticks->closing, .touched = nodes, .busiest = nodes};
  const bool finite = close_steps(simulation, tick, &tally);
  if (!all) {
    start_totals(simulation, after);
    const RowCountArgs rows = {kernel_view(&solver->neighbors.pairs.row_length, ACCESS_READ)};
    count_rows_in_use(executor, nodes, &rows, &tally.rows);
    begin_phase(simulation, PHASE_COPY);
    return_nodes(simulation);
  }
  end_ticking(simulation);
  if (!finite) report_not_finite(simulation);
  begin_phase(simulation, PHASE_CHOOSE);
  tally.fastest = renew_bounds(simulation, tick.end);
  begin_phase(simulation, PHASE_TOTALS);
  for (int k = 0; k < TOTAL_SUMS; k++) tally.change[k] = after[k] - before[k];
  tally.minus_gas_energy = after[TOTAL_MOST_MINUS_GAS_ENERGY];
  take_stock(simulation, &tally, tick.end, all);
  neighbors_turn_to(&solver->neighbors, solver->all);
}

// Neighbours fall into step, since a node closes if it cannot wait for the next tick of a higher level. The level of a
// tick is the lowest set bit of its number.
double take_tick(Simulation *simulation, double goal_time) {
  Ticks *ticks = &simulation->solver->ticks;
  begin_phase(simulation, PHASE_TIME_STEP);
  // Closing rates have dt_max in them. Where it binds, it must be the limit that is named, and to the bit.
  const double rate = ticks->fastest * (ticks->fastest <= 1 / simulation->settings.stepping.dt_max ? 1 - 1e-9 : 1);
  Tick tick = {simulation->time, .end = fit_time_step(simulation, rate, (Limit)ticks->limit, 0, goal_time)};
  tick.length = simulation->dt;
  const bool all = tick.end >= goal_time || ticks_are_behind(ticks) || ticks->fastest == 0;
  const int64_t number = (int64_t)++ticks->count;
  tick.horizon = all ? INFINITY : tick.end + (double)(number & -number) * tick.length * (1 - 1e-9);
  if (is_ok(simulation->executor->status)) run_tick(simulation, tick, all);
  return tick.end;
}

bool simulation_is_level(const Simulation *simulation) { return simulation->solver->ticks.count == 0; }

bool simulation_close_books(Simulation *simulation) {
  if (simulation_is_level(simulation)) return true;
  const double updates = simulation->node_updates, neighbors = simulation->neighbor_sum, halo = simulation->halo_sum;
  run_tick(simulation, (Tick){simulation->time, 0, simulation->time, INFINITY}, false);
  note_level(simulation, simulation->time, false);
  neighbors_turn_to(&simulation->solver->neighbors, simulation->solver->all);
  begin_phase(simulation, PHASE_NONE);
  simulation->node_updates = updates, simulation->neighbor_sum = neighbors, simulation->halo_sum = halo;
  return is_ok(simulation->executor->status);
}
