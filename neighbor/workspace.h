// Scratch that the owners in this folder share. Nothing in it outlives a call to one of them.
#pragma once
#include "kernels/executor.h"

typedef struct {
  Executor *executor;
  Buffer counts, offsets;       // of a scan
  Buffer sent, received, host;  // for working with other ranks
} Workspace;

Workspace workspace_create(Executor *executor);
void workspace_free(Workspace *work);

// Room for an int from each batch of lanes, when a NODE_KERNEL runs over `count` indices.
View workspace_batch_counts(Workspace *work, int count);

// Turns the counts into offsets, and returns their sum.
int64_t workspace_scan(Workspace *work);

// Fails unless an int can number this many points.
bool workspace_can_index(Workspace *work, int64_t count);
