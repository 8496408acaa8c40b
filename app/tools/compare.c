// `sph compare A B [--rtol R] [--atol [FIELD=]T ...] [--fields F,G]`
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/commands.h"
#include "app/files/hdf5_file.h"
#include "app/files/rows.h"
#include "app/snapshot/datasets.h"
#include "app/tools/box.h"
#include "app/tools/compare_options.h"

typedef struct {
  Hdf5File file;
  double time;
  Box box;
  Table ids;
  size_t *order;
} Snapshot;

typedef struct {
  CompareOptions options;
  Snapshot a, b;
  int failures;
  Status *status;
} Comparison;

typedef struct {
  double mean, largest, scale;
  size_t worst;  // rank by ID
} Difference;

static uint64_t id_at(const Snapshot *snapshot, size_t rank) {
  return ((const uint64_t *)snapshot->ids.values)[snapshot->order[rank]];
}

static bool open_snapshot(Snapshot *snapshot, const char *path, Status *status) {
  snapshot->file = hdf5_open(path, status);
  if (!hdf5_read_attribute(&snapshot->file, "/Header", "Time", 1, &snapshot->time))
    return fail(status, STATUS_BAD_INPUT, "%s is not a snapshot: it has no /Header with a Time", path);
  snapshot->box = box_read(&snapshot->file);
  if (!hdf5_read_table(&snapshot->file, NODE_GROUP "/ParticleIDs", &snapshot->ids)) return false;
  if (snapshot->ids.kind == NUMBER_REAL || snapshot->ids.columns != 1)
    return fail(status, STATUS_MISMATCH, "ParticleIDs in %s does not hold one integer a node", path);
  snapshot->order = order_by_id(snapshot->ids.values, snapshot->ids.rows, status);
  return snapshot->order != NULL;
}

static void close_snapshot(Snapshot *snapshot) {
  hdf5_close(&snapshot->file);
  free(snapshot->ids.values);
  free(snapshot->order);
}

static bool has_field(const Snapshot *snapshot, const char *name) {
  return *name && hdf5_has(&snapshot->file, NODE_PATH(name));
}

static bool check_atol_names(const Comparison *comparison) {
  for (int i = 0; i < comparison->options.field_atol_count; i++) {
    const char *name = comparison->options.field_atols[i].field;
    const bool of_header = !strcmp(name, "Time") || !strcmp(name, "Box");
    if (!of_header && !has_field(&comparison->a, name) && !has_field(&comparison->b, name))
      return fail(comparison->status, STATUS_BAD_INPUT, "--atol names '%s', which is a field of neither file", name);
  }
  return true;
}

static bool match_ids(const Snapshot *a, const Snapshot *b, Status *status) {
  if (a->ids.rows != b->ids.rows)
    return fail(status, STATUS_MISMATCH, "the counts differ: %zu nodes in %s, %zu in %s", a->ids.rows, a->file.path,
                b->ids.rows, b->file.path);
  if (a->ids.rows == 0)
    return fail(status, STATUS_MISMATCH, "nothing was compared: %s and %s have no nodes", a->file.path, b->file.path);
  for (size_t rank = 0; rank < a->ids.rows; rank++) {
    const Snapshot *lower = id_at(a, rank) < id_at(b, rank) ? a : b;
    uint64_t id = id_at(lower, rank);
    if (rank > 0 && id == id_at(lower, rank - 1))
      return fail(status, STATUS_MISMATCH, "ParticleIDs: ID %" PRIu64 " is repeated in %s", id, lower->file.path);
    if (id_at(a, rank) != id_at(b, rank))
      return fail(status, STATUS_MISMATCH, "ParticleIDs differ: ID %" PRIu64 " is only in %s", id, lower->file.path);
  }
  return true;
}

static double integer_gap(const Table *a, size_t i, const Table *b, size_t j) {
  uint64_t first = ((const uint64_t *)a->values)[i], second = ((const uint64_t *)b->values)[j];
  uint64_t up = first - second, down = second - first;
  return (double)(up < down ? up : down);
}

// NaN unless both values are finite.
static double real_gap(double first, double second, double period) {
  if (!isfinite(first) || !isfinite(second)) return NAN;
  return fabs(period > 0 ? remainder(first - second, period) : first - second);
}

static Difference measure(const Comparison *comparison, const Table *a, const Table *b, bool positions) {
  Difference difference = {0};
  for (size_t rank = 0; rank < b->rows; rank++)
    for (size_t column = 0; column < b->columns; column++) {
      size_t i = comparison->a.order[rank] * b->columns + column, j = comparison->b.order[rank] * b->columns + column;
      double gap;
      if (b->kind == NUMBER_REAL) {
        double first = ((const double *)a->values)[i], second = ((const double *)b->values)[j];
        gap = real_gap(first, second, positions && column < 3 ? box_period(&comparison->b.box, (int)column) : 0);
        difference.scale = fmax(difference.scale, fabs(second));
      } else {
        gap = integer_gap(a, i, b, j);
      }
      if (isnan(gap)) return (Difference){NAN, NAN, NAN, rank};
      difference.mean += gap / (double)(b->rows * b->columns);
      if (gap > difference.largest) {
        difference.largest = gap;
        difference.worst = rank;
      }
    }
  return difference;
}

static bool print_row(const char *name, Difference difference, double allowed, const char *worst) {
  bool passed = difference.largest <= allowed;
  const char *verdict = isnan(difference.largest) ? "FAILED: NaN or infinity" : passed ? "ok" : "FAILED";
  printf("%-18s %11.3e %11.3e %11.3e %11s  %s\n", name, difference.mean, difference.largest, allowed, worst, verdict);
  return passed;
}

