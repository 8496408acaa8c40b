#include "app/run/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Before this many steps, their growth does not show yet.
enum { STEPS_TO_SEE_A_TREND = 10 };

// A point explosion's count of steps rises as this power of the time. Steps that grow faster will not keep it up.
#define BLAST_POWER 0.4

static double fraction_done(const Schedule *schedule, const Simulation *simulation) {
  const double of_steps = schedule->max_steps > 0 ? (double)simulation->step / (double)schedule->max_steps : 0;
  return fmax(of_steps, simulation->time / schedule->end_time);
}

Progress progress_start(const Schedule *schedule, Clock clock, const Simulation *simulation) {
  const double now = wall_seconds();
  return (Progress){schedule,
                    simulation,
                    .terminal = isatty(STDOUT_FILENO),
                    .start = now,
                    .last = now,
                    .deadline = clock.started + schedule->wall_time,
                    .first_step = simulation->step};
}

// Steps that have grown are taken to grow on, so that their count stays the same power of the time.
double steps_to_reach(double end_time, double time, double step, double dt) {
  const double power = fmax(BLAST_POWER, time / (step * dt));
  return fmin((end_time - time) / dt, step * (pow(end_time / time, power) - 1));
}

// NAN if it is too early to tell.
static double seconds_left(const Progress *progress, double now) {
  const Schedule *schedule = progress->schedule;
  const Simulation *simulation = progress->simulation;
  if (isfinite(schedule->end_time) && simulation->step < STEPS_TO_SEE_A_TREND) return NAN;
  const double step = (double)simulation->step;
  double steps = steps_to_reach(schedule->end_time, simulation->time, step, fmax(progress->dt, simulation->dt));
  if (schedule->max_steps >= 0) steps = fmin(steps, (double)schedule->max_steps - step);
  const double seconds_a_step = (now - progress->start) / (double)(simulation->step - progress->first_step);
  return ceil(fmax(0, fmin(steps * seconds_a_step, progress->deadline - now)));
}

void progress_show(Progress *progress, bool last) {
  const Simulation *simulation = progress->simulation;
  if (strcmp(simulation->dt_limit, "output_time") != 0) progress->dt = simulation->dt;
  const double now = wall_seconds(), elapsed = now - progress->start;
  const double pause = progress->terminal ? 0.2 : fmin(fmax(2, elapsed / 5), 60);
  if (now - progress->last < pause && !last) return;
  progress->last = now;
  progress->drawn = true;

  printf("%s%3.0f%%  step %" PRId64 "  time %.5g  dt %.3g", progress->terminal ? "\r" : "",
         floor(100 * fraction_done(progress->schedule, simulation)), simulation->step, simulation->time,
         simulation->dt);
  const double left = last ? 0 : seconds_left(progress, now);
  if (!isnan(left)) printf("  %.0f:%02.0f left", floor(left / 60), fmod(left, 60));
  fputs(progress->terminal ? "\033[K" : "\n", stdout);
  fflush(stdout);
}

void progress_end(const Progress *progress) {
  if (progress->terminal && progress->drawn) putchar('\n');
  fflush(stdout);
}
