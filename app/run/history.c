#include "app/run/history.h"

#include <inttypes.h>
#include <string.h>

#include "app/run/folder.h"

#define COLUMNS                                                                                         \
  "step,time,dt,dt_limit,kinetic_energy,internal_energy,total_energy,momentum_x,momentum_y,momentum_z," \
  "external_work,energy_error"

bool history_open(History *history, const char *folder, Checksum kept, bool has_potential, Status *status) {
  const char *heading = has_potential ? COLUMNS ",potential_energy\n" : COLUMNS "\n";
  history->has_potential = has_potential;
  // Kept rows cannot gain columns, since the checkpoint knows them by their checksum.
  history->has_work = !kept.bytes || journal_starts_with(folder, HISTORY_FILE,
                                                         checksum_extend((Checksum){0}, heading, strlen(heading)));
  return journal_open(&history->journal, folder, HISTORY_FILE, kept, heading, status);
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
  return journal_append(&history->journal, row, status);
}
