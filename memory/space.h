// The spaces that storage can live in.
#pragma once
#include <stddef.h>

#include "memory/status.h"

enum { CACHE_LINE = 64 };

typedef enum { SPACE_HOST, SPACE_DEVICE, SPACE_COUNT } Space;

typedef struct Memory Memory;

// What a back end with memory of its own supplies. Each call reports its failure to the memory's status.
typedef struct {
  void *(*allocate)(Memory *memory, size_t bytes, const char *name);
  void (*release)(Memory *memory, void *data);
  void (*copy)(Memory *memory, void *to, const void *from, size_t bytes, Space destination);
  // For unified memory. Towards the host it also waits for the device, even for no bytes.
  void (*prefetch)(Memory *memory, void *data, size_t bytes, Space destination);
  // Waits for the device, and gives the address under which a GPU-aware MPI finds this data.
  void *(*expose)(Memory *memory, void *data);
  // Locks host memory's pages; with no bytes, frees them again. NULL where that gains nothing.
  void (*pin)(Memory *memory, void *data, size_t bytes);
} DeviceMemory;

struct Memory {
  Status *status;
  const DeviceMemory *device;  // NULL where kernels run on the host
  Space kernel_space;
  bool unified;            // one allocation on the device serves both spaces
  bool poisons_stale;      // a host copy is overwritten with NaN as it goes stale
  size_t device_capacity;  // what was free at the start; unified memory keeps within it too, rather than page
  size_t bytes[SPACE_COUNT], peak_bytes[SPACE_COUNT];
  size_t transfer_bytes;
};

// This machine's memory.
size_t host_capacity(void);

// Aligned for the widest register. NULL on failure.
void *space_allocate(Memory *memory, Space space, size_t bytes, const char *name);
void space_release(Memory *memory, Space space, void *data, size_t bytes);
void space_copy(Memory *memory, void *to, const void *from, size_t bytes, Space destination);
