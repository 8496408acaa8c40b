// history.csv: one row a step.
#pragma once
#include <stdio.h>

#include "app/checkpoint/checksum.h"
#include "app/files/safe_file.h"
#include "physics/simulation.h"

typedef struct {
  FILE *file;
  SafeFile target;
  Checksum written;
  bool has_work;  // false for a continued file that began without external_work and energy_error
  bool has_potential;
} History;

// Whether the folder's history starts with the bytes that a checkpoint saw.
bool history_starts_with(const char *folder, Checksum seen);

// Starts a new file: with the `kept` bytes of the folder's history or, if they are none, with the heading.
bool history_open(History *history, const char *folder, Checksum kept, bool has_potential, Status *status);
bool history_append(History *history, const Simulation *simulation, Status *status);

// Waits until the rows are on the disk.
bool history_flush(History *history, Status *status);

// Does nothing to a history that is zeros or failed to open.
bool history_close(History *history, Status *status);
