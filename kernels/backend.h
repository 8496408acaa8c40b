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
  // Sets `offsets` to the int64_t sums of the int counts before each, and then of all.
  void (*scan)(Executor *executor, Buffer *counts, Buffer *offsets, int count);

  // The rest keep the backlog, and are NULL where launches are synchronous.
  void (*owe_total)(Executor *executor, Buffer *offsets, double *total);  // the last of a scan's offsets
  void (*enter_phase)(Executor *executor, const char *name, double *timer);
  void (*collect)(Executor *executor);
  void (*close)(Executor *executor);
} Backend;

DECLARE_FOR_BACKENDS(const Backend, backend)

static inline const Backend *executor_backend(const Executor *executor) {
  return backend_on(executor->options.backend);
}

static inline void executor_sort(Executor *executor, Buffer *keys, Buffer *values, int count, int bits) {
  if (is_ok(executor->status)) executor_backend(executor)->sort(executor, keys, values, count, bits);
}

static inline void executor_scan(Executor *executor, Buffer *counts, Buffer *offsets, int count) {
  if (is_ok(executor->status)) executor_backend(executor)->scan(executor, counts, offsets, count);
}

// It waits for a device, and gives 0 after a failure.
static inline int64_t scan_total(Buffer *offsets) {
  int64_t total;
  buffer_fetch(offsets, offsets->bytes - sizeof total, sizeof total, &total);
  return total;
}

// Those of both CPU back ends.
void cpu_sort(Executor *executor, Buffer *keys, Buffer *values, int count, int bits);
void cpu_scan(Executor *executor, Buffer *counts, Buffer *offsets, int count);
