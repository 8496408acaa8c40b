// The owner of a block of storage, which knows the spaces in which it is valid, and the view that kernels get of it.
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "memory/space.h"

// Reading moves stale data to the space. Writing moves nothing and makes the other space stale. Updating does both.
// An atomic update is how a kernel uses words of an updated view that its threads share.
typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_UPDATE = 3, ACCESS_ATOMIC = 7 } Access;

typedef struct {
  const char *name;
  Memory *memory;
  size_t bytes, capacity;
  void *copy[SPACE_COUNT];  // allocated on first use; unified memory has only the device's
  Space resident;           // where unified memory was last sent
  bool valid[SPACE_COUNT];
  bool pinned;          // a device copies to and from the host's copy at full speed
  unsigned changes;     // rises whenever the contents may have changed
  uint16_t generation;  // changes whenever older views must no longer be used
} Buffer;

typedef struct {
  void *data;
  const Buffer *owner;  // only checked builds follow it
  int stride;           // values from one component of a field to the next
  unsigned generation : 12, space : 1, access : 3;
  signed exponent : 16;  // kernels in single precision see the values over 2^exponent
} View;

Buffer buffer_create(Memory *memory, const char *name);
void buffer_free(Buffer *buffer);

// The contents are lost. A buffer that has to grow takes this share more, to spare.
enum { SPARE_ONE_IN = 16 };
void buffer_resize(Buffer *buffer, size_t bytes);

// Resizes a buffer and fills it on the host.
void buffer_assign(Buffer *buffer, const void *from, size_t bytes);

// Exchanges the contents of two buffers, each keeping its name.
void buffer_swap(Buffer *a, Buffer *b);

// After a failure the view's data is NULL.
View buffer_view(Buffer *buffer, Space space, Access access);

// A view for the space in which kernels run.
static inline View kernel_view(Buffer *buffer, Access access) {
  return buffer_view(buffer, buffer->memory->kernel_space, access);
}

// Resizes a buffer that a kernel is about to fill.
static inline View fresh_view(Buffer *buffer, size_t bytes) {
  buffer_resize(buffer, bytes);
  return kernel_view(buffer, ACCESS_WRITE);
}

// Copies a few bytes to the host, leaving the rest where it is. Gives zeros after a failure.
void buffer_fetch(Buffer *buffer, size_t offset, size_t bytes, void *to);

// Fails, naming the owner, unless code running in `space` may use these bytes of the view in this way.
bool view_check(View view, Space space, Access access, size_t offset, size_t bytes);

// Where a refused use goes instead, so that its kernel can finish: zeros that belong to the calling thread.
void *view_refusal(size_t bytes);
