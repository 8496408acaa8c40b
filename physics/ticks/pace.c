// A tick costs more for each node than a global step does, so a run takes ticks only while they pay. The choice follows
// from counts and never from clocks, so that it is the same on any machine.
#include "physics/solver.h"

// In global steps of one node.
#define COST_OF_CLOSING 1.3
#define COST_OF_FRINGE 0.6
#define COST_OF_TICK 200.0
#define COST_IN_TREE 0.05  // of every node

// The lead is the work that the ticks have saved lately, in global steps of all nodes. When it is spent, the run rests
// from them for some steps.
#define FIRST_LEAD 0.5
#define MOST_LEAD 4.0
enum { STEPS_OF_REST = 32 };

static double cost_of_tick(const Simulation *simulation, double closings, double fringe) {
  return (COST_OF_CLOSING * closings + COST_OF_FRINGE * fringe + COST_OF_TICK) / (double)simulation->nodes +
         (simulation->solver->constants.features & SELF_GRAVITY ? COST_IN_TREE : 0);
}

bool ticks_would_pay(Simulation *simulation, double closings, bool at_goal) {
  Ticks *ticks = &simulation->solver->ticks;
  const double usual_fringe = closings * (1 - closings / (double)simulation->nodes);
  const double cost = closings > 0 ? cost_of_tick(simulation, closings, usual_fringe) : 1;
  simulation->possible_steps += at_goal ? 1 : fmin(cost, 1);
  ticks->rest = fmax(0, ticks->rest - 1);
  ticks->lead = FIRST_LEAD;
  return (simulation->solver->constants.features & INDIVIDUAL) && ticks->rest == 0 && cost < 1;
}

void note_cost_of_tick(Simulation *simulation, double closings, double fringe) {
  Ticks *ticks = &simulation->solver->ticks;
  ticks->lead = fmin(ticks->lead + 1 - cost_of_tick(simulation, closings, fringe), MOST_LEAD);
}

void stop_ticks(Ticks *ticks) {
  ticks->running = 0;
  ticks->rest = STEPS_OF_REST;
}
