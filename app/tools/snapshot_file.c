#include "app/tools/snapshot_file.h"

#include <errno.h>
#include <string.h>

#include "app/snapshot/datasets.h"

Hdf5File snapshot_open(const char *path, double *time, int *dimension, Status *status) {
  Hdf5File file = hdf5_open(path, status);
  double axes = 0;
  if (hdf5_read_attribute(&file, "/Header", "Time", 1, time) &&
      hdf5_read_attribute(&file, "/Header", "Dimension", 1, &axes) && (axes == 1 || axes == 2 || axes == 3)) {
    *dimension = (int)axes;
  } else {
    fail(status, STATUS_BAD_INPUT, "%s is not a snapshot: it has no /Header with a Time and a Dimension", path);
  }
  return file;
}

bool snapshot_read_field(Hdf5File *file, FieldName field, Table *table, const Table *first) {
  const char *path = NODE_PATH(dataset_name(field));
  if (!hdf5_read_table(file, path, table)) return false;
  if (table->rows == first->rows && table->columns == field_specs[field].shape) return true;
  return fail(file->status, STATUS_BAD_INPUT, "%s in %s: its shape is (%zu, %zu), and must be (%zu, %d)", path,
              file->path, table->rows, table->columns, first->rows, field_specs[field].shape);
}

bool finish_printing(Status *status) {
  return (fflush(stdout) == 0 && !ferror(stdout)) ||
         fail(status, STATUS_RUN_FAILED, "cannot write the standard output: %s", strerror(errno));
}
