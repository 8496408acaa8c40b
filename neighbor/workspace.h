// What the owners in this folder share: scratch, which outlives no call to one of them, and the list of their buffers.
#pragma once
#include "kernels/executor.h"

enum { MOST_BUFFERS = 128 };

typedef struct {
  Executor *executor;
  Buffer counts, offsets;       // of a scan
  Buffer sent, received, host;  // for working with other ranks
  Buffer stage;                 // on the host, for a device's messages
  Buffer *buffers[MOST_BUFFERS];
  int buffer_count;
} Workspace;

// Neither a workspace nor an owner may move once it is created. Freeing the workspace frees every adopted buffer.
void workspace_create(Workspace *work, Executor *executor);
void workspace_adopt(Workspace *work, Buffer *buffer, const char *name);
void workspace_free(Workspace *work);

// Room for an int from each batch of lanes, when a NODE_KERNEL runs over `count` indices.
View workspace_batch_counts(Workspace *work, int count);

// Turns the counts into offsets, and returns their sum.
int64_t workspace_scan(Workspace *work);

// Fails unless an int can number this many points.
bool workspace_can_index(Workspace *work, int64_t count);
