#include <stdlib.h>
#include <string.h>

#include "app/checkpoint/checkpoint.h"
#include "app/checkpoint/layout.h"
#include "app/files/rows.h"
#include "app/files/shared_file.h"
#include "physics/carried.h"

// Every rank goes through the layout, since some numbers are summed on the way; only the first has a file.
typedef struct {
  Hdf5File file;
  Ranks *ranks;
} Layout;

static void write_checksum(Layout *layout, DatasetPaths paths, const void *data, size_t bytes) {
  const uint32_t crc = checksum_extend((Checksum){0}, data, bytes).crc;
  hdf5_write_dataset(&layout->file, paths.checksum, H5T_NATIVE_UINT32, array_extent(1), &crc);
}

static void write_numbers(Layout *layout, const char *name, hid_t type, size_t count, const void *values) {
  const DatasetPaths paths = dataset_paths(CHECKPOINT_NUMBERS, name);
  hdf5_write_dataset(&layout->file, paths.data, type, array_extent(count), values);
  write_checksum(layout, paths, values, count * H5Tget_size(type));
}

static void write_text(Layout *layout, const char *name, const char *text) {
  const DatasetPaths paths = dataset_paths(CHECKPOINT_INFO, name);
  hdf5_write_text(&layout->file, paths.data, text);
  write_checksum(layout, paths, text, strlen(text));
}

static void write_carried(void *context, Carried carried) {
  Layout *layout = context;
  double values[carried.count];
  const int sharers = carried.holding == HELD_APART ? layout->ranks->count : 1;
  for (int k = 0; k < carried.count; k++) values[k] = carried.values[k] / sharers;
  if (carried.holding != HELD_ALIKE) ranks_reduce(layout->ranks, values, carried.count, 0);
  write_numbers(layout, carried.name, H5T_NATIVE_DOUBLE, carried.count, values);
}

static void write_info(Layout *layout, Deck *deck) {
  const int32_t version = CHECKPOINT_FORMAT_VERSION;
  hdf5_write_attribute(&layout->file, CHECKPOINT_INFO, "FormatVersion", H5T_NATIVE_INT32, scalar_extent(), &version);
  hdf5_write_text_attribute(&layout->file, CHECKPOINT_INFO, "Version", SPH_VERSION);
  write_text(layout, "Deck", deck->text);
  write_text(layout, "Overrides", deck->overrides);
  write_text(layout, "Settings", fixed_settings(deck));
  char *warnings = warnings_as_text(&deck->warnings);
  if (warnings && *warnings) write_text(layout, "Warnings", warnings);
  free(warnings);
}

// All of the file but its rows and their checksums.
static void lay_out(const SafeFile *target, Simulation *simulation, Deck *deck, const Series *series, Marks marks) {
  Ranks *ranks = simulation->executor->ranks;
  Layout layout = {{.id = H5I_INVALID_HID}, ranks};
  if (ranks->rank == 0 && is_ok(ranks->status)) layout.file = hdf5_create_checked(target, ranks->status);
  const char *const groups[] = {CHECKPOINT_INFO, CHECKPOINT_NUMBERS, CHECKPOINT_FIELDS};
  hdf5_write_group(&layout.file, CHECKPOINT_CHECKSUMS);
  for (size_t k = 0; k < sizeof groups / sizeof *groups; k++) {
    const DatasetPaths paths = dataset_paths(groups[k], "");
    hdf5_write_group(&layout.file, paths.data), hdf5_write_group(&layout.file, paths.checksum);
  }
  write_info(&layout, deck);
  write_numbers(&layout, "nodes", H5T_NATIVE_INT64, 1, &simulation->nodes);
  write_numbers(&layout, "step", H5T_NATIVE_INT64, 1, &simulation->step);
  write_numbers(&layout, "history", H5T_NATIVE_UINT64, 2, (uint64_t[]){marks.history.bytes, marks.history.crc});
  if (marks.probe_count) {
    write_numbers(&layout, "probes", H5T_NATIVE_INT64, 1, &(int64_t){marks.probe_count});
    write_numbers(&layout, "probe_marks", H5T_NATIVE_UINT64, (size_t)MARK_WORDS * marks.probe_count, marks.probes);
  }
  write_numbers(&layout, "snapshots", H5T_NATIVE_INT64, 1, &(int64_t){series->count});
  write_numbers(&layout, "snapshot_times", H5T_NATIVE_DOUBLE, series->count, series->times);
  if (has_any_flow(&simulation->settings.domain))
    write_numbers(&layout, "snapshot_nodes", H5T_NATIVE_INT64, series->count, series->nodes);
  simulation_visit_carried(simulation, write_carried, &layout);

  for (int index = 0; index < FIELD_COUNT; index++) {
    if (!field_is_carried(&simulation->fields, index)) continue;
    const DatasetPaths paths = dataset_paths(CHECKPOINT_FIELDS, field_specs[index].name);
    hdf5_reserve_dataset(&layout.file, paths.data, field_type(index),
                         table_extent(simulation->nodes, field_specs[index].shape));
    hdf5_reserve_dataset(&layout.file, paths.checksum, H5T_NATIVE_UINT32, array_extent(1));
  }
  if (hdf5_close(&layout.file)) safe_file_claim_space(target, ranks->status);
}

static void write_field(SharedFile *file, FieldList *fields, int index, Rows *rows) {
  const int width = field_specs[index].shape;
  const void *values =
      rows_collect(rows, field_view(fields, index, SPACE_HOST, ACCESS_READ).data, width, fields->stride);
  if (!values) return;
  const uint32_t crc = checksum_over_ranks(rows->ranks, values, sizeof(double) * width * rows->count).crc;
  const DatasetPaths paths = dataset_paths(CHECKPOINT_FIELDS, field_specs[index].name);
  shared_file_write(file, paths.data, field_type(index), (Part){{rows->first}, table_extent(rows->count, width)},
                    values);
  shared_file_write(file, paths.checksum, H5T_NATIVE_UINT32, (Part){.extent = array_extent(rows->ranks->rank == 0)},
                    &crc);
}

bool checkpoint_write(const SafeFile *target, Simulation *simulation, Deck *deck, const Series *series, Marks marks) {
  Ranks *ranks = simulation->executor->ranks;
  FieldList *fields = &simulation->fields;
  Shape widest = SHAPE_SCALAR;
  for (int index = 0; index < FIELD_COUNT; index++) {
    if (field_is_carried(fields, index) && field_specs[index].shape > widest) widest = field_specs[index].shape;
  }
  Rows rows = rows_plan(ranks, identity_on_host(fields, ID, ACCESS_READ), fields->nodes, (int)widest);
  lay_out(target, simulation, deck, series, marks);
  SharedFile file = shared_file_open(target, ranks);
  for (int index = 0; index < FIELD_COUNT; index++) {
    if (field_is_carried(fields, index)) write_field(&file, fields, index, &rows);
  }
  rows_free(&rows);
  return shared_file_finish(&file);
}
