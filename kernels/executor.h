// The back end that a run has chosen, with its threads, memory and timers.
#pragma once
#include "kernels/backlog.h"
#include "kernels/ranks.h"
#include "kernels/thread_mesh.h"
#include "memory/buffer.h"

typedef enum {
  BACKEND_SERIAL,
  BACKEND_OPENMP,
  BACKEND_CUDA,
  BACKEND_HIP,
  BACKEND_EMULATED,
  BACKEND_COUNT,
  BACKEND_DEFAULT = -1
} BackendKind;
typedef enum { PRECISION_DOUBLE, PRECISION_MIXED } Precision;
typedef enum { HALO_AUTO, HALO_STAGED, HALO_DIRECT } HaloPath;
typedef enum { MEMORY_EXPLICIT, MEMORY_UNIFIED } MemoryModel;
typedef enum { ACCUMULATE_ATOMIC, ACCUMULATE_TILED, ACCUMULATE_GATHER, ACCUMULATE_DEFAULT = -1 } Accumulate;

// Keyword lists, here and in physics/, follow their enum and end with NULL.
extern const char *const backend_names[];
extern const char *const accumulate_names[];
extern const char *const memory_model_names[];
extern const char *const precision_names[];
extern const char *const halo_path_names[];

enum { MAX_THREADS = 4096 };

typedef struct {
  BackendKind backend;
  Accumulate accumulate;
  Precision precision;
  int threads;    // 0: what OpenMP gives
  int tile_size;  // 0: chosen from the node count
  Ranks *ranks;   // NULL: alone. Its status must be the executor's.
  // These mean nothing to a CPU.
  int block_size;  // 0: that of highest occupancy
  MemoryModel memory;
  HaloPath halo_path;   // direct hands MPI device pointers; auto does if MPI says that it takes them
  size_t device_bytes;  // use no more of the device's memory than this; 0: all that is free
} ExecutionOptions;

typedef struct {
  ExecutionOptions options;  // what really runs: only tile_size, block_size and device_bytes may still be 0
  Status *status;
  Ranks *ranks, alone;
  Memory memory;
  Buffer scratch, library_scratch, index_scratch;  // these belong to the launch in progress
  char device_name[320], other_devices[1024];      // the others are for `sph info`, each on a new line
  DeviceLimits limits;
  Backlog backlog;
  double *timer, phase_start;  // of the last phase known to have begun
  bool in_phase;               // a profiler's range is open
  uint64_t threads_launched;   // by the emulated back end
} Executor;

// The executor must not move afterwards. An unusable back end is STATUS_BAD_INPUT, with the reason.
bool executor_open(Executor *executor, ExecutionOptions options, Status *status);
void executor_close(Executor *executor);

static inline bool executor_has_device(const Executor *executor) { return executor->memory.device != NULL; }

// About a back end, for `sph info`: its instructions and threads, its devices, or why it is unusable.
bool backend_describe(BackendKind backend, char *text, size_t size);

// On a steady clock.
double wall_seconds(void);

// Ends the phase in progress, and starts one whose seconds are added to `timer`; or none, if both are NULL. A device's
// timers lag until none is in progress.
void executor_enter_phase(Executor *executor, const char *name, double *timer);

// For back ends: the phase of `timer` began at this time.
void executor_book_phase(Executor *executor, double *timer, double began);

// Waits for the results of every call that left them for later. After a failure it only forgets them.
void executor_collect(Executor *executor);
static inline bool executor_owes_results(const Executor *executor) { return executor->backlog.count > 0; }

// What a launch on a device is given.
static inline Halt halt_of(const Executor *executor) {
  const Halt halt = {executor->backlog.halt, executor->backlog.count};
  return halt;
}

int executor_tile_size(const Executor *executor, int64_t nodes);
