// All that a deck and the command line ask for, read and checked.
#pragma once
#include "app/options.h"
#include "app/run/gauges.h"
#include "app/run/schedule.h"
#include "app/setup/setup.h"
#include "app/snapshot/grid.h"
#include "app/verify/verify.h"

typedef struct {
  Deck deck;
  const char *name, *folder, *checkpoint_path;
  const char *material_names;  // one a line
  Schedule schedule;
  Settings settings;
  Grid grid;
  Gauges gauges;
  ExecutionOptions execution;
  Setup setup;
  Verification *verification;
} Problem;

// Reads every section. The problem must not move; free its deck whatever the outcome.
bool problem_read(Problem *problem, const Options *options, Status *status);

// NULL if the run fits. All ranks call it together, and get the same answer.
const char *memory_shortfall(Problem *problem, Executor *executor);

void print_opening(const Problem *problem, const Executor *executor);

// The node count, the memory needed and every setting in force.
void print_check(Problem *problem, const Executor *executor);

void warn_of_poor_occupancy(const Executor *executor, Warnings *warnings);
