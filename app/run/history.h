// history.csv: one row a step.
#pragma once
#include "app/run/journal.h"
#include "physics/simulation.h"

typedef struct {
  Journal journal;
  bool has_work;  // false for a continued file that began without external_work and energy_error
  bool has_potential;
} History;

bool history_open(History *history, const char *folder, Checksum kept, bool has_potential, Status *status);
bool history_append(History *history, const Simulation *simulation, Status *status);
