#include "physics/grid/grid.h"

#include "physics/grid/grid_kernel.h"
#include "physics/solver.h"

enum { MAX_SLAB_CELLS = 1 << 20 };

static int64_t cell_count(Slab slab) { return slab.cells[0] * slab.cells[1] * slab.cells[2]; }

// As many whole planes as fit, or else whole rows, or else part of a row.
static Slab slab_from(const Grid *grid, int64_t cell) {
  Slab slab;
  int64_t room = MAX_SLAB_CELLS;
  for (int axis = 0; axis < 3; axis++) {
    slab.first[axis] = cell % grid->cells[axis];
    const int64_t left = grid->cells[axis] - slab.first[axis];
    slab.cells[axis] = left < room ? left : room;
    room = slab.cells[axis] < grid->cells[axis] ? 1 : room / grid->cells[axis];
    cell /= grid->cells[axis];
  }
  return slab;
}

// The weight, and each field's components.
static int sums_per_cell(const Grid *grid) {
  int sums = 1;
  for (int k = 0; k < grid->field_count; k++) sums += (int)field_specs[grid->fields[k]].shape;
  return sums;
}

static void normalize(double *values, const double *weights, int64_t cells, int components) {
  for (int64_t cell = 0; cell < cells; cell++) {
    for (int64_t at = cell * components; at < (cell + 1) * components; at++) {
      values[at] = weights[cell] > 0 ? values[at] / weights[cell] : 0;
    }
  }
}

// Returns the sums over all ranks, or NULL after a failure.
static double *sum_slab(Executor *executor, GridArgs *args, Buffer *buffer) {
  const int rank = args->domain.dimension, count = (int)cell_count(args->slab) * sums_per_cell(&args->grid);
  const int64_t extents[3] = {args->slab.cells[2], args->slab.cells[1], args->slab.cells[0]};
  args->sums = fresh_view(buffer, sizeof(double) * count);
  if (is_ok(executor->status)) sample_grid(executor, rank, extents + 3 - rank, args);
  double *sums = buffer_view(buffer, SPACE_HOST, ACCESS_UPDATE).data;
  return ranks_reduce(executor->ranks, sums, count, 0) ? sums : NULL;
}

void grid_sample(Simulation *simulation, const Grid *grid, SlabReader *read, void *context) {
  Neighbors *neighbors = &simulation->solver->neighbors;
  const TreeView tree = neighbors_tree_over_domain(neighbors);
  GridArgs args = {.hydro = hydro_view(simulation, AT_CURRENT, changing(0)),
                   .domain = neighbors->ghosts.domain,
                   .grid = *grid,
                   .tree = tree,
                   .nodes = simulation->fields.nodes,
                   .ghosts = kernel_view(&neighbors->ghosts.list, ACCESS_READ),
                   .old_index = kernel_view(&neighbors->order.old_index, ACCESS_READ)};
  for (int k = 0; k < grid->field_count; k++) args.components[k] = field_specs[grid->fields[k]].shape;
  Buffer buffer = buffer_create(&simulation->executor->memory, "the grid");
  for (int64_t done = 0; done < grid->cells[0] * grid->cells[1] * grid->cells[2]; done += cell_count(args.slab)) {
    args.slab = slab_from(grid, done);
    const int64_t cells = cell_count(args.slab);
    double *weights = sum_slab(simulation->executor, &args, &buffer);
    if (!weights) break;
    double *values = weights + cells;
    for (int k = 0; k < grid->field_count; values += cells * args.components[k++]) {
      if (grid->fields[k] != DENSITY) normalize(values, weights, cells, args.components[k]);
      read(context, args.slab, grid->fields[k], values);
    }
  }
  buffer_free(&buffer);
}

double grid_bytes_needed(const Grid *grid) {
  return grid->field_count ? (double)sizeof(double) * (double)cell_count(slab_from(grid, 0)) * sums_per_cell(grid) : 0;
}
