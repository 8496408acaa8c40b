#include "neighbor/parallel/exchange.h"

#include <string.h>

static bool is_staged(const Executor *executor) {
  return executor_has_device(executor) && executor->options.halo_path != HALO_DIRECT;
}

static char *stage_of(Workspace *work) { return buffer_view(&work->stage, SPACE_HOST, ACCESS_UPDATE).data; }

void exchange_begin(Workspace *work, Route route, size_t item_bytes) {
  Executor *executor = work->executor;
  Memory *memory = &executor->memory;
  char *sent = kernel_view(&work->sent, ACCESS_READ).data;
  char *received = fresh_view(&work->received, item_bytes * route_total(route, true)).data;
  if (!is_ok(executor->status)) return;
  if (is_staged(executor)) {
    buffer_resize(&work->stage, work->received.bytes + work->sent.bytes);
    if (!(received = stage_of(work))) return;
    space_copy(memory, received + work->received.bytes, sent, work->sent.bytes, SPACE_HOST);
    sent = received + work->received.bytes;
  } else if (memory->device) {
    sent = memory->device->expose(memory, sent);
    received = memory->device->expose(memory, received);
  }
  ranks_begin_exchange(executor->ranks, route, item_bytes, sent, received);
}

void exchange_finish(Workspace *work) {
  Executor *executor = work->executor;
  if (!ranks_finish_exchange(executor->ranks) || !is_staged(executor)) return;
  space_copy(&executor->memory, kernel_view(&work->received, ACCESS_WRITE).data, stage_of(work), work->received.bytes,
             SPACE_DEVICE);
}

void *exchange_array(Buffer *buffer, size_t count, size_t item_bytes) {
  buffer_resize(buffer, count * item_bytes);
  void *data = buffer_view(buffer, SPACE_HOST, ACCESS_WRITE).data;
  return data ? memset(data, 0, count * item_bytes) : NULL;
}
