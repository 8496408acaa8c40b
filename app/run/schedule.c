#include "app/run/schedule.h"

// Times this close, relative to their size, are one time: 3 * 0.3 is not quite 0.9.
#define ROUND_OFF 1e-14

enum { MAX_SNAPSHOTS = 100000 };

static void read_keys(Deck *deck, Schedule *self) {
  Section *section = deck_section(deck, "run");
  STOP_KEYS(READ_KEY)
  section = deck_section(deck, "output");
  INTERVAL_KEYS(READ_KEY)
  self->times = deck_list(section, "times", NOT_NEGATIVE, &self->time_count);
  deck_allow_change(section, "times");
  OUTPUT_KEYS(READ_KEY)
}

Schedule schedule_read(Deck *deck) {
  Section *run = deck_section(deck, "run"), *output = deck_section(deck, "output");
  Schedule schedule = {0};
  read_keys(deck, &schedule);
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
