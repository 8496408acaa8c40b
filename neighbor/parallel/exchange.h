// Messages between buffers in the space where kernels run.
#pragma once
#include "kernels/launch.h"
#include "memory/field.h"
#include "neighbor/workspace.h"

// From the workspace's `sent` to its `received`, neither of which may be touched until the end. A device's items go
// straight through MPI if it takes device pointers, and else by way of the host.
void exchange_begin(Workspace *work, Route route, size_t item_bytes);
void exchange_finish(Workspace *work);

// Zeroed host memory for working with the ranks. NULL after a failure.
void *exchange_array(Buffer *buffer, size_t count, size_t item_bytes);

// A message has a row of words for each item, with every component of each field. In `order`, the items that stay are
// consecutive, and the rest leave.
typedef struct {
  int first_staying, staying;
  int row_size, fields;
  View order, message;
  View field[FIELD_LIST_CAPACITY];
  uint8_t components[FIELD_LIST_CAPACITY];
} MessageArgs;
DECLARE_KERNEL(exchange_pack_rows, MessageArgs)
DECLARE_KERNEL(exchange_unpack_rows, MessageArgs)  // to the places after those that stay

static inline void message_add(MessageArgs *args, View field, int components) {
  args->field[args->fields] = field;
  args->components[args->fields++] = (uint8_t)components;
  args->row_size += components;
}
