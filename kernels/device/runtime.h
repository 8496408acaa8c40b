// What lies beneath the device launchers: gpu/ supplies it for CUDA and HIP, and emulated/ without a GPU.
#pragma once
#include "kernels/launch.h"

// Sets the executor's device_name, limits, memory.device and memory.device_capacity.
bool BACKEND_SYMBOL(device_open)(Executor *executor);

// Tells profilers what follows; NULL ends the last phase.
void BACKEND_SYMBOL(device_name_phase)(Executor *executor, const char *name);

void BACKEND_SYMBOL(device_wait)(Executor *executor);

// A mark starts as zeros, and may be set again. The device must have passed both marks of an interval.
void BACKEND_SYMBOL(device_set_mark)(Executor *executor, Mark *mark);
double BACKEND_SYMBOL(device_seconds_between)(Executor *executor, Mark first, Mark second);
void BACKEND_SYMBOL(device_free_mark)(Mark mark);

// A stable sort of uint64_t keys and int values, which go to and fro between the two pairs of views. True if they end
// in the spare pair.
typedef struct {
  View keys, values, spare_keys, spare_values;
  int count, bits;
} DeviceSort;
bool BACKEND_SYMBOL(device_sort)(Executor *executor, const DeviceSort *sort);

// The int64_t sums of the int counts before each, and then of all.
void BACKEND_SYMBOL(device_scan)(Executor *executor, View counts, View sums, int count);
