// The snapshots of one run, NAME_0000.hdf5 onwards, and NAME.xmf, which lists them. Its grids are named alike.
#pragma once
#include "app/files/growing_xml.h"
#include "app/snapshot/grid.h"
#include "app/snapshot/snapshot.h"

// Follows NAME in the names of the grids' files.
#define GRID_TAG "_grid"
#define SNAPSHOT_SUFFIX "_%04d.hdf5"

// It starts with its first four members. The folder must exist before the first write. Free its arrays at the end.
typedef struct {
  const char *folder, *name;
  RunInfo run_info;
  Grid grid;
  int count;
  double *times;
  int64_t *nodes;    // in each
  XmlRoom rooms[2];  // in the .xmf of the snapshots, and of the grids
} Series;

// The tag is GRID_TAG or "".
bool series_name_file(const Series *series, const char *tag, int index, SafeFile *file, Status *status);

// Leaves any new entries unset.
bool series_resize(Series *series, int count, Status *status);

// Gives the next number to the present time. Returns false if the series ends at it already, or after a failure.
bool series_add(Series *series, const Simulation *simulation, Status *status);

// All ranks make the remaining calls together. A failure is STATUS_RUN_FAILED and leaves no partial file.

// Writes the last snapshot and grid, and adds each to its .xmf.
bool series_write_last(Series *series, Simulation *simulation, Status *status);

// Adds them, at a cost that on average does not grow with their count.
bool series_list_last(Series *series, const Simulation *simulation, Status *status);

// Writes each .xmf anew, listing the files that exist, with no room for more.
bool series_list(Series *series, const Simulation *simulation, Status *status);

// After a restart: writes the snapshot of the checkpoint's own time, if that was due and is missing, and each .xmf.
bool series_resume(Series *series, Simulation *simulation, Status *status);
