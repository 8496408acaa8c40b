// Messages between buffers in the space where kernels run.
#pragma once
#include "kernels/executor.h"

// The received items land in `to`, from item `first` on. A device's go straight through MPI if it takes device
// pointers, and else by way of the host.
void exchange_buffers(Executor *executor, Route route, size_t item_bytes, Buffer *from, Buffer *to, size_t first);

// Zeroed host memory for working with the ranks. NULL after a failure.
void *exchange_array(Buffer *buffer, size_t count, size_t item_bytes);
