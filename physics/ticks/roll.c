#include "physics/ticks/roll.h"

#include "physics/solver.h"

// A node of mean activity weighs this much more than one that never closes, which weighs 4. So the ranks' work differs
// by at most a quarter, and a rank has at most five times its even share of the nodes.
#define MEAN_WEIGHT 16.0
#define MOST_WEIGHT 1e9

static int parts_of(int count, int size) { return (int)(((int64_t)count + size - 1) / size); }

static RollArgs roll_args(Simulation *simulation, Tick tick, Sifting sifting) {
  const int nodes = simulation->fields.nodes, blocks = parts_of(nodes, BLOCK_NODES);
  RollArgs args = {hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(ROLL_READS)}),
                   tick,
                   sifting,
                   .awake.domain = simulation->settings.domain,
                   .nodes = nodes,
                   .block_count = blocks};
  Roll *roll = &simulation->solver->ticks.roll;
  if (!roll->bounded) buffer_resize(&roll->bounds, sizeof(double) * BOUND_COUNT * field_stride(blocks));
  args.bounds = kernel_view(&roll->bounds, ACCESS_UPDATE);
  args.bounds.stride = field_stride(blocks);
  return args;
}

static void place(Simulation *simulation, RollArgs *args, int blocks, int nodes) {
  Roll *roll = &simulation->solver->ticks.roll;
  field_list_resize(&roll->places, nodes);
  for (int index = 0; index < PLACE_COUNT; index++)
    args->place[index] = field_view(&roll->places, index, simulation->executor->memory.kernel_space, ACCESS_WRITE);
  args->sources = fresh_view(&roll->sources, sizeof(int) * nodes);
  place_nodes(simulation->executor, 3, (int64_t[]){blocks, 1, BLOCK_ITEMS}, args);
  const NodeSet all = simulation->solver->all;
  neighbors_turn_to(&simulation->solver->neighbors, (NodeSet){.fields = &roll->places,
                                                              .id = PLACE_ID,
                                                              .position = PLACE_POSITION,
                                                              .inverse_h = PLACE_SCALE,
                                                              .kernel_extent = all.kernel_extent,
                                                              .ellipsoids = all.ellipsoids,
                                                              .h_tensor = PLACE_SCALE,
                                                              .has_sleepers = args->sifting == SIFT_WITH_FRINGE,
                                                              .asleep = PLACE_ASLEEP});
}

static void place_all(Simulation *simulation, Tick tick) {
  RollArgs args = roll_args(simulation, tick, SIFT_NONE_OUT);
  place(simulation, &args, args.block_count, args.nodes);
}

static void begin_marking(Solver *solver, RollArgs *args, int items) {
  args->masks = fresh_view(&solver->ticks.roll.masks, sizeof(unsigned) * items);
  args->counts = fresh_view(&solver->neighbors.work.counts, sizeof(int) * items);
}

static int count_marks(Solver *solver, RollArgs *args) {
  const int count = (int)workspace_scan(&solver->neighbors.work);
  args->masks = kernel_view(&solver->ticks.roll.masks, ACCESS_READ);
  args->offsets = kernel_view(&solver->neighbors.work.offsets, ACCESS_READ);
  return count;
}

static void sift(Simulation *simulation, RollArgs *args) {
  Executor *executor = simulation->executor;
  Solver *solver = simulation->solver;
  Roll *roll = &solver->ticks.roll;
  const int items = parts_of(args->block_count, BRANCH);
  begin_marking(solver, args, items);
  mark_blocks(executor, 1, (int64_t[]){items}, args);
  roll->listed = count_marks(solver, args);
  args->blocks = fresh_view(&roll->blocks, sizeof(int) * roll->listed);
  list_blocks(executor, items, args);
  args->blocks = kernel_view(&roll->blocks, ACCESS_READ);

  begin_marking(solver, args, roll->listed * BLOCK_ITEMS);
  mark_nodes(executor, 3, (int64_t[]){roll->listed, 1, BLOCK_ITEMS}, args);
  place(simulation, args, roll->listed, count_marks(solver, args));
}

