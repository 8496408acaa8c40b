// `sph DECK`: a run from its deck to its report.
#include <inttypes.h>
#include <unistd.h>

#include "app/commands.h"
#include "app/run/backend.h"
#include "app/run/output.h"
#include "app/run/problem.h"
#include "app/run/progress.h"
#include "app/run/report.h"
#include "app/run/sickness.h"

typedef struct {
  const Options *options;
  Status *status;
  Clock clock;
  Durations durations;
  Problem problem;
  Executor executor;
  Checkpoint restart;
  Simulation simulation;
  Output output;
  Stop stop;
} Run;

// The folder is claimed first, so that no other run replaces the checkpoint while this one reads it.
static bool open_restart(Run *run) {
  Problem *problem = &run->problem;
  Checkpoint *restart = &run->restart;
  const char *path = run->options->restart_file ? run->options->restart_file : problem->checkpoint_path;
  if (access(path, F_OK) != 0) return fail(run->status, STATUS_BAD_INPUT, "cannot restart: there is no %s", path);
  if (!run->options->check && !run->options->restart_file && !output_claim(&run->output)) return false;
  if (!checkpoint_open(restart, path, &problem->deck, &problem->settings, run->executor.ranks)) return false;
  problem->setup.nodes = restart->nodes, problem->setup.own_nodes = checkpoint_own_nodes(restart);
  return schedule_continues(&problem->schedule, &problem->deck, restart->step, restart->time);
}

static bool count_nodes(Run *run) {
  if (run->options->restart) return open_restart(run);
  return output_check_inputs(&run->output, NULL) && setup_count(&run->problem.setup);
}

// A deck that is too large for this machine may be meant for another, so that is no error here.
static void check(Run *run) {
  const char *shortfall = memory_shortfall(&run->problem, &run->executor);
  if (shortfall) {
    warn(&run->problem.deck.warnings, "%s; the nodes' values were not checked", shortfall);
  } else if (!run->options->restart && !setup_survey(&run->problem.setup)) {
    return;
  }
  if (!run->options->quiet) print_check(&run->problem, &run->executor);
}

static bool start(Run *run) {
  Problem *problem = &run->problem;
  Simulation *simulation = &run->simulation;
  const char *shortfall = memory_shortfall(problem, &run->executor);
  if (shortfall) return fail(run->status, STATUS_RUN_FAILED, "%s: %s", problem->deck.path, shortfall);
  if (!run->options->restart && !setup_survey(&problem->setup)) return false;
  if (!run->options->quiet) print_opening(problem, &run->executor);
  if (!simulation_create(simulation, &run->executor, &problem->settings, (int)problem->setup.own_nodes)) return false;
  if (!run->options->restart) return setup_start(&problem->setup, simulation);

  if (!checkpoint_load(&run->restart, simulation, &run->output.series) ||
      !gauges_resume(&problem->gauges, &run->restart))
    return false;
  if (!run->options->quiet)
    printf("Continuing %s from step %" PRId64 ", time %g.\n", run->restart.file.path, simulation->step,
           simulation->time);
  return true;
}

static bool take_step(Run *run, double goal) {
  if (simulation_step(&run->simulation, goal)) {
    const double began = wall_seconds();
    const bool recorded = output_record_step(&run->output) && is_ok(run->status);
    run->durations.output += wall_seconds() - began;
    if (!recorded || sickness_check(&run->simulation, &run->problem.deck.warnings)) return recorded;
  }
  output_save_failure(&run->output);
  return false;
}

