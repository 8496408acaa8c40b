#include "physics/time_step/time_step.h"

#include "physics/solver.h"
#include "physics/terms/switches.h"

static const char *const limit_names[LIMIT_COUNT] = {"sound",        "viscosity",     "divergence",      "stress",
                                                     "acceleration", "pair_velocity", "viscous_damping", "conduction",
                                                     "approach",     "gravity",       "signal",          "speed"};

// The integral of |w'| over the support; or, for the viscosity, of |w'| mu / u.
static double slope_integral(const KernelTable *kernel, int dimension, bool viscous) {
  enum { STEPS = 1000 };
  const double dq = kernel->extent / STEPS;
  double integral = 0;
  for (int k = 0; k < STEPS; k++) {
    const double q = (k + 0.5) * dq;
    integral += shell_area(dimension, q) * dq * kernel_value(kernel, q).slope *
                (viscous ? q / (q * q + VISCOSITY_SOFTENING) : 1);
  }
  return integral;
}

// The viscosity slows a node that moves against all its neighbours, and conduction cools one that is hotter than all of
// them, at a rate proportional to c / h. An explicit step overshoots, and grows, beyond these bounds.
void set_stability_bounds(Simulation *simulation) {
  Solver *solver = simulation->solver;
  const HydroView *hydro = &solver->constants;
  const int d = hydro->dimension;
  solver->viscous_bound = (hydro->features & ANY_SWITCH ? SWITCH_MOST : 1) * hydro->viscosity.linear *
                          slope_integral(&hydro->viscosity.kernel, d, true) / (2 * d);
  const double signal_over_sound_speed = 0.8;  // sqrt(P / rho) in a gas
  solver->conduction_bound = (features_declared(&simulation->settings) & CONDUCTION ? hydro->conduction : 0) *
                             signal_over_sound_speed * slope_integral(&hydro->kernel, d, false);
}

static VoteArgs vote_args(Simulation *simulation) {
  const Stepping *stepping = &simulation->settings.stepping;
  const Solver *solver = simulation->solver;
  VoteArgs args = {
      .hydro = hydro_view(simulation, AT_CURRENT, (FieldUse){NAMED(VOTE_READS), NAMED(WANTED_RATE, CLOSING_RATE)}),
      .previous_dt = solver->previous_dt,
      .least_rate = 1 / stepping->dt_max};
  const double courant = args.hydro.nodes_per_h / stepping->cfl;
  if (args.hydro.features & FACES) {
    args.factor[LIMIT_SIGNAL] = 1 / stepping->cfl;
  } else {
    args.factor[LIMIT_SOUND] = args.factor[LIMIT_STRESS] = args.factor[LIMIT_VISCOSITY] = courant;
    args.factor[LIMIT_PAIR_VELOCITY] = courant;
  }
  args.factor[LIMIT_SPEED] = courant;
  args.factor[LIMIT_DIVERGENCE] = 1 / stepping->cfl;
  args.factor[LIMIT_GRAVITY] = 1.6 / stepping->cfl;
  if (stepping->dt_acceleration > 0) args.factor[LIMIT_ACCELERATION] = 1 / (stepping->cfl * stepping->dt_acceleration);
  // No CFL number lifts these three. The last keeps cold bodies from passing through each other between two searches.
  args.factor[LIMIT_VISCOUS_DAMPING] = solver->viscous_bound;
  args.factor[LIMIT_CONDUCTION] = solver->conduction_bound;
  args.factor[LIMIT_APPROACH] = 2 / args.hydro.kernel.extent;
  const double *g = args.hydro.gravity;
  args.fall = sqrt(g[0] * g[0] + g[1] * g[1] + g[2] * g[2]) * args.hydro.kernel.extent / 4;
  memcpy(args.frame_velocity, solver->frame_velocity, sizeof args.frame_velocity);
  return args;
}

static void find_steps(Simulation *simulation, Buffer *steps) {
  const int nodes = simulation->fields.nodes;
  VoteArgs args = vote_args(simulation);
  args.steps = fresh_components(steps, nodes, 1);
  if (simulation->solver->ticks.running == 0) {
    vote_on_step(simulation->executor, nodes, &args, (double[VOTE_COUNT]){0});
    return;
  }
  const double *rate = field_on_host(&simulation->fields, CLOSING_RATE, ACCESS_READ);
  double *step = buffer_view(steps, SPACE_HOST, ACCESS_WRITE).data;
  for (int i = 0; rate && step && i < nodes; i++) step[i] = 1 / rate[i];
}

static Census steps_below(Simulation *simulation, double threshold) {
  Buffer steps = buffer_create(&simulation->executor->memory, "steps");
  find_steps(simulation, &steps);
  const Census census = census_below(simulation, buffer_view(&steps, SPACE_HOST, ACCESS_READ).data, threshold, 0);
  buffer_free(&steps);
  return census;
}