static bool tables_agree(const Comparison *comparison, const char *name, const Table *a, const Table *b) {
  size_t nodes = comparison->b.ids.rows;
  if (a->rows != nodes || b->rows != nodes || a->columns != b->columns) {
    printf("%-18s FAILED: the shapes are (%zu,%zu) and (%zu,%zu), for %zu nodes\n", name, a->rows, a->columns, b->rows,
           b->columns, nodes);
    return false;
  }
  if ((a->kind == NUMBER_REAL) != (b->kind == NUMBER_REAL)) {
    printf("%-18s FAILED: integers in one file and reals in the other\n", name);
    return false;
  }
  const CompareOptions *options = &comparison->options;
  Difference difference = measure(comparison, a, b, strcmp(name, "Coordinates") == 0);
  double allowed = field_atol(options, name, options->atol) + options->rtol * difference.scale;
  char worst[24] = "-";
  if (difference.largest != 0) snprintf(worst, sizeof worst, "%" PRIu64, id_at(&comparison->b, difference.worst));
  return print_row(name, difference, b->kind == NUMBER_REAL ? allowed : 0, worst);
}

static bool field_agrees(Comparison *comparison, const char *name) {
  bool in_a = has_field(&comparison->a, name), in_b = has_field(&comparison->b, name);
  if (!in_a || !in_b) {
    const char *lacking = in_a ? comparison->b.file.path : in_b ? comparison->a.file.path : "both files";
    printf("%-18s FAILED: missing from %s\n", name, lacking);
    return false;
  }
  Table a = {0}, b = {0};
  bool agrees = hdf5_read_table(&comparison->a.file, NODE_PATH(name), &a) &&
                hdf5_read_table(&comparison->b.file, NODE_PATH(name), &b) && tables_agree(comparison, name, &a, &b);
  free(a.values);
  free(b.values);
  return agrees;
}

// Runs that stop at the same step reach times that differ by round-off, so rtol applies. The fields' atol does not.
static bool times_agree(const Comparison *comparison) {
  double gap = real_gap(comparison->a.time, comparison->b.time, 0);
  double allowed = field_atol(&comparison->options, "Time", 0) + comparison->options.rtol * fabs(comparison->b.time);
  return print_row("Time", (Difference){.mean = gap, .largest = gap}, allowed, "-");
}

// Only a difference gets a row. The corners are held as the time is.
static void compare_boxes(Comparison *comparison) {
  const Box *a = &comparison->a.box, *b = &comparison->b.box;
  const BoxDifference difference = box_difference(a, b);
  if (difference.dimension) {
    printf("%-18s FAILED: %g and %g\n", "Dimension", a->dimension, b->dimension);
    comparison->failures++;
  }
  if (difference.periodic) {
    printf("%-18s FAILED: an axis is periodic in one file only\n", "Periodic");
    comparison->failures++;
  }
  if (difference.gap == 0) return;
  const double allowed = field_atol(&comparison->options, "Box", 0) + comparison->options.rtol * difference.scale;
  comparison->failures +=
      !print_row("Box", (Difference){.mean = difference.gap, .largest = difference.gap}, allowed, "-");
}

// Compares the fields of `snapshot`, but for those that `done` has, if it is given.
static void compare_fields_of(Comparison *comparison, Snapshot *snapshot, const Snapshot *done) {
  Hdf5File *file = &snapshot->file;
  H5G_info_t group;
  if (!hdf5_check(file, H5Gget_info_by_name(file->id, NODE_GROUP, &group, H5P_DEFAULT), NODE_GROUP)) return;
  for (hsize_t i = 0; i < group.nlinks; i++) {
    char name[NAME_MAX + 1];
    ssize_t length =
        H5Lget_name_by_idx(file->id, NODE_GROUP, H5_INDEX_NAME, H5_ITER_INC, i, name, sizeof name, H5P_DEFAULT);
    if (!hdf5_check(file, length, NODE_GROUP)) return;
    if (!done || !has_field(done, name)) comparison->failures += !field_agrees(comparison, name);
  }
}

static void compare_snapshots(Comparison *comparison) {
  const CompareOptions *options = &comparison->options;
  printf("%-18s %11s %11s %11s %11s\n", "field", "L1", "largest", "allowed", "worst ID");
  comparison->failures += !times_agree(comparison);
  compare_boxes(comparison);
  for (int i = 0; i < options->field_count; i++) comparison->failures += !field_agrees(comparison, options->fields[i]);
  if (options->field_count == 0) {
    compare_fields_of(comparison, &comparison->b, NULL);
    compare_fields_of(comparison, &comparison->a, &comparison->b);
  }
  if (comparison->failures > 0)
    fail(comparison->status, STATUS_MISMATCH, "%s and %s differ in %d of these rows", options->paths[0],
         options->paths[1], comparison->failures);
}

bool compare_command(int argc, char **argv, Status *status) {
  Comparison comparison = {.a.file.id = H5I_INVALID_HID, .b.file.id = H5I_INVALID_HID, .status = status};
  if (compare_options_parse(&comparison.options, argc, argv, status) &&
      open_snapshot(&comparison.a, comparison.options.paths[0], status) &&
      open_snapshot(&comparison.b, comparison.options.paths[1], status) && check_atol_names(&comparison) &&
      match_ids(&comparison.a, &comparison.b, status))
    compare_snapshots(&comparison);
  close_snapshot(&comparison.a);
  close_snapshot(&comparison.b);
  return is_ok(status);
}