static bool advance(Run *run) {
  const Schedule *schedule = &run->problem.schedule;
  Simulation *simulation = &run->simulation;
  const int64_t first_step = simulation->step;
  Progress progress = progress_start(schedule, run->clock, simulation);
  run->clock.saved = wall_seconds();
  run->durations.setup = wall_seconds() - run->clock.started;
  bool at_goal = !run->options->restart;
  while (true) {
    const int64_t collectives = run->executor.ranks->collectives;
    const Due due = what_is_due(schedule, run->clock, simulation);
    if (simulation->step > first_step)
      simulation->traffic.collectives += (double)(run->executor.ranks->collectives - collectives);
    run->stop = due.stop;
    const double began = wall_seconds();
    if (!output_save(&run->output, at_goal || due.stop, due)) break;
    run->durations.output += wall_seconds() - began;
    if (due.checkpoint) run->clock.saved = wall_seconds();
    if (!run->options->quiet && simulation->step > first_step) progress_show(&progress, due.stop);
    if (due.stop) break;
    const double goal = schedule_next_goal(schedule, simulation->time);
    if (!take_step(run, goal)) break;
    at_goal = simulation->time >= goal;
  }
  progress_end(&progress);
  return ranks_agree(run->executor.ranks);
}

static void hint_at_individual_steps(const Simulation *simulation) {
  const Settings *settings = &simulation->settings;
  if (settings->stepping.time_steps == TIME_STEPS_GLOBAL && (double)simulation->step > 3 * simulation->possible_steps &&
      !obstacle_to_individual_steps(settings, &simulation->executor->options).key) {
    puts(
        "\nFew nodes needed such short steps. With time_steps = individual in [run], this may run several times as "
        "fast.");
  }
}

static bool conclude(Run *run) {
  const Problem *problem = &run->problem;
  Simulation *simulation = &run->simulation;
  const bool stopped_short =
      is_interruption(run->stop) || (run->stop == STOP_MAX_STEPS && isfinite(problem->schedule.end_time));
  Outcome outcome = {problem->name, simulation, problem->verification, stop_names[run->stop], &run->problem.deck};
  sickness_conclude(simulation, &problem->settings, &run->problem.deck.warnings);
  if (!verify_measure(problem->verification, simulation, stopped_short, run->status)) return false;
  if (problem->schedule.snapshots &&
      !verify_save_exact(problem->verification, simulation, problem->folder, run->status))
    return false;
  run->durations.total = wall_seconds() - run->clock.started;
  outcome.durations = run->durations;
  if (!outcome_combine(&outcome)) return false;
  if (run->executor.ranks->rank == 0 && !report_write(problem->folder, &outcome, run->status)) return false;
  if (!run->options->quiet) {
    report_print(&outcome);
    verify_print(problem->verification);
    hint_at_individual_steps(simulation);
    if (is_interruption(run->stop)) {
      printf(
          "\nStopped by %s. %s\n", run->stop == STOP_SIGNAL ? "a signal" : "wall_time",
          problem->schedule.snapshots ? "Add --restart to continue." : "With snapshots = false it left no checkpoint.");
    }
  }
  return verify_conclude(problem->verification, run->status);
}

static void simulate(Run *run) {
  const bool opened = start(run) && output_claim(&run->output) &&
                      output_open(&run->output, run->options->restart ? &run->restart : NULL, run->options->overwrite);
  checkpoint_close(&run->restart);
  if (opened && advance(run)) conclude(run);
  if (run->simulation.executor) simulation_free(&run->simulation);
}

bool run_command(const Options *options, Status *status) {
  Run run = {options, status, .clock.started = wall_seconds(), .restart.file.id = H5I_INVALID_HID};
  if (!options->check) quit_on_signals();
  if (problem_read(&run.problem, options, status) &&
      choose_backend(&run.executor, run.problem.execution, !options->quiet && !options->check, status)) {
    warn_of_poor_occupancy(&run.executor, &run.problem.deck.warnings);
    run.output = output_create(&run.problem, &run.simulation, run.executor.ranks);
    if (count_nodes(&run)) (options->check ? check : simulate)(&run);
    checkpoint_close(&run.restart);
    output_close(&run.output);
    executor_close(&run.executor);
  }
  deck_free(&run.problem.deck);
  return is_ok(status);
}
