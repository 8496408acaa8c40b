// Messages between buffers in the space where kernels run.
#pragma once
#include "kernels/launch.h"

// The received items land in `to`, from item `first` on. A device's go straight through MPI if it takes device
// pointers, and else by way of the host.
void exchange_buffers(Executor *executor, Route route, size_t item_bytes, Buffer *from, Buffer *to, size_t first);

// Zeroed host memory for working with the ranks. NULL after a failure.
void *exchange_array(Buffer *buffer, size_t count, size_t item_bytes);

// A message has a row of words for each item, in which the components of `from` start at `column`. In `order`, the
// items that stay are consecutive, and the rest leave.
typedef struct {
  int first_staying, staying;
  int row_size, column, components;
  View order, from, to, message;  // with no order, the items keep theirs
} MessageArgs;
DECLARE_KERNEL(exchange_pack_rows, MessageArgs)
DECLARE_KERNEL(exchange_join_rows, MessageArgs)  // `to` takes the items that stay, and then the message's
