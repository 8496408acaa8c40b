#include "kernels/device/emulated/emulator.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/device/emulated/count_log.h"

// Stands before the data of each allocation.
typedef struct {
  _Alignas(64) uint64_t *last_writer;  // of each 4 bytes: a thread's number, counted over all launches
} Header;

// What a GPU keeps in a thread's special registers. Threads of this launch have numbers above `base`.
static _Thread_local struct {
  Status *status;
  const char *kernel;
  uint64_t base, number;
  WarpTrace *trace;  // NULL unless its warp is counted
} current;

// Explicit device memory is handed out under an address that no process can map, so host code that follows it dies.
static void *flip(const Memory *memory, const void *address) {
  const uintptr_t bit = memory->unified ? 0 : (uintptr_t)1 << 54;
  return (void *)((uintptr_t)address ^ bit);  // NOLINT(performance-no-int-to-ptr)
}

static void *allocate(Memory *memory, size_t bytes, const char *name) {
  Header *header = aligned_alloc(sizeof(Header), sizeof(Header) * (2 + bytes / sizeof(Header)));
  uint64_t *last_writer = calloc(bytes / 4 + 1, sizeof(uint64_t));
  if (!header || !last_writer) {
    free(header), free(last_writer);
    fail(memory->status, STATUS_RUN_FAILED, "out of memory: the emulated device's %s needs %zu bytes", name, 3 * bytes);
    return NULL;
  }
  header->last_writer = last_writer;
  count_log_event(memory->status, "allocation", name, (int64_t)bytes);
  return flip(memory, memset(header + 1, 0xff, bytes));  // NaN, or -1
}

static void release(Memory *memory, void *data) {
  Header *header = (Header *)flip(memory, data) - 1;
  free(header->last_writer), free(header);
}

static void copy(Memory *memory, void *to, const void *from, size_t bytes, Space destination) {
  count_log_event(memory->status, "copy", destination == SPACE_DEVICE ? "to the device" : "to the host",
                  (int64_t)bytes);
  count_log_event(memory->status, "wait", "copy", 0);
  if (destination == SPACE_DEVICE) {
    memcpy(flip(memory, to), from, bytes);
  } else {
    memcpy(to, flip(memory, from), bytes);
  }
}

static void prefetch(Memory *memory, void *data, size_t bytes, Space destination) {
  (void)data;
  if (bytes) count_log_event(memory->status, "copy", "prefetch", (int64_t)bytes);
  if (destination == SPACE_HOST) count_log_event(memory->status, "wait", "prefetch", 0);
}

static void *expose(Memory *memory, void *data) {
  count_log_event(memory->status, "wait", "message", 0);
  return flip(memory, data);
}

const DeviceMemory emulated_memory = {allocate, release, copy, prefetch, expose};

// All atomic writes of a launch count as those of one thread.
static void note_write(View view, Header *header, Access access, size_t offset, size_t bytes) {
  const uint64_t writer = access == ACCESS_ATOMIC ? current.base + 1 : current.number;
  for (size_t word = offset / 4; word < (offset + bytes) / 4; word++) {
    if (__atomic_load_n(header->last_writer + word, __ATOMIC_RELAXED) == writer) continue;
    const uint64_t previous = __atomic_exchange_n(header->last_writer + word, writer, __ATOMIC_RELAXED);
    if (previous <= current.base || previous == writer) continue;
    fail(current.status, STATUS_RUN_FAILED, "two threads of %s wrote byte %zu of %s, and not atomically",
         current.kernel, 4 * word, view.owner->name);
  }
}

void *emulated_address(View view, Access access, size_t offset, size_t bytes, const char *site) {
  if (!view.owner) fail(current.status, STATUS_RUN_FAILED, "%s used a view that no owner gave it", current.kernel);
  if (!view.owner || !view_check(view, SPACE_DEVICE, access, offset, bytes)) return view_refusal(bytes);
  char *data = flip(view.owner->memory, view.data);
  if (access & ACCESS_WRITE) note_write(view, (Header *)data - 1, access, offset, bytes);
  // Four times the start aligns an allocation to 256 bytes, as a GPU does.
  if (current.trace)
    warp_trace_add(current.trace, site, 4 * (uintptr_t)data + offset, (int)bytes, access & ACCESS_WRITE);
  return data + offset;
}

void emulated_next_trip(void) {
  if (current.trace) current.trace->trip++;
}

void emulated_end_trips(void) {
  if (current.trace) current.trace->trip = 0;
}

void *emulated_data(View view, Access access) {
  return view_check(view, SPACE_DEVICE, access, 0, 0) ? flip(view.owner->memory, view.data) : NULL;
}

static void split_index(int64_t index, int64_t nx, int64_t ny, unsigned *place) {
  place[0] = index % nx, place[1] = index / nx % ny, place[2] = index / nx / ny;
}

// One warp from each stretch of the launch, at a place that keeps in step with no pattern of the lattice.
static bool is_sampled(int64_t warp, int64_t warps) {
  enum { SAMPLED_WARPS = 64 };
  const int64_t stretch = (warps + SAMPLED_WARPS - 1) / SAMPLED_WARPS;
  return warp % stretch == warp / stretch * 2654435761 % 65521 % stretch;
}

void emulated_launch(Executor *executor, const char *name, EmulatedThread *thread, const ThreadMesh *mesh,
                     const void *args) {
  const int64_t blocks = mesh->grid[0] * mesh->grid[1] * mesh->grid[2];
  const int threads = mesh->block[0] * mesh->block[1] * mesh->block[2];
  const uint64_t base = executor->threads_launched,
                 prime = 4294967291u;  // above any count of blocks, so it permutes them
  executor->threads_launched += blocks * threads + 1;
  const Halt halt = halt_of(executor);
  const bool counting = count_log_is_on();
  const int block_warps = (threads + WARP_LANES - 1) / WARP_LANES;
  WarpCounts sample = {0};
#pragma omp parallel for num_threads(executor->options.threads) if (blocks > 8) schedule(dynamic)
  for (int64_t turn = 0; turn < blocks; turn++) {
    const int64_t block = (int64_t)((turn * prime + base) % blocks);
    unsigned block_place[3], thread_place[3];
    split_index(block, mesh->grid[0], mesh->grid[1], block_place);
    current.status = executor->status, current.kernel = name, current.base = base;
    WarpTrace trace = {0};
    for (int k = threads - 1; k >= 0; k--) {
      current.trace =
          counting && is_sampled(block * block_warps + k / WARP_LANES, blocks * block_warps) ? &trace : NULL;
      trace.lane = k % WARP_LANES;
      trace.trip = 0;
      current.number = base + 2 + block * threads + k;
      split_index(k, mesh->block[0], mesh->block[1], thread_place);
      thread(args, mesh, &halt, block_place, thread_place);
      if (current.trace && trace.lane == 0) {
#pragma omp critical
        warp_trace_replay(&trace, &sample);
      }
      current.trace = NULL;
    }
  }
  if (counting) count_log_launch(executor->status, name, blocks * block_warps, &sample);
}
