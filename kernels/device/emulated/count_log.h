// If SPH_COUNT_LOG names a file, the emulator appends a line of JSON to it for each thing that the device is asked to
// do. scripts/gpu-count reads it.
#pragma once
#include "kernels/device/emulated/warp_trace.h"
#include "memory/status.h"

bool count_log_is_on(void);

// `kind` is phase, wait, copy, allocation or library.
void count_log_event(Status *status, const char *kind, const char *name, int64_t bytes);

// `sample` holds some of the launch's warps.
void count_log_launch(Status *status, const char *name, int64_t warps, const WarpCounts *sample);
