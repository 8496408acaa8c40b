#include "memory/space.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Kernels go through many large arrays in step. Staggered starts keep those out of each other's sets of the caches.
enum { HUGE_PAGE = 2 << 20, STAGGER = 17 * CACHE_LINE, STAGGERS = 64 };

static void *host_allocate(Memory *memory, size_t bytes, const char *name) {
  const bool large = bytes >= HUGE_PAGE;
  const size_t start = large ? memory->bytes[SPACE_HOST] / HUGE_PAGE % STAGGERS * STAGGER : 0;
  void *data = NULL;
  if (posix_memalign(&data, large ? HUGE_PAGE : CACHE_LINE, start + bytes) != 0) {
    fail(memory->status, STATUS_RUN_FAILED, "out of memory: %s needs %zu bytes", name, bytes);
    return NULL;
  }
  // Pair passes jump about in their records, which small pages make slow. It is only advice, so it may fail.
  if (large) madvise(data, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  return (char *)data + start;
}

static void *device_allocate(Memory *memory, size_t bytes, const char *name) {
  const size_t left = memory->device_capacity - memory->bytes[SPACE_DEVICE];
  if (bytes <= left) return memory->device->allocate(memory, bytes, name);
  fail(memory->status, STATUS_RUN_FAILED, "out of device memory: %s needs %zu bytes, and %zu are free", name, bytes,
       left);
  return NULL;
}

size_t host_capacity(void) { return (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

void *space_allocate(Memory *memory, Space space, size_t bytes, const char *name) {
  void *data = space == SPACE_HOST ? host_allocate(memory, bytes, name) : device_allocate(memory, bytes, name);
  if (!data) return NULL;
  memory->bytes[space] += bytes;
  if (memory->bytes[space] > memory->peak_bytes[space]) memory->peak_bytes[space] = memory->bytes[space];
  return data;
}

void space_release(Memory *memory, Space space, void *data, size_t bytes) {
  if (!data) return;
  memory->bytes[space] -= bytes;
  if (space == SPACE_HOST) {
    free((char *)data - (bytes >= HUGE_PAGE ? (uintptr_t)data % HUGE_PAGE : 0));
  } else {
    memory->device->release(memory, data);
  }
}

void space_copy(Memory *memory, void *to, const void *from, size_t bytes, Space destination) {
  memory->transfer_bytes += bytes;
  memory->device->copy(memory, to, from, bytes, destination);
}
