#include "app/run/history.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "app/run/folder.h"

#define COLUMNS                                                                                         \
  "step,time,dt,dt_limit,kinetic_energy,internal_energy,total_energy,momentum_x,momentum_y,momentum_z," \
  "external_work,energy_error"

// Of the file's first bytes, as many as it has. They are also written to `copy`, unless that is NULL.
static Checksum read_start(const char *path, uint64_t bytes, FILE *copy) {
  Checksum found = {0};
  FILE *file = fopen(path, "r");
  char block[1 << 16];
  for (size_t read = 1; file && read > 0 && found.bytes < bytes;) {
    read = fread(block, 1, bytes - found.bytes < sizeof block ? bytes - found.bytes : sizeof block, file);
    if (copy) read = fwrite(block, 1, read, copy);
    found = checksum_extend(found, block, read);
  }
  if (file) fclose(file);
  return found;
}

bool history_starts_with(const char *folder, Checksum seen) {
  char path[PATH_MAX];
  return folder_path(path, folder, HISTORY_FILE, &(Status){0}) &&
         checksums_agree(read_start(path, seen.bytes, NULL), seen);
}

// A row goes out at once, so that the file can be watched, and whole or not at all.
static bool write_row(History *history, const char *row, Status *status) {
  const size_t bytes = strlen(row);
  if (fwrite(row, 1, bytes, history->file) == bytes) {
    history->written = checksum_extend(history->written, row, bytes);
    return true;
  }
  safe_file_fail(&history->target, status);
  if (ftruncate(fileno(history->file), (off_t)history->written.bytes) != 0) safe_file_fail(&history->target, status);
  return false;
}

bool history_open(History *history, const char *folder, Checksum kept, bool has_potential, Status *status) {
  const char *heading = has_potential ? COLUMNS ",potential_energy\n" : COLUMNS "\n";
  history->has_potential = has_potential;
  SafeFile *target = &history->target;
  if (!safe_file_name(target, folder, HISTORY_FILE, "", status)) return false;
  history->file = fopen(target->temporary, "w");
  if (!history->file) return safe_file_fail(target, status);
  setvbuf(history->file, NULL, _IONBF, 0);
  // Kept rows cannot gain columns, since the checkpoint knows them by their checksum.
  history->has_work =
      !kept.bytes || history_starts_with(folder, checksum_extend((Checksum){0}, heading, strlen(heading)));
  if (kept.bytes) {
    history->written = read_start(target->path, kept.bytes, history->file);
    return safe_file_finish(target, checksums_agree(history->written, kept) || safe_file_fail(target, status), status);
  }
  return safe_file_finish(target, write_row(history, heading, status), status);
}

bool history_append(History *history, const Simulation *simulation, Status *status) {
  const Totals *totals = &simulation->totals;
  char work[64] = "", potential[32] = "";
  if (history->has_potential) snprintf(potential, sizeof potential, ",%.17g", totals->potential);
  if (history->has_work)
    snprintf(work, sizeof work, ",%.17g,%.17g", simulation->external_work, simulation_energy_error(simulation));
  char row[512];
  snprintf(row, sizeof row, "%" PRId64 ",%.17g,%.17g,%s,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g%s%s\n", simulation->step,
           simulation->time, simulation->dt, simulation->dt_limit, totals->kinetic, totals->internal,
           totals->kinetic + totals->internal + totals->potential, totals->momentum[0], totals->momentum[1],
           totals->momentum[2], work, potential);
  return write_row(history, row, status);
}

bool history_flush(History *history, Status *status) {
  return fsync(fileno(history->file)) == 0 || safe_file_fail(&history->target, status);
}

bool history_close(History *history, Status *status) {
  return !history->file || fclose(history->file) == 0 || safe_file_fail(&history->target, status);
}
