// What the owners in this folder share: scratch, which outlives no call to one of them, and the list of their buffers.
#pragma once
#include "kernels/executor.h"
#include "memory/field.h"

enum { MOST_BUFFERS = 192 + FIELD_LIST_CAPACITY };

typedef struct {
  Executor *executor;
  Buffer counts, offsets;       // of a scan
  Buffer sent, received, host;  // for working with other ranks
  Buffer stage;                 // on the host, for a device's messages
  Buffer *buffers[MOST_BUFFERS];
  int buffer_count;
  bool guessing;  // a rebuild takes its sizes from the one before, so as not to wait for a device
} Workspace;

// Neither a workspace nor an owner may move once it is created. Freeing the workspace frees every adopted buffer.
void workspace_create(Workspace *work, Executor *executor);
void workspace_adopt(Workspace *work, Buffer *buffer, const char *name);
void workspace_free(Workspace *work);

// Room for an int from each batch of lanes, when a NODE_KERNEL runs over `count` indices.
View workspace_batch_counts(Workspace *work, int count);

// Turns the counts into offsets. The second also returns their sum.
void workspace_place(Workspace *work, Buffer *offsets);
int64_t workspace_scan(Workspace *work);

// The length of a list: what it needs, and what it was given.
typedef struct {
  double needed;
  int64_t room;
} Size;

// Returns the room for the list with these offsets. A guess may be short, which shows once the executor has collected.
int64_t workspace_room(Workspace *work, Buffer *offsets, Size *size, int spare_one_in);
static inline bool size_fits(Size size) { return size.needed <= (double)size.room; }

// Fails unless an int can number this many points.
bool workspace_can_index(Workspace *work, int64_t count);
