// The cuda, hip and emulated back ends, down to where they differ.
#include "kernels/backend.h"

#include "kernels/node_loop.h"

static bool open_device(Executor *executor) {
  const ExecutionOptions *options = &executor->options;
  Memory *memory = &executor->memory;
  if (options->accumulate == ACCUMULATE_TILED) {
    return fail(executor->status, STATUS_BAD_INPUT, "accumulate = tiled is for CPUs; a device has gather and atomic");
  }
  BACKEND_SYMBOL(backlog_open)(executor);
  memory->unified = options->memory == MEMORY_UNIFIED;
  if (!BACKEND_SYMBOL(device_open)(executor)) return false;
  memory->kernel_space = SPACE_DEVICE;
  if (options->device_bytes && options->device_bytes < memory->device_capacity)
    memory->device_capacity = options->device_bytes;
  executor->limits.block_size = options->block_size;
  return true;
}

// Only after an odd number of passes; a curve key in 3-D takes eight.
KERNEL_FN void copy_back(const DeviceSort *sort, const int64_t *index) {
  WRITE(uint64_t, sort->keys, index[0]) = READ(uint64_t, sort->spare_keys, index[0]);
  WRITE(int, sort->values, index[0]) = READ(int, sort->spare_values, index[0]);
}
DEVICE_KERNEL(copy_sorted_kernel, DeviceSort, copy_back)

static void sort_on_device(Executor *executor, Buffer *keys, Buffer *values, int count, int bits) {
  const DeviceSort sort = {kernel_view(keys, ACCESS_UPDATE),
                           kernel_view(values, ACCESS_UPDATE),
                           fresh_view(&executor->scratch, sizeof(uint64_t) * count),
                           fresh_view(&executor->index_scratch, sizeof(int) * count),
                           count,
                           bits};
  if (is_ok(executor->status) && BACKEND_SYMBOL(device_sort)(executor, &sort))
    LAUNCH(executor, copy_sorted_kernel, count, &sort);
}

static void scan_on_device(Executor *executor, Buffer *counts, Buffer *offsets, int count) {
  const View given = kernel_view(counts, ACCESS_READ), sums = fresh_view(offsets, sizeof(int64_t) * (count + 1));
  if (is_ok(executor->status)) BACKEND_SYMBOL(device_scan)(executor, given, sums, count);
}

BACKEND_TABLE(Backend, backend) = {INSTRUCTION_SET,
                                   LANES,
                                   open_device,
                                   sort_on_device,
                                   scan_on_device,
                                   BACKEND_SYMBOL(backlog_owe_total),
                                   BACKEND_SYMBOL(backlog_enter_phase),
                                   BACKEND_SYMBOL(backlog_collect),
                                   BACKEND_SYMBOL(backlog_close)};
