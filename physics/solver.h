// The parts of a simulation that only physics/ sees.
#pragma once
#include "neighbor/neighbors.h"
#include "physics/flows/flows.h"
#include "physics/gravity/gravity.h"
#include "physics/schemes/scheme.h"
#include "physics/simulation.h"
#include "physics/ticks/ticks.h"

// Exponents of two.
typedef struct {
  int mass, length, time;
} Units;

// What a step measures as it ends, over all ranks, for the next one's rebuild.
typedef struct {
  bool is_current;  // clear it if the nodes change between steps
  double survey[SURVEY_COUNT], range[RANGE_COUNT];
} Outlook;

// The results of an advance, which may come as late as the totals.
enum { MOST_ADVANCES = 3 };
typedef struct {
  double result[ADVANCE_RESULTS];
  bool is_trial;
} Advanced;

// physics/carried.c lists the members that outlive a step.
struct Solver {
  HydroView constants;  // without its views
  FieldSpec specs[FIELD_COUNT];
  NodeSet all;       // of the simulation's fields
  FieldList *nodes;  // those that kernels get: all, or a tick's
  FieldList trial;   // a second state, at which derivatives are evaluated
  Neighbors neighbors;
  PairwiseField pair_force;
  bool single;  // the passes of this step run in single precision, in these units
  Units units;
  Buffer materials, tables, wsum_table;
  double viscous_bound, conduction_bound;  // on 1 / dt, in units of c / h
  double frame_velocity[3];                // the middle of the range of velocities, walls included
  double own_work;                         // this rank's part of external_work
  double previous_dt;                      // before it was cut to land on a goal
  double evaluation_time, switch_time;     // of the latest derivatives, and of those that the switch last saw
  Ticks ticks;
  GravityTree tree;
  Flows flows;
  Outlook outlook;
  Advanced advanced[MOST_ADVANCES];
  int advanced_count;
};

typedef enum { AT_CURRENT, AT_TRIAL } StateName;

// Some of the fields, at one of the two states.
HydroView hydro_view(Simulation *simulation, StateName state, FieldUse use);

// To write, in the form that an advance takes.
void view_state(Simulation *simulation, StateName state, View to[STATE_END]);
void fill_if_present(Simulation *simulation, int index, double value);

// For kernels outside the step, which get all that outlives one.
static inline FieldUse changing(unsigned roles) {
  return (FieldUse){.read_roles = ~(unsigned)ROLE_SCRATCH, .written_roles = roles};
}

// Ends the phase in progress, so that the phases' timers add up to the step's.
#define PHASE_NONE PHASE_COUNT
void begin_phase(Simulation *simulation, Phase phase);
static inline Phase first_phase(const Simulation *simulation) {
  return simulation->executor->ranks->count > 1 ? PHASE_DECOMPOSE : PHASE_GHOSTS;
}

// step.c
void rebuild_pairs(Simulation *simulation);
void run_stages(Simulation *simulation, Occasion when, StateName state, double tau);
// Gravity and damping, for the first `closing` nodes, whose steps have just ended with a step or tick of this length.
void apply_outer_forces(Simulation *simulation, int closing, double length, double time);

// flows.c. The last removes the nodes that have left, adds those that are due, and says if there were any.
void flows_create(Simulation *simulation);
void flows_before_sums(Simulation *simulation);
void flows_after_stages(Simulation *simulation, Occasion when, StateName state);
bool flows_cross_faces(Simulation *simulation);

// totals.c
void update_totals(Simulation *simulation);
void measure_ranges(Simulation *simulation, double *range);
// Of this rank's nodes, or the first of them. The results come with executor_collect.
void start_totals(Simulation *simulation, double total[TOTAL_COUNT]);
void start_ranges(Simulation *simulation, int nodes, double *range);
// By what a tick added to each sum, over all ranks; but the work is all so far.
void change_totals(Simulation *simulation, const double change[TOTAL_SUMS], double most_minus_gas_energy);
// Waits for the results of the advances so far, and fails if one was not finite.
void book_advances(Simulation *simulation);
// Brings back the nodes that crossed a face, and sets the totals and the outlook: without outer forces, in one
// wait and one collective.
void close_step(Simulation *simulation, double time);

// time_step.c. From this rank's votes, the second sets dt and dt_limit, and returns the time at which the step ends.
void cast_votes(Simulation *simulation, int nodes, double vote[VOTE_COUNT]);
double choose_time_step(Simulation *simulation, double vote[VOTE_COUNT], double goal_time);
// The same from the greatest rate over the ranks, its limit, and the rate of LIMIT_SPEED.
double fit_time_step(Simulation *simulation, double rate, Limit limit, double speed_rate, double goal_time);
Limit strictest_limit(const double rate[LIMIT_COUNT]);
void set_stability_bounds(Simulation *simulation);

// units.c
double widest_support(const HydroView *hydro, const double range[RANGE_COUNT]);
void choose_units(Simulation *simulation, const double range[RANGE_COUNT]);
void convert_to_units(const Solver *solver, PassArgs *args);

// health.c
void measure_reserve(Simulation *simulation);
// Among nodes whose material has all of `traits`. The values are on the host, one for each of this rank's nodes.
Census census_below(Simulation *simulation, const double *values, double threshold, unsigned traits);
void note_symptom(Health *health, Symptom symptom, Census census);

// diagnosis.c
unsigned long long node_id(Simulation *simulation, int node);
// Fails, naming the first field and node with a value that is not finite.
void report_not_finite(Simulation *simulation);
