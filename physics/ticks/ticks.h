// Individual time steps (docs/method.md). Time advances by ticks. In each, some nodes *close* their steps, and the
// sleepers in their reach, the *fringe*, book their share of the kicks.
#pragma once
#include "physics/simulation.h"
#include "physics/time_step/time_step.h"

// The fields by which a tick's nodes are sorted and searched.
enum { PLACE_ID, PLACE_POSITION, PLACE_SCALE, PLACE_ASLEEP, PLACE_COUNT };

// Finds a tick's nodes, by way of the bounds of blocks of consecutive ones. Nothing in it changes a result.
typedef struct {
  FieldList places;
  Buffer sources;  // ints: the index of each among all this rank's nodes
  Buffer bounds, blocks, masks;
  int listed;    // of the blocks
  bool bounded;  // the bounds are those of the nodes as they are
  double wear;   // the work of the ticks since the nodes were put in order, if all ranks were as busy as the busiest
} Roll;

typedef struct {
  // physics/carried.c lists these.
  double running;             // 1 if the next step is a tick, else 0
  double count;               // since all nodes last closed together
  double fastest, limit;      // the greatest closing rate, and the Limit behind it
  double range[RANGE_COUNT];  // of all states since then
  double lead, rest;          // see pace.c
  double work, busiest;       // of the ticks since then: on the mean rank, and on the busiest

  Roll roll;
  FieldList nodes;  // those of the tick in progress
  int closing;      // the first of them
} Ticks;

// When a tick starts and ends. A node closes if its step must end before the horizon.
typedef struct {
  double start, length, end, horizon;
} Tick;

void ticks_create(Simulation *simulation);
void ticks_free(Ticks *ticks);

// tick.c. With all nodes at one time, and the scratch of their last evaluation at hand, sets their limits.
void start_ticks(Simulation *simulation, double time);
// Returns the time at which it ends.
double take_tick(Simulation *simulation, double goal_time);

// pace.c
// After a global step in which about this many nodes would have closed: whether to go on with ticks. At a goal, all
// would have.
bool ticks_would_pay(Simulation *simulation, double closings, bool at_goal);
void note_cost_of_tick(Simulation *simulation, double closings, double fringe);
static inline bool ticks_are_behind(const Ticks *ticks) { return ticks->lead < 0; }
void stop_ticks(Ticks *ticks);

// roll.c
// Puts the nodes in curve order, and shares them among the ranks: evenly if all are to close.
void reorder_nodes(Simulation *simulation, Tick tick, bool evenly);
// Sets the places and the sources, and takes Neighbors as far as its ghosts.
void choose_nodes(Simulation *simulation, Tick tick);
void choose_all_nodes(Simulation *simulation, Tick tick);
// Once the nodes have changed. Returns this rank's greatest closing rate.
double renew_bounds(Simulation *simulation, double time);

typedef struct {
  HydroView hydro;
  View trial[STATE_END];
  Tick tick;
  int closing;
} TickArgs;
DECLARE_KERNEL(predict_motion, TickArgs)
DECLARE_KERNEL(predict_matter, TickArgs)
DECLARE_REDUCTION(close_nodes, TickArgs)  // with the results of an advance

typedef struct {
  View row_length;
} RowCountArgs;
DECLARE_REDUCTION(count_rows_in_use, RowCountArgs)
