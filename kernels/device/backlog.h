// How the device launchers keep the executor's backlog.
#pragma once
#include "kernels/access.h"
#include "kernels/launch.h"

// Two folds leave the host a few parts of each value.
enum { FOLD = 128, MOST_LAST_PARTS = 8, REDUCTION_THREADS = FOLD * FOLD * MOST_LAST_PARTS };

// A reduction's storage holds, for each value, every thread's part.
typedef struct {
  View parts;
  GroupSet set;
  int threads;
  Halt halt;  // with a word only if it guards
} Reduction;

// Call these before and after its launch.
Reduction BACKEND_SYMBOL(reduction_begin)(Executor *executor, GroupSet set, int values);
void BACKEND_SYMBOL(reduction_owe)(Executor *executor, const Reduction *reduction, int sums, int values,
                                   double *results);

// For the Backend.
void BACKEND_SYMBOL(backlog_owe_total)(Executor *executor, Buffer *offsets, double *total);
void BACKEND_SYMBOL(backlog_enter_phase)(Executor *executor, const char *name, double *timer);
void BACKEND_SYMBOL(backlog_collect)(Executor *executor);
void BACKEND_SYMBOL(backlog_close)(Executor *executor);
void BACKEND_SYMBOL(backlog_open)(Executor *executor);

// The launch that sets the word runs to its end.
KERNEL_FN bool is_halted(const Halt *halt) {
  if (!halt->word.data) return false;
  const double set_by = READ(double, halt->word, 0);
  return set_by > 0 && set_by <= halt->owed;
}
