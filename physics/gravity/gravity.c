#include <string.h>

#include "kernels/backend.h"
#include "neighbor/parallel/exchange.h"
#include "physics/gravity/tree.h"
#include "physics/solver.h"

// Of a cell's size over its distance. The first walk has no g by which to judge errors, and so is more careful.
#define WIDEST_ANGLE 0.9
#define FIRST_WIDEST_ANGLE 0.5

#define LEAST_TOLERANCE_IN_SINGLE 1e-6

void gravity_create(Simulation *simulation) {
  GravityTree *tree = &simulation->solver->tree;
  Workspace *work = &simulation->solver->neighbors.work;
  order_create(&tree->order, work, 3);
  workspace_adopt(work, &tree->own_sources, "this rank's sources of gravity");
  workspace_adopt(work, &tree->sources, "sources of gravity");
  workspace_adopt(work, &tree->keys, "sources' keys");
  workspace_adopt(work, &tree->legs, "sources' route");
  workspace_adopt(work, &tree->leaf_starts, "leaves");
  workspace_adopt(work, &tree->moments, "moments");
  workspace_adopt(work, &tree->spans, "cells' leaves");
  workspace_adopt(work, &tree->children, "cells' children");
  workspace_adopt(work, &tree->cells, "cells");
  workspace_adopt(work, &tree->members, "leaves' members");
  workspace_adopt(work, &tree->found, "sums of the walk");
}

static void share_sources(Simulation *simulation, SourceArgs *own) {
  Executor *executor = simulation->executor;
  GravityTree *tree = &simulation->solver->tree;
  Workspace *work = tree->order.work;
  const size_t row_bytes = sizeof(double) * SOURCE_COMPONENTS;
  const Route route = {exchange_array(&tree->legs, own->copies, sizeof(Leg)), own->copies};
  if (!is_ok(executor->status)) return;
  for (int rank = 0; rank < route.count; rank++) route.legs[rank] = (Leg){rank, own->nodes};
  if (!ranks_complete_route(executor->ranks, route)) return;
  own->sources = kernel_view(&tree->own_sources, ACCESS_READ);
  own->sources.stride = field_stride(own->nodes);
  own->rows = fresh_view(&work->sent, row_bytes * own->nodes * own->copies);
  copy_sources_to_rows(executor, own->nodes, own);
  exchange_begin(work, route, row_bytes);
  exchange_finish(work);
  MessageArgs all = {.message = kernel_view(&work->received, ACCESS_READ)};
  message_add(&all, fresh_components(&tree->sources, (int)simulation->nodes, SOURCE_COMPONENTS), SOURCE_COMPONENTS);
  exchange_unpack_rows(executor, (int)simulation->nodes, &all);
}

// Of all the nodes, as they are or will be at this time.
static View gather_sources(Simulation *simulation, double time) {
  Solver *solver = simulation->solver;
  FieldList *sinks = solver->nodes;
  solver->nodes = &simulation->fields;
  SourceArgs own = {hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(SOURCE_READS)}), time, simulation->fields.nodes,
                    simulation->executor->ranks->count};
  solver->nodes = sinks;
  own.sources = fresh_components(own.copies > 1 ? &solver->tree.own_sources : &solver->tree.sources, own.nodes,
                                 SOURCE_COMPONENTS);
  place_sources(simulation->executor, own.nodes, &own);
  if (own.copies > 1) share_sources(simulation, &own);
  View sources = kernel_view(&solver->tree.sources, ACCESS_READ);
  sources.stride = field_stride((int)simulation->nodes);
  return sources;
}

// The unit of length lies midway, by ratio, between the finest node and the whole.
static WalkUnits choose_walk_units(const double extreme[EXTREME_COUNT], double constant, Box *bounds) {
  WalkUnits units;
  double side = 1 / extreme[EXTREME_INVERSE_E];
  for (int axis = 0; axis < 3; axis++) {
    bounds->lo[axis] = -extreme[EXTREME_MINUS_LO + axis], bounds->hi[axis] = extreme[EXTREME_HI + axis];
    units.origin[axis] = (bounds->lo[axis] + bounds->hi[axis]) / 2;
    side = fmax(side, bounds->hi[axis] - bounds->lo[axis]);
  }
  const double length = exp2(floor((logb(side) - logb(extreme[EXTREME_INVERSE_E])) / 2));
  const double strength = exp2(logb(constant * extreme[EXTREME_MASS]));
  units.per_length = 1 / length, units.per_mass = constant / strength;
  units.potential = strength / length, units.acceleration = units.potential / length;
  return units;
}

static void find_leaves(GravityTree *tree, TreeArgs *args, Box bounds) {
  Workspace *work = tree->order.work;
  order_by_place(&tree->order, (Points){args->sources, args->count, args->count}, bounds, &tree->keys);
  args->keys = kernel_view(&tree->keys, ACCESS_READ);
  args->old_point = kernel_view(&tree->order.old_point, ACCESS_READ);
  args->counts = fresh_view(&work->counts, sizeof(int) * args->count);
  mark_leaves(work->executor, args->count, args);
  args->leaves = (int)workspace_scan(work);
  args->offsets = kernel_view(&work->offsets, ACCESS_READ);
  args->leaf_starts = fresh_view(&tree->leaf_starts, sizeof(int) * (args->leaves + 1));
  list_leaves(work->executor, args->count + 1, args);
  args->leaf_starts = kernel_view(&tree->leaf_starts, ACCESS_READ);
}

