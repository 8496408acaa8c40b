// Why a run ends, and the reasons that come from outside it: a signal or the clock.
#pragma once
#include "app/run/schedule.h"
#include "physics/simulation.h"

// The first that applies is the reason given.
typedef enum { STOP_NOT_YET, STOP_END_TIME, STOP_MAX_STEPS, STOP_SIGNAL, STOP_WALL_TIME } Stop;
extern const char *const stop_names[];

static inline bool is_interruption(Stop stop) { return stop == STOP_SIGNAL || stop == STOP_WALL_TIME; }

// For set-up, which has nothing to save: SIGTERM, SIGINT, SIGHUP and SIGXCPU end the process at once. SIGUSR1 and
// SIGUSR2, which warn of an end to come, ask for a stop.
void quit_on_signals(void);

// From now on all of these ask for a stop. A second SIGINT, some seconds later, ends the process.
void stop_on_signals(void);

// Wall seconds: of the start of the process, and of the latest checkpoint.
typedef struct {
  double started, saved;
} Clock;

typedef struct {
  Stop stop;
  bool checkpoint;
} Due;

// What is due before the next step. All ranks call it together, and get the same answer.
Due what_is_due(const Schedule *schedule, Clock clock, const Simulation *simulation);
