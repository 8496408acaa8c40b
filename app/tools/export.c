// `sph export SNAPSHOT`: columns of text, as SPLASH reads them. See docs/output.md.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/commands.h"
#include "app/snapshot/datasets.h"
#include "app/tools/snapshot_file.h"

// The columns that come from one dataset. Without labels, they take the field's name.
typedef struct {
  FieldName field;
  const char *labels[SHAPE_SYMMETRIC];
  bool optional;
} Columns;

// These come first, and every other dataset follows them.
static const Columns leading_columns[] = {
    {POSITION, {"x", "y", "z"}},
    {VELOCITY, {"vx", "vy", "vz"}},
    {MASS, {"pmass"}},
    {INVERSE_H, {"h"}},
    {DENSITY},
    {ENERGY, {"u"}},
    {PRESSURE},
    {MATERIAL},
    {ID},
    {SOUND_SPEED, {"cs"}},
    {STRESS, {"sxx", "sxy", "sxz", "syy", "syz", "szz"}, .optional = true},
    {PLASTIC_STRAIN, {"plastic"}, .optional = true},
    {DAMAGE, .optional = true},
};

typedef struct {
  double time;
  int dimension, count;
  Columns columns[FIELD_COUNT];
  Table tables[FIELD_COUNT];  // zeros for one that the snapshot lacks
} Snapshot;

static void list_columns(Snapshot *snapshot) {
  bool done[FIELD_COUNT] = {[H_TENSOR] = true};  // SPLASH's kernels are round
  for (size_t k = 0; k < sizeof leading_columns / sizeof *leading_columns; k++) {
    snapshot->columns[snapshot->count++] = leading_columns[k];
    done[leading_columns[k].field] = true;
  }
  for (FieldName field = 0; field < FIELD_COUNT; field++) {
    if (dataset_name(field) && !done[field]) snapshot->columns[snapshot->count++] = (Columns){field, .optional = true};
  }
}

static bool read_snapshot(Snapshot *snapshot, const char *path, Status *status) {
  Hdf5File file = snapshot_open(path, &snapshot->time, &snapshot->dimension, status);
  for (int k = 0; k < snapshot->count && is_ok(status); k++) {
    const Columns *columns = &snapshot->columns[k];
    if (!columns->optional || hdf5_has(&file, NODE_PATH(dataset_name(columns->field))))
      snapshot_read_field(&file, columns->field, &snapshot->tables[k], snapshot->tables);
  }
  hdf5_close(&file);
  return is_ok(status);
}

// SPLASH takes the dimension from the count of position columns.
static size_t columns_shown(const Snapshot *snapshot, int k) {
  return snapshot->tables[k].columns == SHAPE_VECTOR ? (size_t)snapshot->dimension : snapshot->tables[k].columns;
}

static void print_row(const Snapshot *snapshot, size_t row) {
  for (int k = 0; k < snapshot->count; k++) {
    const Table *table = &snapshot->tables[k];
    const double divisor = snapshot->columns[k].field == INVERSE_H ? 2 : 1;  // SPLASH's kernel reaches 2h
    for (size_t c = 0; c < columns_shown(snapshot, k); c++) {
      const size_t at = row * table->columns + c;
      if (k || c) putchar(' ');
      if (table->kind == NUMBER_REAL) printf("%.16e", ((double *)table->values)[at] / divisor);
      if (table->kind == NUMBER_SIGNED) printf("%" PRId64, ((int64_t *)table->values)[at]);
      if (table->kind == NUMBER_UNSIGNED) printf("%" PRIu64, ((uint64_t *)table->values)[at]);
    }
  }
  putchar('\n');
}

static void print_label(const Columns *columns, size_t component) {
  const FieldSpec *spec = &field_specs[columns->field];
  printf("  %s", columns->labels[0] ? columns->labels[component] : spec->name);
  if (!columns->labels[0] && spec->shape != SHAPE_SCALAR) printf("_%zu", component);
}

static bool print_snapshot(const Snapshot *snapshot, Status *status) {
  printf("# %.16e time\n#", snapshot->time);
  for (int k = 0; k < snapshot->count; k++) {
    for (size_t c = 0; c < columns_shown(snapshot, k); c++) print_label(&snapshot->columns[k], c);
  }
  putchar('\n');
  for (size_t row = 0; row < snapshot->tables[0].rows && !ferror(stdout); row++) print_row(snapshot, row);
  return finish_printing(status);
}

bool export_command(int argc, char **argv, Status *status) {
  if (argc != 2 || argv[1][0] == '-') return fail(status, STATUS_BAD_INPUT, "usage: sph export SNAPSHOT > FILE");
  Snapshot snapshot = {0};
  list_columns(&snapshot);
  if (read_snapshot(&snapshot, argv[1], status)) print_snapshot(&snapshot, status);
  for (int k = 0; k < snapshot.count; k++) free(snapshot.tables[k].values);
  return is_ok(status);
}
