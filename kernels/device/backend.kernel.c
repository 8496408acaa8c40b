// The cuda, hip and emulated back ends, down to where they differ.
#include "kernels/backend.h"

#include "kernels/node_loop.h"

static bool open_device(Executor *executor) {
  const ExecutionOptions *options = &executor->options;
  Memory *memory = &executor->memory;
  if (options->accumulate == ACCUMULATE_TILED) {
    return fail(executor->status, STATUS_BAD_INPUT, "accumulate = tiled is for CPUs; a device has gather and atomic");
  }
  memory->unified = options->memory == MEMORY_UNIFIED;
  if (!BACKEND_SYMBOL(device_open)(executor)) return false;
  memory->kernel_space = SPACE_DEVICE;
  if (options->device_bytes && options->device_bytes < memory->device_capacity)
    memory->device_capacity = options->device_bytes;
  executor->limits.block_size = options->block_size;
  return true;
}

// The sorted keys and values are made in the two scratch buffers, and copied back.
KERNEL_FN void copy_back(const DeviceSort *sort, const int64_t *index) {
  WRITE(uint64_t, sort->keys, index[0]) = READ(uint64_t, sort->sorted_keys, index[0]);
  WRITE(int, sort->values, index[0]) = READ(int, sort->sorted_values, index[0]);
}
DEVICE_KERNEL(copy_sorted_kernel, DeviceSort, copy_back)

static void sort_on_device(Executor *executor, Buffer *keys, Buffer *values, int count, int bits) {
  const DeviceSort sort = {kernel_view(keys, ACCESS_UPDATE),
                           kernel_view(values, ACCESS_UPDATE),
                           fresh_view(&executor->scratch, sizeof(uint64_t) * count),
                           fresh_view(&executor->index_scratch, sizeof(int) * count),
                           count,
                           bits};
  if (is_ok(executor->status)) BACKEND_SYMBOL(device_sort)(executor, &sort);
  LAUNCH(executor, copy_sorted_kernel, count, &sort);
}

// Counts are widened first, so that no library's choice of type can overflow; a last 0 yields the total.
typedef struct {
  View counts, wide;
  int count;
} Widen;

KERNEL_FN void widen(const Widen *args, const int64_t *index) {
  WRITE(int64_t, args->wide, index[0]) = index[0] < args->count ? READ(int, args->counts, index[0]) : 0;
}
DEVICE_KERNEL(widen_counts_kernel, Widen, widen)

static int64_t scan_on_device(Executor *executor, Buffer *counts, Buffer *offsets, int count) {
  const size_t bytes = sizeof(int64_t) * (count + 1);
  const Widen args = {kernel_view(counts, ACCESS_READ), fresh_view(&executor->scratch, bytes), count};
  const View sums = fresh_view(offsets, bytes);
  LAUNCH(executor, widen_counts_kernel, count + 1, &args);
  if (is_ok(executor->status)) BACKEND_SYMBOL(device_scan)(executor, args.wide, sums, count + 1);
  int64_t total;
  buffer_fetch(offsets, bytes - sizeof total, sizeof total, &total);
  return total;
}

BACKEND_TABLE(Backend, backend) = {INSTRUCTION_SET, LANES,          open_device,
                                   sort_on_device,  scan_on_device, BACKEND_SYMBOL(device_enter_phase)};
