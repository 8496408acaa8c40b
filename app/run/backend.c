#include "app/run/backend.h"

#include <stdio.h>
#include <string.h>

#include "kernels/backend.h"

// Adds a line to `reasons` for each GPU back end that is built in but unusable.
static bool open_first_usable(Executor *executor, ExecutionOptions options, Status *status, char *reasons,
                              size_t size) {
  const BackendKind gpus[] = {BACKEND_CUDA, BACKEND_HIP};
  for (size_t k = 0; k < sizeof gpus / sizeof *gpus; k++) {
    options.backend = gpus[k];
    if (!backend_on(options.backend)) continue;
    if (executor_open(executor, options, status)) return true;
    const size_t used = strlen(reasons);
    snprintf(reasons + used, size - used, "\nnote: %s", status->message);
    *status = (Status){0};
  }
  options.backend = BACKEND_OPENMP;
  return executor_open(executor, options, status);
}

// A rank that has dropped to the CPU would hold back all the others. It is the one to fail, since it knows why.
static bool ranks_share_backend(Executor *executor, const char *reasons) {
  Ranks *ranks = executor->ranks;
  const int own = executor->options.backend;
  double ranks_on[BACKEND_COUNT] = {0};
  ranks_on[own] = 1;
  if (!ranks_reduce(ranks, ranks_on, BACKEND_COUNT, 0)) return false;
  for (int other = own + 1; other < BACKEND_COUNT; other++) {
    if (ranks_on[other] == 0) continue;
    fail(executor->status, STATUS_BAD_INPUT,
         "all ranks need the same back end, but rank %d has %s, and %.0f of the %d have %s; name one with --backend%s",
         ranks->rank, backend_names[own], ranks_on[other], ranks->count, backend_names[other], reasons);
  }
  return ranks_agree(ranks);
}

bool choose_backend(Executor *executor, ExecutionOptions options, bool explain, Status *status) {
  char reasons[2 * sizeof status->message] = "";
  const bool opened = options.backend == BACKEND_DEFAULT
                          ? open_first_usable(executor, options, status, reasons, sizeof reasons)
                          : executor_open(executor, options, status);
  if (!opened) return false;
  if (!ranks_share_backend(executor, reasons)) {
    executor_close(executor);
    return false;
  }
  if (explain && *reasons) puts(reasons + strlen("\n"));
  return true;
}
