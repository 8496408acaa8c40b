#include "app/snapshot/grid.h"

#include <stdlib.h>
#include <string.h>

#include "app/files/hdf5_file.h"
#include "app/snapshot/datasets.h"

// A GPU launches at most MAX_ROWS blocks along y and z.
enum { FORMAT_VERSION = 1, MAX_CELLS = 1 << 30, MAX_ROWS = 65535 };

static const FieldName grid_fields[MAX_GRID_FIELDS] = {DENSITY, PRESSURE, ENERGY, VELOCITY, SOUND_SPEED};
const char *const grid_edge_names[3] = {"EdgesX", "EdgesY", "EdgesZ"};

static void read_cells(Section *output, int dimension, Grid *grid) {
  double counts[3], cells = 1;
  deck_vector(output, "grid", dimension, NULL, counts);
  for (int axis = 0; axis < dimension && is_ok(output->deck->status); axis++) {
    if (!deck_check_whole(output, "grid", counts[axis])) return;
    const double count = round(counts[axis]), most = axis ? MAX_ROWS : MAX_CELLS;
    cells *= count;
    if (count < 1 || count > most) {
      deck_fail(output, "grid", "has %.16g cells along %c; the limits are 1 and %.0f", count, "xyz"[axis], most);
    } else if (cells > MAX_CELLS) {
      deck_fail(output, "grid", "has more than the limit of %d cells", MAX_CELLS);
    } else {
      grid->cells[axis] = (int64_t)count;
    }
  }
}

static void read_fields(Section *output, Grid *grid) {
  const char *names[MAX_GRID_FIELDS + 1] = {NULL};
  for (int k = 0; k < MAX_GRID_FIELDS; k++) names[k] = field_specs[grid_fields[k]].name;
  bool chosen[MAX_GRID_FIELDS] = {false};
  char *rest = NULL, *text = deck_format(output->deck, "%s", deck_text(output, "grid_fields", names[0]));
  for (const char *typed = strtok_r(text, ", \t", &rest); typed; typed = strtok_r(NULL, ", \t", &rest)) {
    const int index = name_index(typed, names);
    if (index < 0) {
      deck_fail(output, "grid_fields", "unknown field '%.80s'; %s", typed, name_advice(output->deck, typed, names));
      return;
    }
    if (!chosen[index]) grid->fields[grid->field_count++] = grid_fields[index];
    chosen[index] = true;
  }
  if (!grid->field_count) deck_fail(output, "grid_fields", "names no field");
}

Grid grid_read(Deck *deck, int dimension) {
  Section *output = deck_section(deck, "output");
  Grid grid = {.cells = {1, 1, 1}};
  if (deck_use(output, "grid", NULL)) {
    read_cells(output, dimension, &grid);
    read_fields(output, &grid);
    return grid;
  }
  if (deck_use(output, "grid_fields", NULL))
    deck_fail(output, "grid_fields", "needs grid, the number of cells along each axis");
  // A restart may start grids, but not change them: NAME_grid.xmf describes all alike.
  deck_allow_change(output, "grid");
  deck_allow_change(output, "grid_fields");
  return grid;
}

// Viewers need a thickness in an unused axis, so it gets that of a cell along x.
static void write_edges(Hdf5File *file, const Domain *domain, const Grid *grid, int axis) {
  const int64_t cells = grid->cells[axis];
  const double half_cell = (domain->hi[0] - domain->lo[0]) / (double)grid->cells[0] / 2;
  const bool used = axis < domain->dimension;
  const double lo = used ? domain->lo[axis] : -half_cell, hi = used ? domain->hi[axis] : half_cell;
  double *edges = malloc(sizeof *edges * (cells + 1));
  if (!edges) {
    file->ok = fail(file->status, STATUS_RUN_FAILED, "cannot write %s: out of memory", file->path);
    return;
  }
  for (int64_t i = 0; i < cells; i++) edges[i] = lo + (hi - lo) * ((double)i / (double)cells);
  edges[cells] = hi;
  hdf5_write_dataset(file, grid_edge_names[axis], H5T_NATIVE_DOUBLE, array_extent(cells + 1), edges);
  free(edges);
}

static void write_header(Hdf5File *file, const Simulation *simulation, const Grid *grid) {
  const Domain *domain = &simulation->settings.domain;
  hdf5_write_attribute(file, "/", "FormatVersion", H5T_NATIVE_INT32, scalar_extent(), &(int32_t){FORMAT_VERSION});
  hdf5_write_attribute(file, "/", "Dimension", H5T_NATIVE_INT, scalar_extent(), &domain->dimension);
  hdf5_write_attribute(file, "/", "Time", H5T_NATIVE_DOUBLE, scalar_extent(), &simulation->time);
  hdf5_write_attribute(file, "/", "Step", H5T_NATIVE_INT64, scalar_extent(), &simulation->step);
  for (int axis = 0; axis < 3; axis++) write_edges(file, domain, grid, axis);
}

static Extent field_extent(FieldName field, const int64_t *cells) {
  const Shape shape = field_specs[field].shape;
  return (Extent){shape == SHAPE_SCALAR ? 3 : 4, {cells[2], cells[1], cells[0], shape}};
}

static void write_slab(void *file, Slab slab, FieldName field, const double *values) {
  const Part part = {{slab.first[2], slab.first[1], slab.first[0]}, field_extent(field, slab.cells)};
  hdf5_write_part(file, dataset_name(field), H5T_NATIVE_DOUBLE, part, values);
}

bool grid_write(const SafeFile *target, Simulation *simulation, const Grid *grid, Status *status) {
  Ranks *ranks = simulation->executor->ranks;
  if (ranks->rank > 0) {
    grid_sample(simulation, grid, write_slab, &(Hdf5File){.ok = false});  // which takes no writes
    return ranks_agree(ranks);
  }
  Hdf5File file = hdf5_create(target, status);
  write_header(&file, simulation, grid);
  for (int k = 0; k < grid->field_count; k++) {
    const FieldName field = grid->fields[k];
    hdf5_reserve_dataset(&file, dataset_name(field), H5T_NATIVE_DOUBLE, field_extent(field, grid->cells));
  }
  grid_sample(simulation, grid, write_slab, &file);
  safe_file_finish(target, hdf5_close(&file) && is_ok(status), status);
  return ranks_agree(ranks);
}
