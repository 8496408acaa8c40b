#include "kernels/executor.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "kernels/backend.h"
#include "kernels/cpu/threads.h"

const char *const backend_names[] = {"serial", "openmp", "cuda", "hip", "emulated", NULL};
const char *const accumulate_names[] = {"atomic", "tiled", "gather", NULL};
const char *const memory_model_names[] = {"explicit", "unified", NULL};

const char *const precision_names[] = {"double", "mixed", NULL};
const char *const halo_path_names[] = {"auto", "staged", "direct", NULL};

// Ranks that no launcher has bound to cores of their own would each take the whole machine.
static int threads_of_rank(const Ranks *ranks) {
  const int given = default_thread_count();
  if (!ranks || ranks->local_count == 1 || getenv("OMP_NUM_THREADS")) return given;
  const int share = (int)sysconf(_SC_NPROCESSORS_ONLN) / ranks->local_count;
  return share < 1 ? 1 : share < given ? share : given;
}

static bool open_backend(Executor *executor, ExecutionOptions options, Status *status) {
  if (options.threads == 0) options.threads = threads_of_rank(options.ranks);
  if (options.halo_path == HALO_AUTO) {
    options.halo_path =
        options.backend == BACKEND_CUDA && options.ranks && options.ranks->cuda_aware ? HALO_DIRECT : HALO_STAGED;
  }
  if (options.backend == BACKEND_SERIAL) options.threads = 1;
  *executor = (Executor){.options = options, .status = status, .memory = {.status = status}};
  executor->ranks = options.ranks ? options.ranks : &executor->alone;
  executor->alone = ranks_alone(status);
  executor->scratch = buffer_create(&executor->memory, "launch scratch");
  executor->library_scratch = buffer_create(&executor->memory, "library scratch");
  executor->index_scratch = buffer_create(&executor->memory, "index scratch");

  const Backend *backend = backend_on(options.backend);
  if (!backend) return fail(status, STATUS_BAD_INPUT, "this program was built without it");
  if (options.accumulate == ACCUMULATE_DEFAULT) executor->options.accumulate = ACCUMULATE_GATHER;
  return backend->open(executor);
}

// The options name a back end: app/run/backend.c resolves the default.
bool executor_open(Executor *executor, ExecutionOptions options, Status *status) {
  Status reason = {0};
  const bool opened = open_backend(executor, options, &reason);
  executor->status = executor->memory.status = executor->alone.status = status;
  if (opened) return true;
  return fail(status, STATUS_BAD_INPUT, "the %s back end is not usable: %s", backend_names[options.backend],
              reason.message);
}

void executor_close(Executor *executor) {
  if (executor_has_device(executor)) executor_backend(executor)->close(executor);
  buffer_free(&executor->scratch), buffer_free(&executor->library_scratch), buffer_free(&executor->index_scratch);
}

bool backend_describe(BackendKind backend, char *text, size_t size) {
  Status status = {0};
  Executor executor;
  if (!open_backend(&executor, (ExecutionOptions){.backend = backend, .accumulate = ACCUMULATE_DEFAULT}, &status)) {
    snprintf(text, size, "%s%s", status.message, executor.other_devices);
  } else if (executor_has_device(&executor)) {
    snprintf(text, size, "%s, %zu bytes free%s", executor.device_name, executor.memory.device_capacity,
             executor.other_devices);
  } else {
    const int lanes = backend_on(backend)->lanes, threads = executor.options.threads;
    snprintf(text, size, "%s, %d lane%s, %d thread%s", backend_on(backend)->instruction_set, lanes,
             lanes == 1 ? "" : "s", threads, threads == 1 ? "" : "s");
  }
  executor_close(&executor);
  return is_ok(&status);
}

double wall_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void executor_book_phase(Executor *executor, double *timer, double began) {
  if (executor->timer) *executor->timer += began - executor->phase_start;
  executor->timer = timer;
  executor->phase_start = began;
}

void executor_enter_phase(Executor *executor, const char *name, double *timer) {
  const Backend *backend = executor_backend(executor);
  if (backend->enter_phase) backend->enter_phase(executor, name, timer);
  if (!backend->enter_phase || !name) executor_book_phase(executor, timer, wall_seconds());
}

void executor_collect(Executor *executor) {
  if (executor->backlog.count || executor->backlog.mark_count) executor_backend(executor)->collect(executor);
}

int executor_tile_size(const Executor *executor, int64_t nodes) {
  // Large tiles repeat fewer pairs, but there must be enough of them to share out.
  int64_t size = 1024;
  while (size < 16384 && size * 64 <= nodes) size *= 2;
  if (executor->options.tile_size)
    size =
        (executor->options.tile_size + (int64_t)INTERLEAVED_CPU_ROWS - 1) / INTERLEAVED_CPU_ROWS * INTERLEAVED_CPU_ROWS;
  if (executor->options.accumulate == ACCUMULATE_GATHER) size = 1;
  if (executor->options.accumulate == ACCUMULATE_ATOMIC || size > nodes) size = nodes;
  return size > 0 ? (int)size : 1;
}
