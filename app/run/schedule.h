// When a run writes snapshots and checkpoints, and when it ends.
#pragma once
#include "app/deck/deck.h"
#include "physics/keys.h"

// clang-format off
#define STOP_KEYS(KEY) \
  KEY(end_time, double, INFINITY, FREE, NUMBER(NOT_NEGATIVE)) \
  KEY(max_steps, int64_t, -1, FREE, INTEGER(0, INT64_MAX)) \
  KEY(wall_time, double, INFINITY, FREE, NUMBER(NOT_NEGATIVE)) /* seconds */
#define INTERVAL_KEYS(KEY) KEY(interval, double, 0, FREE, NUMBER(POSITIVE))
#define OUTPUT_KEYS(KEY) \
  KEY(checkpoint_every, double, 1800, FREE, NUMBER(NOT_NEGATIVE)) /* seconds */ \
  KEY(snapshots, bool, true, FREE, BOOLEAN)
// clang-format on

typedef struct {
  STOP_KEYS(KEY_MEMBER)
  INTERVAL_KEYS(KEY_MEMBER)
  OUTPUT_KEYS(KEY_MEMBER)
  const double *times;
  int time_count;
} Schedule;

// From [run] and [output]. Errors go to the deck's status.
Schedule schedule_read(Deck *deck);

// Warns of output times that the run will not reach.
void schedule_warn(const Schedule *schedule, Deck *deck);

// Refuses an end that lies before a checkpoint's step or time, and warns of one that lies on it.
bool schedule_continues(const Schedule *schedule, Deck *deck, int64_t step, double time);

// The first output time after `time`, or end_time if that comes first or differs from it by round-off alone.
double schedule_next_goal(const Schedule *schedule, double time);
