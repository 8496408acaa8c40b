#include "neighbor/workspace.h"

#include <assert.h>
#include <limits.h>

#include "kernels/backend.h"

enum { MAX_POINTS = INT_MAX - 4096 };

void workspace_adopt(Workspace *work, Buffer *buffer, const char *name) {
  assert(work->buffer_count < MOST_BUFFERS);
  *buffer = buffer_create(&work->executor->memory, name);
  work->buffers[work->buffer_count++] = buffer;
}

void workspace_create(Workspace *work, Executor *executor) {
  *work = (Workspace){executor};
  workspace_adopt(work, &work->counts, "counts");
  workspace_adopt(work, &work->offsets, "offsets");
  workspace_adopt(work, &work->sent, "messages sent");
  workspace_adopt(work, &work->received, "messages received");
  workspace_adopt(work, &work->host, "host scratch");
  workspace_adopt(work, &work->stage, "staged messages");
  work->stage.pinned = true;
}

void workspace_free(Workspace *work) {
  while (work->buffer_count) buffer_free(work->buffers[--work->buffer_count]);
}

View workspace_batch_counts(Workspace *work, int count) {
  const int lanes = executor_backend(work->executor)->lanes;
  return fresh_view(&work->counts, sizeof(int) * ((count + lanes - 1) / lanes));
}

void workspace_place(Workspace *work, Buffer *offsets) {
  executor_scan(work->executor, &work->counts, offsets, (int)(work->counts.bytes / sizeof(int)));
}

int64_t workspace_scan(Workspace *work) {
  workspace_place(work, &work->offsets);
  return scan_total(&work->offsets);
}

int64_t workspace_room(Workspace *work, Buffer *offsets, Size *size, int spare_one_in) {
  if (!work->guessing) {
    size->room = scan_total(offsets);
    size->needed = (double)size->room;
    return size->room;
  }
  // A guess stays while it serves, so that the buffers do.
  const int64_t last = (int64_t)size->needed, spare = last / spare_one_in + 16;
  if (size->room < last + spare / 2 || size->room > last + 2 * spare) size->room = last + spare;
  executor_backend(work->executor)->owe_total(work->executor, offsets, &size->needed);
  return size->room;
}

bool workspace_can_index(Workspace *work, int64_t count) {
  return count <= MAX_POINTS ||
         fail(work->executor->status, STATUS_RUN_FAILED,
              "%lld nodes and ghosts on one rank are more than the limit of %d", (long long)count, MAX_POINTS);
}
