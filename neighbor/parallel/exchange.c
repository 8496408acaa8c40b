#include "neighbor/parallel/exchange.h"

#include <string.h>

void exchange_buffers(Executor *executor, Route route, size_t item_bytes, Buffer *from, Buffer *to, size_t first) {
  Memory *memory = &executor->memory;
  char *sent = kernel_view(from, ACCESS_READ).data, *received = kernel_view(to, ACCESS_UPDATE).data;
  if (!is_ok(executor->status)) return;
  if (!memory->device || executor->options.halo_path == HALO_DIRECT) {
    if (memory->device) {
      sent = memory->device->expose(memory, sent);
      received = memory->device->expose(memory, received);
    }
    ranks_exchange(executor->ranks, route, item_bytes, sent, received + first * item_bytes);
    return;
  }
  const size_t sent_bytes = item_bytes * route_total(route, false),
               received_bytes = item_bytes * route_total(route, true);
  char *stage = space_allocate(memory, SPACE_HOST, sent_bytes + received_bytes + 1, "staged messages");
  if (stage) space_copy(memory, stage, sent, sent_bytes, SPACE_HOST);
  if (stage && ranks_exchange(executor->ranks, route, item_bytes, stage, stage + sent_bytes)) {
    space_copy(memory, received + first * item_bytes, stage + sent_bytes, received_bytes, SPACE_DEVICE);
  }
  space_release(memory, SPACE_HOST, stage, sent_bytes + received_bytes + 1);
}

void *exchange_array(Buffer *buffer, size_t count, size_t item_bytes) {
  buffer_resize(buffer, count * item_bytes);
  void *data = buffer_view(buffer, SPACE_HOST, ACCESS_WRITE).data;
  return data ? memset(data, 0, count * item_bytes) : NULL;
}