static void report_small_step(Simulation *simulation) {
  const double dt = simulation->dt;
  fail(simulation->executor->status, STATUS_RUN_FAILED,
       "the %s limit of node %llu asks for a step of %g, which is %s, in step %lld from time %g", simulation->dt_limit,
       steps_below(simulation, INFINITY).id, dt,
       dt < simulation->settings.stepping.dt_min ? "below dt_min" : "too small to change the time",
       (long long)simulation->step + 1, simulation->time);
}

// A limit that is longer than the run has lasted says little: the nodes may have yet to move.
static void watch_for_collapse(Simulation *simulation) {
  Health *health = &simulation->health;
  health->longest_step = fmax(health->longest_step, fmin(simulation->dt, simulation->time));
  const double threshold = health->longest_step / COLLAPSE;
  if (simulation->dt < threshold && !health->seen[SYMPTOM_COLLAPSED_STEP])
    note_symptom(health, SYMPTOM_COLLAPSED_STEP, steps_below(simulation, threshold));
}

static void limit_step(Simulation *simulation, double dt, const char *name) {
  if (dt < simulation->dt) simulation->dt = dt, simulation->dt_limit = name;
}

// The ranks' balance rides along, to save a collective.
static bool combine_votes(Simulation *simulation, double vote[VOTE_COUNT]) {
  Ranks *ranks = simulation->executor->ranks;
  Neighbors *neighbors = &simulation->solver->neighbors;
  if (ranks->count == 1) return is_ok(ranks->status);
  enum { ALL_PAIRS, VOTE, MOST_PAIRS = VOTE + VOTE_COUNT, COUNT };
  double values[COUNT];
  values[ALL_PAIRS] = values[MOST_PAIRS] = (double)pair_list_count(&neighbors->pairs);
  memcpy(values + VOTE, vote, sizeof *vote * VOTE_COUNT);
  if (!ranks_reduce(ranks, values, VOTE + VOTE_RATE, COUNT - VOTE - VOTE_RATE)) return false;
  memcpy(vote, values + VOTE, sizeof *vote * VOTE_COUNT);
  const double imbalance = values[ALL_PAIRS] > 0 ? values[MOST_PAIRS] * ranks->count / values[ALL_PAIRS] : 1;
  decompose_note_step(&neighbors->stretches, imbalance);
  simulation->pair_imbalance = fmax(simulation->pair_imbalance, imbalance);
  simulation->halo_sum += neighbors->halo.count;
  return true;
}

void cast_votes(Simulation *simulation, int nodes, double vote[VOTE_COUNT]) {
  const VoteArgs args = vote_args(simulation);
  vote_on_step(simulation->executor, nodes, &args, vote);
}

Limit strictest_limit(const double rate[LIMIT_COUNT]) {
  Limit limit = LIMIT_SOUND;
  for (Limit other = 0; other < LIMIT_SPEED; other++) limit = rate[other] > rate[limit] ? other : limit;
  return limit;
}

double choose_time_step(Simulation *simulation, double vote[VOTE_COUNT], double goal_time) {
  const double *rate = vote + VOTE_RATE;
  for (Limit own = 0; own < LIMIT_COUNT; own++) {
    if (rate[own] == INFINITY) report_not_finite(simulation);
  }
  if (!combine_votes(simulation, vote)) return simulation->time;
  simulation->neighbor_sum += vote[VOTE_NEIGHBORS] / (double)simulation->nodes;
  return fit_time_step(simulation, rate[strictest_limit(rate)], strictest_limit(rate), rate[LIMIT_SPEED], goal_time);
}

double fit_time_step(Simulation *simulation, double rate, Limit limit, double speed_rate, double goal_time) {
  const Stepping *stepping = &simulation->settings.stepping;
  simulation->dt = rate > 0 ? 1 / rate : INFINITY, simulation->dt_limit = limit_names[limit];
  if (simulation->dt < stepping->dt_min || simulation->time + simulation->dt == simulation->time)
    report_small_step(simulation);
  watch_for_collapse(simulation);
  limit_step(simulation, fmax(stepping->dt_growth * simulation->solver->previous_dt, stepping->dt_min), "dt_growth");
  limit_step(simulation, stepping->dt_max, "dt_max");
  if (rate <= 0 && speed_rate > 0) limit_step(simulation, 1 / speed_rate, limit_names[LIMIT_SPEED]);
  if (isinf(simulation->dt) && isinf(goal_time)) {
    fail(simulation->executor->status, simulation->step ? STATUS_RUN_FAILED : STATUS_BAD_INPUT,
         "nothing moves and nothing limits the time step; set run.end_time or run.dt_max");
  }
  simulation->solver->previous_dt = simulation->dt;

  // A goal that round-off would just miss is met, rather than left for a step of no length.
  if (simulation->dt * (1 + 1e-9) < goal_time - simulation->time) return simulation->time + simulation->dt;
  simulation->dt = goal_time - simulation->time, simulation->dt_limit = "output_time";
  return goal_time;
}