static void build_cells(Executor *executor, GravityTree *tree, TreeArgs *args) {
  buffer_resize(&tree->moments, sizeof(Moments) * (args->leaves + args->leaves / (BLOCK_PARTS - 1)));
  args->moments = kernel_view(&tree->moments, ACCESS_UPDATE);
  sum_leaves(executor, args->leaves, args);
  for (int parts = args->leaves; parts >= BLOCK_PARTS; parts /= BLOCK_PARTS) {
    args->first_part = args->first_block;
    args->first_block += parts;
    sum_blocks(executor, parts / BLOCK_PARTS, args);
  }
  args->spans = fresh_view(&tree->spans, sizeof(Span) * 2 * args->leaves);
  args->children = fresh_view(&tree->children, sizeof(int) * 2 * args->leaves);
  find_spans(executor, 2 * args->leaves - 1, args);
  args->spans = kernel_view(&tree->spans, ACCESS_READ);
  args->children = kernel_view(&tree->children, ACCESS_READ);
}

static void walk_cells(Simulation *simulation, WalkArgs *args) {
  Executor *executor = simulation->executor;
  GravityTree *tree = &simulation->solver->tree;
  const bool single = simulation->settings.gravitation.tolerance >= LEAST_TOLERANCE_IN_SINGLE;
  const size_t number = single ? sizeof(float) : sizeof(double);
  args->cells = fresh_view(&tree->cells, number * CELL_NUMBERS * 2 * args->tree.leaves);
  args->members = fresh_view(&tree->members, number * MEMBER_NUMBERS * args->tree.count);
  (single ? pack_cells_single : pack_cells_double)(executor, 2 * args->tree.leaves - 1, args);
  args->cells = kernel_view(&tree->cells, ACCESS_READ);
  args->members = kernel_view(&tree->members, ACCESS_READ);

  begin_phase(simulation, PHASE_GRAVITY);
  const FieldListView field =
      hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(MASS, POSITION, INVERSE_H, SOFTENING_SHARE, GRAVITY)}).field;
  args->mass = field.of[MASS], args->position = field.of[POSITION], args->inverse_h = field.of[INVERSE_H];
  args->share = field.of[SOFTENING_SHARE], args->gravity = field.of[GRAVITY];
  args->found = fresh_components(&tree->found, args->nodes, FOUND_COMPONENTS);
  const int doubles = executor_backend(executor)->lanes, lanes = single && doubles > 1 ? 2 * doubles : doubles;
  (single ? walk_tree_single : walk_tree_double)(executor, 1, (int64_t[]){(args->nodes + lanes - 1) / lanes}, args);
}

static WalkUnits sum_self_gravity(Simulation *simulation, int nodes, double time, bool is_first) {
  Executor *executor = simulation->executor;
  const Gravitation *settings = &simulation->settings.gravitation;
  GravityTree *tree = &simulation->solver->tree;
  WalkArgs args = {.widest_angle = is_first                  ? FIRST_WIDEST_ANGLE
                                   : settings->tolerance > 0 ? WIDEST_ANGLE
                                                             : 0,
                   .tolerance = is_first ? 0 : settings->tolerance,
                   .nodes = nodes,
                   .extent = simulation->solver->constants.kernel.extent};
  begin_phase(simulation, PHASE_TREE);
  if (!workspace_can_index(tree->order.work, simulation->nodes)) return args.units;
  args.tree = (TreeArgs){(int)simulation->nodes, .sources = gather_sources(simulation, time)};
  double extreme[EXTREME_COUNT] = {0};
  find_extremes(executor, args.tree.count, &args.tree, extreme);
  if (!is_ok(executor->status)) return args.units;
  Box bounds;
  args.units = choose_walk_units(extreme, settings->constant, &bounds);
  find_leaves(tree, &args.tree, bounds);
  build_cells(executor, tree, &args.tree);
  walk_cells(simulation, &args);
  return args.units;
}

static void find_gravity(Simulation *simulation, int nodes, double length, double time, bool is_first) {
  Solver *solver = simulation->solver;
  const Gravitation *settings = &simulation->settings.gravitation;
  const Domain *domain = &simulation->settings.domain;
  AdoptArgs args = {.length = length,
                    .point_strength = settings->constant * settings->point_mass,
                    .point_softening = settings->point_softening};
  if (settings->self) {
    args.units = sum_self_gravity(simulation, nodes, time, is_first);
    args.found = kernel_view(&solver->tree.found, ACCESS_READ);
    args.found.stride = field_stride(nodes);
  }
  begin_phase(simulation, PHASE_GRAVITY);
  args.hydro = hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(ADOPT_READS), NAMED(ADOPT_WRITES)});
  memcpy(args.point_center, settings->point_center, sizeof args.point_center);
  for (int axis = 0; axis < 3; axis++)
    args.period[axis] = domain->lo_face[axis] == FACE_PERIODIC ? domain->hi[axis] - domain->lo[axis] : 0;
  double work = 0;
  adopt_gravity(simulation->executor, nodes, &args, &work);
  solver->own_work += work;
}

void start_gravity(Simulation *simulation) {
  find_gravity(simulation, simulation->fields.nodes, 0, 0, true);
  find_gravity(simulation, simulation->fields.nodes, 0, 0, false);
}

void renew_gravity(Simulation *simulation, int closing, double length, double time) {
  find_gravity(simulation, closing, length, time, false);
}

double gravity_bytes_needed(double own_nodes, int ranks) {
  const double row = sizeof(double) * SOURCE_COMPONENTS, usual_leaf = 8;
  const double sorted = sizeof(double) * point_components(false) + sizeof(int), member = sizeof(float) * MEMBER_NUMBERS;
  const double leaf = 2 * (sizeof(float) * CELL_NUMBERS + sizeof(Span) + sizeof(int)) + 1.2 * sizeof(Moments);
  return own_nodes * (ranks * ((ranks > 1 ? 4 : 1) * row + sorted + member + leaf / usual_leaf) +
                      sizeof(double) * FOUND_COMPONENTS);
}
