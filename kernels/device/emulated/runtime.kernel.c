// The emulator's limits, and its stand-ins for CUB.
#include "kernels/device/runtime.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

void device_enter_phase_emulated(Executor *executor, const char *name) {
  count_log_event(executor->status, "wait", "phase", 0);
  if (name) count_log_event(executor->status, "phase", name, 0);
}

// A radix sort reads the keys once for its histograms, and then moves keys and values once for each 8 bits.
static int64_t bytes_of_sort(const DeviceSort *sort) {
  const int64_t key = sizeof(uint64_t), value = sizeof(int), passes = (sort->bits + 7) / 8;
  return sort->count * (key + passes * 2 * (key + value));
}

static int by_key_then_place(const void *a, const void *b, void *keys) {
  const int i = *(const int *)a, j = *(const int *)b;
  const uint64_t key_i = ((const uint64_t *)keys)[i], key_j = ((const uint64_t *)keys)[j];
  return key_i < key_j ? -1 : key_i > key_j ? 1 : i - j;
}

void device_sort_emulated(Executor *executor, const DeviceSort *sort) {
  uint64_t *keys = emulated_data(sort->keys, ACCESS_READ),
           *sorted_keys = emulated_data(sort->sorted_keys, ACCESS_WRITE);
  int *values = emulated_data(sort->values, ACCESS_READ),
      *sorted_values = emulated_data(sort->sorted_values, ACCESS_WRITE);
  if (!is_ok(executor->status)) return;
  count_log_event(executor->status, "library", "sort", bytes_of_sort(sort));
  for (int i = 0; i < sort->count; i++) sorted_keys[i] = keys[i] << (64 - sort->bits), sorted_values[i] = i;
  qsort_r(sorted_values, sort->count, sizeof(int), by_key_then_place, sorted_keys);
  for (int i = 0; i < sort->count; i++)
    sorted_keys[i] = keys[sorted_values[i]], sorted_values[i] = values[sorted_values[i]];
}

void device_scan_emulated(Executor *executor, View values, View sums, int count) {
  const int64_t *value = emulated_data(values, ACCESS_READ);
  int64_t *sum = emulated_data(sums, ACCESS_WRITE);
  if (!is_ok(executor->status)) return;
  count_log_event(executor->status, "library", "scan", 2 * (int64_t)sizeof(int64_t) * count);
  for (int i = 0; i < count; i++) sum[i] = i ? sum[i - 1] + value[i - 1] : 0;
}

// A sum by halves is as accurate as a GPU's.
static double reduce_range(const double *value, int count, bool is_sum) {
  if (count == 1) return *value;
  const double a = reduce_range(value, count / 2, is_sum),
               b = reduce_range(value + count / 2, count - count / 2, is_sum);
  return is_sum ? a + b : fmax(a, b);
}

void device_reduce_emulated(Executor *executor, const DeviceReduce *reduce) {
  double *doubles = emulated_data(reduce->doubles, ACCESS_UPDATE);
  const int *bounds = emulated_data(reduce->bounds, ACCESS_READ);
  if (!is_ok(executor->status)) return;
  count_log_event(executor->status, "library", "reduce",
                  (int64_t)sizeof(double) * (bounds[reduce->end] - bounds[reduce->first]));
  for (int k = reduce->first; k < reduce->end; k++) {
    doubles[k] = reduce_range(doubles + bounds[k], bounds[k + 1] - bounds[k], reduce->is_sum);
  }
}
