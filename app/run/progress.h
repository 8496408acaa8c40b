// The progress line: redrawn in place on a terminal, and printed now and then to anything else.
#pragma once
#include "app/run/stop.h"

typedef struct {
  const Schedule *schedule;
  const Simulation *simulation;
  bool terminal, drawn;
  double start, last, deadline;  // wall seconds
  int64_t first_step;
  double dt;  // the latest that no output time cut short; 0 before there is one
} Progress;

Progress progress_start(const Schedule *schedule, Clock clock, const Simulation *simulation);

// An estimate of the steps from `time`, which `step` steps have reached, to `end_time`, if the latest step is `dt`.
double steps_to_reach(double end_time, double time, double step, double dt);

// Call it after every step. Prints the line if it is time to, or the step was the last.
void progress_show(Progress *progress, bool last);
void progress_end(const Progress *progress);
