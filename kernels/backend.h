// What a back end supplies besides its launchers.
#pragma once
#include "kernels/launch.h"

typedef struct {
  const char *instruction_set;
  int lanes;
  // Fails with the reason if the back end is unusable.
  bool (*open)(Executor *executor);
  // Sorts uint64_t keys of up to `bits` bits, and an int with each, keeping the order of equal keys. It may
  // work in whatever room their buffer has after them.
  void (*sort)(Executor *executor, Buffer *keys, Buffer *values, int count, int bits);
  // Sets `offsets` to the int64_t sums of the int counts before each, and then of all, which it returns.
  int64_t (*scan)(Executor *executor, Buffer *counts, Buffer *offsets, int count);
  // Waits for the device, and tells profilers what follows. NULL where launches are synchronous.
  void (*enter_phase)(Executor *executor, const char *name);
} Backend;

DECLARE_FOR_BACKENDS(const Backend, backend)

static inline const Backend *executor_backend(const Executor *executor) {
  return backend_on(executor->options.backend);
}

static inline void executor_sort(Executor *executor, Buffer *keys, Buffer *values, int count, int bits) {
  if (is_ok(executor->status)) executor_backend(executor)->sort(executor, keys, values, count, bits);
}

static inline int64_t executor_scan(Executor *executor, Buffer *counts, Buffer *offsets, int count) {
  return is_ok(executor->status) ? executor_backend(executor)->scan(executor, counts, offsets, count) : 0;
}

// Those of both CPU back ends.
void cpu_sort(Executor *executor, Buffer *keys, Buffer *values, int count, int bits);
int64_t cpu_scan(Executor *executor, Buffer *counts, Buffer *offsets, int count);
