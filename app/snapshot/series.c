#include "app/snapshot/series.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool series_name_file(const Series *series, const char *tag, int index, SafeFile *file, Status *status) {
  char suffix[32];
  snprintf(suffix, sizeof suffix, "%s" SNAPSHOT_SUFFIX, tag, index);
  return safe_file_name(file, series->folder, series->name, suffix, status);
}

bool series_resize(Series *series, int count, Status *status) {
  double *times = reallocarray(series->times, (size_t)count + 1, sizeof *times);
  if (times) series->times = times;
  int64_t *nodes = reallocarray(series->nodes, (size_t)count + 1, sizeof *nodes);
  if (nodes) series->nodes = nodes;
  if (!times || !nodes) return fail(status, STATUS_RUN_FAILED, "out of memory for the list of snapshots");
  series->count = count;
  return true;
}

static bool ends_at(const Series *series, double time) {
  return series->count && series->times[series->count - 1] == time;
}

bool series_add(Series *series, const Simulation *simulation, Status *status) {
  if (ends_at(series, simulation->time) || !series_resize(series, series->count + 1, status)) return false;
  series->times[series->count - 1] = simulation->time;
  series->nodes[series->count - 1] = simulation->nodes;
  return true;
}

// The grid comes first, while unified memory is still on the device.
bool series_write_last(Series *series, Simulation *simulation, Status *status) {
  SafeFile file;
  if (series->grid.field_count && !(series_name_file(series, GRID_TAG, series->count - 1, &file, status) &&
                                    grid_write(&file, simulation, &series->grid, status)))
    return false;
  if (!series_name_file(series, "", series->count - 1, &file, status) ||
      !snapshot_write(&file, simulation, &series->run_info, status))
    return false;
  return series_list_last(series, simulation, status);
}

bool series_resume(Series *series, Simulation *simulation, Status *status) {
  Ranks *ranks = simulation->executor->ranks;
  SafeFile last;
  int64_t missing = ranks->rank == 0 && ends_at(series, simulation->time) &&
                    series_name_file(series, "", series->count - 1, &last, status) && access(last.path, F_OK) != 0;
  if (!ranks_sum_integers(ranks, &missing, 1)) return false;
  // To make it now would change the run.
  if (missing && !simulation_is_level(simulation)) series->count--, missing = 0;
  return missing ? series_write_last(series, simulation, status) : series_list(series, simulation, status);
}
