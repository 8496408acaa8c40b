// The run in figures: report.json and the closing summary.
#pragma once
#include "app/verify/verify.h"
#include "physics/simulation.h"

// Of one figure, over the ranks.
typedef struct {
  double least, mean, greatest;
} Spread;

// Wall seconds of this process.
typedef struct {
  double setup, output, total;
} Durations;

typedef struct {
  const char *name;
  const Simulation *simulation;
  const Verification *verification;
  const char *stop;  // why the run ended
  Deck *deck;
  Durations durations;

  // Set by outcome_combine.
  Spread seconds[PHASE_COUNT], halo, peak_memory_bytes, peak_device_bytes;
  Traffic traffic;  // of all ranks
} Outcome;

// All ranks call it together. Then any one can write and print the report.
bool outcome_combine(Outcome *outcome);

bool report_write(const char *folder, const Outcome *outcome, Status *status);
void report_print(const Outcome *outcome);
