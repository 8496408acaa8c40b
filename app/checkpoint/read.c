#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/checkpoint/checkpoint.h"
#include "app/checkpoint/layout.h"
#include "app/setup/share.h"
#include "physics/carried.h"

#define REFUSE(checkpoint, format, ...)                                                                         \
  ((checkpoint)->file.ok = fail((checkpoint)->file.status, STATUS_BAD_INPUT, "cannot restart from %s: " format, \
                                (checkpoint)->file.path, ##__VA_ARGS__))

static bool verify(Checkpoint *checkpoint, DatasetPaths paths, Checksum found) {
  uint32_t stored = 0;
  const Extent one = array_extent(1);
  if (!hdf5_read_part(&checkpoint->file, paths.checksum, H5T_NATIVE_UINT32, one, (Part){.extent = one}, &stored))
    return false;
  return stored == found.crc || REFUSE(checkpoint, "it is damaged: %s fails its checksum", paths.data);
}

// One that has lost only its data, or only its checksum, is damaged and not absent.
static bool is_absent(const Checkpoint *checkpoint, DatasetPaths paths) {
  return !hdf5_has(&checkpoint->file, paths.data) && !hdf5_has(&checkpoint->file, paths.checksum);
}

static bool require(Checkpoint *checkpoint, DatasetPaths paths) {
  return hdf5_has(&checkpoint->file, paths.data) || REFUSE(checkpoint, "it is damaged: %s is missing", paths.data);
}

static bool read_numbers(Checkpoint *checkpoint, const char *name, hid_t type, size_t count, void *values) {
  const DatasetPaths paths = dataset_paths(CHECKPOINT_NUMBERS, name);
  const Extent all = array_extent(count);
  return require(checkpoint, paths) &&
         hdf5_read_part(&checkpoint->file, paths.data, type, all, (Part){.extent = all}, values) &&
         verify(checkpoint, paths, checksum_extend((Checksum){0}, values, count * H5Tget_size(type)));
}

static bool check_format(Checkpoint *checkpoint) {
  Hdf5File *file = &checkpoint->file;
  double version;
  if (!hdf5_read_attribute(file, CHECKPOINT_INFO, "FormatVersion", 1, &version))
    return REFUSE(checkpoint, "it is not a checkpoint");
  if (hdf5_has(file, "/PartType0"))
    return REFUSE(checkpoint, "it is a snapshot, not a checkpoint; `file` in a [region] starts a new run from one");
  return (version >= 1 && version <= CHECKPOINT_FORMAT_VERSION && version == floor(version)) ||
         REFUSE(checkpoint, "its format version is %g, and this sph reads versions 1 to %d", version,
                CHECKPOINT_FORMAT_VERSION);
}

// NULL after a failure. Free it.
static char *read_text(Checkpoint *checkpoint, DatasetPaths paths) {
  char *text = hdf5_read_text(&checkpoint->file, paths.data);
  if (!text) REFUSE(checkpoint, "it is damaged: %s is not text", paths.data);
  if (text && verify(checkpoint, paths, checksum_extend((Checksum){0}, text, strlen(text)))) return text;
  free(text);
  return NULL;
}

static bool check_deck(Checkpoint *checkpoint, Deck *deck, Settings *settings) {
  char *earlier = read_text(checkpoint, dataset_paths(CHECKPOINT_INFO, "Settings"));
  if (earlier) keep_strain_rate(deck, settings, earlier);
  const bool fits = earlier && deck_keeps_settings(deck, earlier, checkpoint->file.path);
  free(earlier);
  return fits;
}

static void read_warnings(Checkpoint *checkpoint, Warnings *warnings) {
  const DatasetPaths paths = dataset_paths(CHECKPOINT_INFO, "Warnings");
  char *text = hdf5_has(&checkpoint->file, paths.data) ? read_text(checkpoint, paths) : NULL;
  if (text) warnings_recall(warnings, text);
  free(text);
}

bool checkpoint_open(Checkpoint *checkpoint, const char *path, Deck *deck, Settings *settings, Ranks *ranks) {
  *checkpoint = (Checkpoint){hdf5_open(path, ranks->status), ranks};
  uint64_t history[2] = {0};
  if (check_format(checkpoint) && check_deck(checkpoint, deck, settings)) {
    read_warnings(checkpoint, &deck->warnings);
    read_numbers(checkpoint, "nodes", H5T_NATIVE_INT64, 1, &checkpoint->nodes);
    read_numbers(checkpoint, "step", H5T_NATIVE_INT64, 1, &checkpoint->step);
    read_numbers(checkpoint, "time", H5T_NATIVE_DOUBLE, 1, &checkpoint->time);
    read_numbers(checkpoint, "history", H5T_NATIVE_UINT64, 2, history);
  }
  checkpoint->history = (Checksum){history[0], history[1]};
  if (checkpoint->nodes > site_limit(ranks)) {
    REFUSE(checkpoint, "its %" PRId64 " nodes pass " SITE_LIMIT_TEXT, checkpoint->nodes, MAX_NODES);
  }
  return ranks_agree(ranks);
}

void checkpoint_close(Checkpoint *checkpoint) { hdf5_close(&checkpoint->file); }

static Share own_share(const Checkpoint *checkpoint) {
  return share_of(checkpoint->nodes, checkpoint->ranks->rank, checkpoint->ranks->count);
}

int64_t checkpoint_own_nodes(const Checkpoint *checkpoint) {
  return own_share(checkpoint).end - own_share(checkpoint).first;
}

// Version 1 holds these numbers by position, in arrays.
enum { LONGEST_ARRAY = 12 };
static const struct {
  const char *name;
  int count;
  const char *members[LONGEST_ARRAY];
} old_arrays[] = {
    {"phase_seconds",
     12,
     {"seconds_decompose", "seconds_ghosts", "seconds_sort", "seconds_search", "seconds_density", "seconds_switch",
      "seconds_time_step", "seconds_gradient", "seconds_force", "seconds_energy", "seconds_advance", "seconds_totals"}},
    {"symptoms_seen", 3, {"seen_negative_gas", "seen_collapsed_step", "seen_debt"}},
};

static bool read_from_old_array(Checkpoint *checkpoint, Carried carried) {
  for (size_t a = 0; a < sizeof old_arrays / sizeof *old_arrays; a++) {
    for (int k = 0; k < old_arrays[a].count; k++) {
      if (strcmp(old_arrays[a].members[k], carried.name) != 0) continue;
      if (is_absent(checkpoint, dataset_paths(CHECKPOINT_NUMBERS, old_arrays[a].name))) return false;
      double values[LONGEST_ARRAY] = {0};
      read_numbers(checkpoint, old_arrays[a].name, H5T_NATIVE_DOUBLE, old_arrays[a].count, values);
      *carried.values = values[k];
      return true;
    }
  }
  return false;
}

static void read_carried(void *context, Carried carried) {
  Checkpoint *checkpoint = context;
  if (!carried.optional || !is_absent(checkpoint, dataset_paths(CHECKPOINT_NUMBERS, carried.name))) {
    read_numbers(checkpoint, carried.name, H5T_NATIVE_DOUBLE, carried.count, carried.values);
  } else if (!read_from_old_array(checkpoint, carried)) {
    for (int k = 0; k < carried.count; k++) carried.values[k] = carried.fallback;
  }
  if (carried.holding == HELD_IN_PARTS && checkpoint->ranks->rank > 0)
    memset(carried.values, 0, sizeof(double) * carried.count);
}

static void read_series(Checkpoint *checkpoint, Series *series, const Domain *domain) {
  int64_t count = 0;
  if (!read_numbers(checkpoint, "snapshots", H5T_NATIVE_INT64, 1, &count) ||
      !series_resize(series, (int)count, checkpoint->file.status))
    return;
  read_numbers(checkpoint, "snapshot_times", H5T_NATIVE_DOUBLE, series->count, series->times);
  for (int k = 0; k < series->count; k++) series->nodes[k] = checkpoint->nodes;
  if (has_any_flow(domain)) read_numbers(checkpoint, "snapshot_nodes", H5T_NATIVE_INT64, series->count, series->nodes);
}

static void read_field(Checkpoint *checkpoint, FieldList *fields, int index) {
  Status *status = checkpoint->file.status;
  const size_t width = field_specs[index].shape, count = fields->nodes;
  const DatasetPaths paths = dataset_paths(CHECKPOINT_FIELDS, field_specs[index].name);
  char *field = field_view(fields, index, SPACE_HOST, ACCESS_WRITE).data;
  if (field_specs[index].optional && is_absent(checkpoint, paths)) {
    for (size_t k = 0; field && k < width * fields->stride; k++) ((double *)field)[k] = field_specs[index].fallback;
    return;
  }
  uint64_t *rows = calloc(count * width + 1, sizeof *rows);
  if (!rows) fail(status, STATUS_RUN_FAILED, "out of memory while reading %s", checkpoint->file.path);
  if (rows && is_ok(status) && require(checkpoint, paths) &&
      hdf5_read_part(&checkpoint->file, paths.data, field_type(index), table_extent(checkpoint->nodes, width),
                     (Part){{own_share(checkpoint).first}, table_extent(count, width)}, rows)) {
    for (size_t i = 0; i < count; i++) {
      for (size_t c = 0; c < width; c++)
        memcpy(field + sizeof *rows * (c * fields->stride + i), &rows[i * width + c], sizeof *rows);
    }
  }
  const Checksum found = checksum_over_ranks(checkpoint->ranks, rows, rows ? sizeof *rows * count * width : 0);
  if (is_ok(status)) verify(checkpoint, paths, found);
  free(rows);
}

bool checkpoint_load(Checkpoint *checkpoint, Simulation *simulation, Series *series) {
  simulation->step = checkpoint->step;
  simulation_visit_carried(simulation, read_carried, checkpoint);
  read_series(checkpoint, series, &simulation->settings.domain);
  for (int index = 0; index < FIELD_COUNT && ranks_agree(checkpoint->ranks); index++) {
    if (field_is_carried(&simulation->fields, index)) read_field(checkpoint, &simulation->fields, index);
  }
  return ranks_agree(checkpoint->ranks) && simulation_resume(simulation);
}

bool checkpoint_recall_probes(Checkpoint *checkpoint, ProbeMark *marks, int count) {
  int64_t stored = 0;
  if (!count || is_absent(checkpoint, dataset_paths(CHECKPOINT_NUMBERS, "probes"))) return true;
  if (!read_numbers(checkpoint, "probes", H5T_NATIVE_INT64, 1, &stored)) return false;
  ProbeMark *earlier = calloc(stored, sizeof *earlier);
  if (!earlier)
    return fail(checkpoint->file.status, STATUS_RUN_FAILED, "out of memory while reading %s", checkpoint->file.path);
  const bool read = read_numbers(checkpoint, "probe_marks", H5T_NATIVE_UINT64, MARK_WORDS * stored, earlier);
  for (int k = 0; read && k < stored; k++) {
    for (int p = 0; p < count; p++) {
      if (marks[p].identity == earlier[k].identity) marks[p] = earlier[k];
    }
  }
  free(earlier);
  return read;
}
