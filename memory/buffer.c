#include "memory/buffer.h"

#include <string.h>

Buffer buffer_create(Memory *memory, const char *name) { return (Buffer){.name = name, .memory = memory}; }

static void pin(Buffer *buffer, size_t bytes) {
  if (!buffer->pinned || !buffer->copy[SPACE_HOST]) return;
  const DeviceMemory *device = buffer->memory->device;
  if (device && device->pin) device->pin(buffer->memory, buffer->copy[SPACE_HOST], bytes);
}

void buffer_free(Buffer *buffer) {
  pin(buffer, 0);
  for (Space space = 0; space < SPACE_COUNT; space++) {
    space_release(buffer->memory, space, buffer->copy[space], buffer->capacity);
  }
  *buffer = (Buffer){.name = buffer->name,
                     .memory = buffer->memory,
                     .pinned = buffer->pinned,
                     .changes = buffer->changes + 1,
                     .generation = buffer->generation + 1};
}

void buffer_resize(Buffer *buffer, size_t bytes) {
  if (bytes > buffer->capacity || buffer->capacity == 0) {
    const size_t spare = buffer->capacity ? bytes / SPARE_ONE_IN : 0;
    buffer_free(buffer);
    buffer->capacity = bytes ? bytes + spare : 1;
  }
  buffer->bytes = bytes;
  buffer->valid[SPACE_HOST] = buffer->valid[SPACE_DEVICE] = false;
  buffer->generation++;
  buffer->changes++;
}

void buffer_assign(Buffer *buffer, const void *from, size_t bytes) {
  buffer_resize(buffer, bytes);
  void *to = buffer_view(buffer, SPACE_HOST, ACCESS_WRITE).data;
  if (to) memcpy(to, from, bytes);
}

void buffer_swap(Buffer *a, Buffer *b) {
  const Buffer old_a = *a, old_b = *b;
  *a = old_b, a->name = old_a.name, a->generation = old_a.generation + 1, a->changes = old_a.changes + 1;
  *b = old_a, b->name = old_b.name, b->generation = old_b.generation + 1, b->changes = old_b.changes + 1;
}

static bool is_unified(const Buffer *buffer) { return buffer->memory->unified && !buffer->pinned; }

static Space storage_space(const Buffer *buffer, Space space) { return is_unified(buffer) ? SPACE_DEVICE : space; }

static void *storage(Buffer *buffer, Space space) {
  void **copy = &buffer->copy[storage_space(buffer, space)];
  if (*copy) return *copy;
  buffer->resident = SPACE_COUNT;
  *copy = space_allocate(buffer->memory, storage_space(buffer, space), buffer->capacity, buffer->name);
  if (space == SPACE_HOST) pin(buffer, buffer->capacity);
  return *copy;
}

static void prefetch(Buffer *buffer, Space space) {
  Memory *memory = buffer->memory;
  const size_t bytes = buffer->resident == space ? 0 : buffer->capacity;
  if (bytes || space == SPACE_HOST) memory->device->prefetch(memory, buffer->copy[SPACE_DEVICE], bytes, space);
  if (bytes && buffer->resident != SPACE_COUNT) memory->transfer_bytes += buffer->bytes;
  buffer->resident = space;
}

View buffer_view(Buffer *buffer, Space space, Access access) {
  Memory *memory = buffer->memory;
  View view = {.owner = buffer, .generation = buffer->generation, .space = space, .access = access};
  if (!is_ok(memory->status) || !(view.data = storage(buffer, space))) return view;

  const Space other = space == SPACE_HOST ? SPACE_DEVICE : SPACE_HOST;
  if (is_unified(buffer)) {
    prefetch(buffer, space);
  } else if ((access & ACCESS_READ) && !buffer->valid[space] && buffer->valid[other]) {
    space_copy(memory, view.data, buffer->copy[other], buffer->bytes, space);
  }
  buffer->valid[space] = true;
  if (access & ACCESS_WRITE) buffer->changes++;
  if ((access & ACCESS_WRITE) && buffer->valid[other]) {
    buffer->valid[other] = false;
    if (other == SPACE_HOST && memory->poisons_stale && !memory->unified)
      memset(buffer->copy[other], 0xff, buffer->bytes);
  }
  return view;
}

void buffer_fetch(Buffer *buffer, size_t offset, size_t bytes, void *to) {
  memset(to, 0, bytes);
  if (!is_ok(buffer->memory->status)) return;
  if (buffer->valid[SPACE_HOST] && buffer->copy[SPACE_HOST]) {
    memcpy(to, (const char *)buffer->copy[SPACE_HOST] + offset, bytes);
  } else {
    space_copy(buffer->memory, to, (const char *)buffer->copy[SPACE_DEVICE] + offset, bytes, SPACE_HOST);
  }
}

static const char *misuse(View view, Space space, Access access, size_t end) {
  const Buffer *owner = view.owner;
  if (view.generation != owner->generation % (1u << 12)) return "was used after its owner changed";
  if (view.space != space || view.data != owner->copy[storage_space(owner, space)]) {
    return space == SPACE_DEVICE ? "holds a host pointer, but a device kernel used it"
                                 : "holds a device pointer, but host code used it";
  }
  if (!owner->valid[space]) {
    return space == SPACE_HOST ? "was used on the host after the device wrote to its owner"
                               : "was used on the device after the host wrote to its owner";
  }
  if ((access & ACCESS_WRITE) && !(view.access & ACCESS_WRITE)) return "was taken for reading, but written";
  if (end > owner->bytes) return "was used past its end";
  return NULL;
}

bool view_check(View view, Space space, Access access, size_t offset, size_t bytes) {
  const char *fault = misuse(view, space, access, offset > SIZE_MAX - bytes ? SIZE_MAX : offset + bytes);
  return !fault || fail(view.owner->memory->status, STATUS_RUN_FAILED, "a view of %s %s", view.owner->name, fault);
}

void *view_refusal(size_t bytes) {
  static _Thread_local _Alignas(64) char nowhere[4096];
  return memset(nowhere, 0, bytes < sizeof nowhere ? bytes : sizeof nowhere);
}
