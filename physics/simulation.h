// A set of nodes and the step that advances them: all that app/ sees of the physics.
#pragma once
#include "kernels/executor.h"
#include "physics/fields.h"
#include "physics/health.h"
#include "physics/phases.h"
#include "physics/settings.h"

// On one rank: node indices are ints, and ghosts need room too.
#define MAX_NODES 1500000000LL

typedef struct {
  double kinetic, internal, absolute_internal, momentum[3];
  double potential, absolute_momentum, mass, nodes_at_h_max, nodes_off_table;
  double least_gas_energy;  // specific, and 0 if none is negative
} Totals;

// What this rank's steps have moved: between host and device, and to other ranks.
typedef struct {
  double transfer_bytes, bytes_sent, messages_sent;
  double collectives;  // the same on all ranks
} Traffic;

typedef struct Solver Solver;

typedef struct {
  Settings settings;
  Executor *executor;
  FieldList fields;      // this rank's nodes, without ghosts; which they are, and their order, change every step
  int64_t nodes;         // of all ranks
  bool nodes_are_whole;  // false if a step failed while this rank moved or sorted them

  // physics/carried.c lists those of the rest that a checkpoint needs.
  int64_t step;
  double time, dt;
  const char *dt_limit;  // what set the last dt
  Totals totals, initial_totals;
  double external_work;  // of uniform gravity, fixed-velocity nodes, damping and flow faces, so far
  double greatest_id;    // so far, with inflow
  double energy_scale;   // the largest sum of kinetic and absolute internal energy so far, or the first of another kind
  double momentum_scale;  // the largest sum of m |v| so far
  double node_updates;    // steps of one node, so far
  double possible_steps;  // what the global steps would have cost as individual ones, in global steps
  double neighbor_sum;    // of each step's mean neighbour count
  double pair_imbalance;  // the most that a rank's pair list has been, over the ranks' mean
  double halo_sum;        // of this rank, over the steps; 0 for a lone rank
  double most_at_h_max;   // nodes, after any one step
  double most_off_table;
  Health health;
  Traffic traffic;
  double seconds[PHASE_COUNT];

  Solver *solver;
} Simulation;

// All ranks make these calls together. `nodes` is this rank's share, which may be any of them, or none.
// Errors go to the executor's status. The simulation must not move afterwards; free it whatever the outcome.
bool simulation_create(Simulation *simulation, Executor *executor, const Settings *settings, int nodes);
void simulation_free(Simulation *simulation);

// Call once ID, MATERIAL, MASS, POSITION, VELOCITY, DENSITY, ENERGY and a guess of INVERSE_H are written, with zeros
// in unused axes; and STRESS, PLASTIC_STRAIN and DAMAGE where the run has them. Settles the smoothing scale, sums the
// density where that is asked for, and sets the rest.
bool simulation_start(Simulation *simulation);

// Takes one step. It does not pass `goal_time` (which may be INFINITY), and lands on it exactly.
bool simulation_step(Simulation *simulation, double goal_time);

// Between individual steps, nodes are at different times, and a snapshot would be of no use. Closing their books brings
// them level, but changes what follows; so save a checkpoint first.
bool simulation_is_level(const Simulation *simulation);
bool simulation_close_books(Simulation *simulation);

// The first key whose value rules out individual steps; or NULLs.
typedef struct {
  const char *section, *key;
} KeyName;
KeyName obstacle_to_individual_steps(const Settings *settings, const ExecutionOptions *options);

// After a step, completes health.news. Returns false if the kinetic energy is paid for by negative internal energy.
bool simulation_examine(Simulation *simulation);
Census simulation_negative_gas(Simulation *simulation);

double simulation_energy_error(const Simulation *simulation);

// The memory that a run of this size needs in the space where kernels run. Allocates nothing.
double simulation_bytes_needed(const Executor *executor, const Settings *settings, int64_t nodes);

// Names the passes whose form has no code of its own, and returns their count.
enum { MOST_PASSES = 8 };
int simulation_general_passes(const Executor *executor, const Settings *settings, const char *names[MOST_PASSES]);
