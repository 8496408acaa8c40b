#include "app/run/schedule.h"

// Times this close, relative to their size, are one time: 3 * 0.3 is not quite 0.9.
#define ROUND_OFF 1e-14

enum { MAX_SNAPSHOTS = 100000, DEFAULT_CHECKPOINT_SECONDS = 1800 };

Schedule schedule_read(Deck *deck) {
  Section *run = deck_section(deck, "run"), *output = deck_section(deck, "output");
  Schedule schedule = {0};
  schedule.end_time = deck_number(run, "end_time", INFINITY, NOT_NEGATIVE);
  schedule.max_steps = deck_integer(run, "max_steps", -1, 0, INT64_MAX);
  schedule.wall_time = deck_number(run, "wall_time", INFINITY, NOT_NEGATIVE);
  schedule.interval = deck_number(output, "interval", 0, POSITIVE);
  schedule.times = deck_list(output, "times", NOT_NEGATIVE, &schedule.time_count);
  schedule.checkpoint_every = deck_number(output, "checkpoint_every", DEFAULT_CHECKPOINT_SECONDS, NOT_NEGATIVE);
  schedule.snapshots = deck_boolean(output, "snapshots", true);

  if (isinf(schedule.end_time) && schedule.max_steps < 0 && isinf(schedule.wall_time))
    deck_fail(run, NULL, "a run needs end_time or max_steps, or wall_time");
  deck_exclude(output, "interval", "times");
  for (int i = 1; i < schedule.time_count; i++) {
    if (schedule.times[i] > schedule.times[i - 1]) continue;
    deck_fail(output, "times", "must increase, but %.16g follows %.16g; is there a decimal comma in place of a point?",
              schedule.times[i], schedule.times[i - 1]);
  }
  bool few_steps = schedule.max_steps >= 0 && schedule.max_steps <= MAX_SNAPSHOTS;
  if (isfinite(schedule.end_time) && schedule.interval > 0 && !few_steps &&
      schedule.end_time > MAX_SNAPSHOTS * schedule.interval) {
    deck_fail(output, "interval", "gives more than the limit of %d snapshots before end_time", MAX_SNAPSHOTS);
  }
  return schedule;
}

void schedule_warn(const Schedule *schedule, Deck *deck) {
  if (!schedule->time_count || schedule->times[schedule->time_count - 1] <= schedule->end_time * (1 + ROUND_OFF))
    return;
  warn(&deck->warnings, "%s: times in [output] reach %g, but the run ends at %g",
       deck_entry(deck_section(deck, "output"), "times")->place, schedule->times[schedule->time_count - 1],
       schedule->end_time);
}

bool schedule_continues(const Schedule *schedule, Deck *deck, int64_t step, double time) {
  Section *run = deck_section(deck, "run");
  if (time > schedule->end_time) return deck_fail(run, "end_time", "the checkpoint is past it, at time %.17g", time);
  if (schedule->max_steps >= 0 && step > schedule->max_steps)
    return deck_fail(run, "max_steps", "the checkpoint is past it, at step %lld; steps count on", (long long)step);
  if (time == schedule->end_time || step == schedule->max_steps) {
    warn(&deck->warnings, "the checkpoint has reached %s already, so no step is taken",
         time == schedule->end_time ? "end_time" : "max_steps");
  }
  return true;
}

double schedule_next_goal(const Schedule *schedule, double time) {
  double passed = time * (1 + ROUND_OFF), goal = INFINITY;
  if (schedule->interval > 0) goal = (floor(passed / schedule->interval) + 1) * schedule->interval;
  for (int i = schedule->time_count - 1; i >= 0 && schedule->times[i] > passed; i--) goal = schedule->times[i];
  return goal < schedule->end_time * (1 - ROUND_OFF) ? goal : schedule->end_time;
}
