#include "app/run/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

const char *const stop_names[] = {"", "end_time", "max_steps", "signal", "wall_time"};

// One press of Ctrl-C can arrive twice, from the terminal and from a launcher.
enum { SECONDS_OF_ONE_INTERRUPT = 2 };

// A shell shows the death by a signal as this plus its number.
enum { STATUS_OF_SIGNALS = 128 };

// When the first signal came, or 0.
static _Atomic double signal_time;

static void note_signal(int number) {
  double first = 0;
  if (atomic_compare_exchange_strong(&signal_time, &first, wall_seconds())) return;
  if (number != SIGINT || wall_seconds() - first < SECONDS_OF_ONE_INTERRUPT) return;
  signal(SIGINT, SIG_DFL);
  raise(SIGINT);
}

// Not the default action, which dumps core on SIGXCPU, and is none in the first process of a container.
static void quit(int number) {
  static const char message[] = "Stopped by a signal during set-up. Nothing was written.\n";
  (void)!write(fileno(stderr), message, sizeof message - 1);
  _exit(STATUS_OF_SIGNALS + number);
}

static void catch_signal(int number, void (*handler)(int)) {
  sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

static void catch_endings(void (*handler)(int)) {
  catch_signal(SIGTERM, handler);
  catch_signal(SIGINT, handler);
  catch_signal(SIGXCPU, handler);
  struct sigaction hangup;
  sigaction(SIGHUP, NULL, &hangup);
  if (hangup.sa_handler != SIG_IGN) catch_signal(SIGHUP, handler);  // as it is under nohup
}

void quit_on_signals(void) {
  catch_endings(quit);
  catch_signal(SIGUSR1, note_signal);
  catch_signal(SIGUSR2, note_signal);
  signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends the reader in `sph DECK | tee log`
}

void stop_on_signals(void) { catch_endings(note_signal); }

Due what_is_due(const Schedule *schedule, Clock clock, const Simulation *simulation) {
  enum { SIGNALLED, SINCE_START, SINCE_CHECKPOINT, COUNT };
  const double now = wall_seconds();
  double most[COUNT] = {signal_time, now - clock.started, now - clock.saved};
  ranks_reduce(simulation->executor->ranks, most, 0, COUNT);

  Stop stop = STOP_NOT_YET;
  if (most[SINCE_START] >= schedule->wall_time) stop = STOP_WALL_TIME;
  if (most[SIGNALLED] > 0) stop = STOP_SIGNAL;
  if (schedule->max_steps >= 0 && simulation->step >= schedule->max_steps) stop = STOP_MAX_STEPS;
  if (simulation->time >= schedule->end_time) stop = STOP_END_TIME;
  return (Due){stop, stop != STOP_NOT_YET || most[SINCE_CHECKPOINT] >= schedule->checkpoint_every};
}