static void find_peers(Simulation *simulation, Tick tick) {
  if (simulation->executor->ranks->count == 1) return;
  if (!simulation->solver->ticks.roll.bounded) renew_bounds(simulation, tick.start);
  const RollArgs args = roll_args(simulation, tick, SIFT_NONE_OUT);
  double most[CANDIDATE_NUMBERS] = {0};
  enclose_blocks(simulation->executor, args.block_count, &args, most);
  // The bound of an ellipsoid may be this much wider than it is.
  const double radius_squared = square(most[CANDIDATE_RADIUS]) * (args.hydro.features & ASPH ? 2 : 1);
  const Extent own = {{-most[0], -most[1], -most[2]}, {most[3], most[4], most[5]}, args.nodes ? radius_squared : -1};
  neighbors_claim(&simulation->solver->neighbors, own);
}

void choose_nodes(Simulation *simulation, Tick tick) {
  Solver *solver = simulation->solver;
  if (!solver->ticks.roll.bounded) renew_bounds(simulation, tick.start);
  find_peers(simulation, tick);
  RollArgs args = roll_args(simulation, tick, SIFT_CLOSING);
  sift(simulation, &args);
  solver->ticks.closing = solver->ticks.roll.places.nodes;
  args.awake = neighbors_find_awake(&solver->neighbors);
  args.sifting = SIFT_WITH_FRINGE;
  sift(simulation, &args);
  neighbors_take_part(&solver->neighbors, &args.awake, widest_support(&solver->constants, solver->ticks.range));
}

void choose_all_nodes(Simulation *simulation, Tick tick) {
  Solver *solver = simulation->solver;
  find_peers(simulation, tick);
  place_all(simulation, tick);
  solver->ticks.closing = simulation->fields.nodes;
  solver->ticks.roll.bounded = false;
  neighbors_take_part(&solver->neighbors, NULL, 0);
}

double renew_bounds(Simulation *simulation, double time) {
  Roll *roll = &simulation->solver->ticks.roll;
  RollArgs args = roll_args(simulation, (Tick){.end = time}, SIFT_NONE_OUT);
  if (roll->bounded) {
    args.blocks = kernel_view(&roll->blocks, ACCESS_READ);
    args.masks = kernel_view(&roll->masks, ACCESS_READ);
  }
  bound_blocks(simulation->executor, 1, (int64_t[]){roll->bounded ? roll->listed : args.block_count}, &args);
  roll->bounded = true;
  double fastest = 0;
  find_fastest_block(simulation->executor, args.block_count, &args, &fastest);
  return fastest;
}

static Buffer *weigh_nodes(Simulation *simulation) {
  Executor *executor = simulation->executor;
  Buffer *weights = &simulation->solver->ticks.roll.masks;
  const int nodes = simulation->fields.nodes;
  WeighArgs args = {field_view(&simulation->fields, CLOSING_RATE, executor->memory.kernel_space, ACCESS_READ),
                    fresh_view(weights, sizeof(int) * nodes), simulation->solver->previous_dt};
  double closings = 0;
  weigh_by_closings(executor, nodes, &args, &closings);
  ranks_reduce(executor->ranks, &closings, 1, 0);
  args.scale = fmin(MEAN_WEIGHT * (double)simulation->nodes / closings, MOST_WEIGHT);
  weigh_by_closings(executor, nodes, &args, &closings);
  return weights;
}

void reorder_nodes(Simulation *simulation, Tick tick, bool evenly) {
  Solver *solver = simulation->solver;
  solver->ticks.roll.bounded = false;
  solver->ticks.roll.wear = 0;
  if (simulation->executor->ranks->count > 1) {
    place_all(simulation, tick);
    neighbors_share_out(&solver->neighbors, &simulation->fields, evenly ? NULL : weigh_nodes(simulation));
  }
  place_all(simulation, tick);
  neighbors_put_in_order(&solver->neighbors, &simulation->fields);
}
