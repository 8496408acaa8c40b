// The emulator's limits, and its stand-ins for CUB.
#include "kernels/device/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/device/emulated/count_log.h"
#include "kernels/device/emulated/emulator.h"

bool device_open_emulated(Executor *executor) {
  snprintf(executor->device_name, sizeof executor->device_name, "a checking emulator with an H100's launch limits");
  executor->limits = (DeviceLimits){32, 1024, {1024, 1024, 64}, {INT32_MAX, 65535, 65535}, 2048, 32};
  executor->memory.device = &emulated_memory;
  executor->memory.poisons_stale = true;
  // Its record of writers takes twice as much again.
  executor->memory.device_capacity = host_capacity() / 4;
  return true;
}

void device_name_phase_emulated(Executor *executor, const char *name) {
  if (name) count_log_event(executor->status, "phase", name, 0);
}

void device_wait_emulated(Executor *executor) { count_log_event(executor->status, "wait", "device", 0); }

void device_set_mark_emulated(Executor *executor, Mark *mark) {
  (void)executor;
  mark->seconds = wall_seconds();
}

double device_seconds_between_emulated(Executor *executor, Mark first, Mark second) {
  (void)executor;
  return second.seconds - first.seconds;
}

void device_free_mark_emulated(Mark mark) { (void)mark; }

static int passes_of(const DeviceSort *sort) { return (sort->bits + 7) / 8; }

// A radix sort reads the keys once for its histograms, and then moves keys and values once for each 8 bits.
static int64_t bytes_of_sort(const DeviceSort *sort) {
  const int64_t key = sizeof(uint64_t), value = sizeof(int);
  return sort->count * (key + (int64_t)passes_of(sort) * 2 * (key + value));
}

static int by_key_then_place(const void *a, const void *b, void *keys) {
  const int i = *(const int *)a, j = *(const int *)b;
  const uint64_t key_i = ((const uint64_t *)keys)[i], key_j = ((const uint64_t *)keys)[j];
  return key_i < key_j ? -1 : key_i > key_j ? 1 : i - j;
}

bool device_sort_emulated(Executor *executor, const DeviceSort *sort) {
  uint64_t *keys = emulated_data(sort->keys, ACCESS_UPDATE),
           *spare_keys = emulated_data(sort->spare_keys, ACCESS_WRITE);
  int *values = emulated_data(sort->values, ACCESS_UPDATE),
      *spare_values = emulated_data(sort->spare_values, ACCESS_WRITE);
  if (!is_ok(executor->status)) return false;
  count_log_event(executor->status, "library", "sort", bytes_of_sort(sort));
  for (int i = 0; i < sort->count; i++) spare_keys[i] = keys[i] << (64 - sort->bits), spare_values[i] = i;
  qsort_r(spare_values, sort->count, sizeof(int), by_key_then_place, spare_keys);
  for (int i = 0; i < sort->count; i++)
    spare_keys[i] = keys[spare_values[i]], spare_values[i] = values[spare_values[i]];
  if (passes_of(sort) % 2) return true;
  memcpy(keys, spare_keys, sizeof *keys * sort->count);
  memcpy(values, spare_values, sizeof *values * sort->count);
  return false;
}

void device_scan_emulated(Executor *executor, View counts, View sums, int count) {
  const int *given = emulated_data(counts, ACCESS_READ);
  int64_t *sum = emulated_data(sums, ACCESS_WRITE);
  if (!is_ok(executor->status)) return;
  count_log_event(executor->status, "library", "scan", (int64_t)(sizeof *given + sizeof *sum) * count);
  for (int i = 0; i <= count; i++) sum[i] = i ? sum[i - 1] + given[i - 1] : 0;
}
