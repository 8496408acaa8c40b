#include "neighbor/workspace.h"

#include <limits.h>

#include "kernels/backend.h"

enum { MAX_POINTS = INT_MAX - 4096 };

Workspace workspace_create(Executor *executor) {
  Memory *memory = &executor->memory;
  return (Workspace){.executor = executor,
                     .counts = buffer_create(memory, "counts"),
                     .offsets = buffer_create(memory, "offsets"),
                     .sent = buffer_create(memory, "messages sent"),
                     .received = buffer_create(memory, "messages received"),
                     .host = buffer_create(memory, "host scratch")};
}

void workspace_free(Workspace *work) {
  buffer_free(&work->counts);
  buffer_free(&work->offsets);
  buffer_free(&work->sent);
  buffer_free(&work->received);
  buffer_free(&work->host);
}

View workspace_batch_counts(Workspace *work, int count) {
  const int lanes = executor_backend(work->executor)->lanes;
  return fresh_view(&work->counts, sizeof(int) * ((count + lanes - 1) / lanes));
}

int64_t workspace_scan(Workspace *work) {
  return executor_scan(work->executor, &work->counts, &work->offsets, (int)(work->counts.bytes / sizeof(int)));
}

bool workspace_can_index(Workspace *work, int64_t count) {
  return count <= MAX_POINTS ||
         fail(work->executor->status, STATUS_RUN_FAILED,
              "%lld nodes and ghosts on one rank are more than the limit of %d", (long long)count, MAX_POINTS);
}
