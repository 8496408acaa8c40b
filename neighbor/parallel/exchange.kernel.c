#include "neighbor/parallel/exchange.h"

#include "kernels/node_loop.h"
#include "neighbor/points.h"

KERNEL_FN void pack_row(const MessageArgs *args, int k) {
  const int i = READ(int, args->order, k < args->first_staying ? k : k + args->staying);
  uint64_t *row = WRITE_SPAN(uint64_t, args->message, (size_t)k * args->row_size, args->row_size);
  for (int f = 0; f < args->fields; f++) {
    for (int c = 0; c < args->components[f]; c++) *row++ = point_bits(args->field[f], c, i);
  }
}
ITEM_KERNEL(exchange_pack_rows, MessageArgs, pack_row)

KERNEL_FN void unpack_row(const MessageArgs *args, int k) {
  const uint64_t *row = READ_SPAN(uint64_t, args->message, (size_t)k * args->row_size, args->row_size);
  for (int f = 0; f < args->fields; f++) {
    for (int c = 0; c < args->components[f]; c++) point_set_bits(args->field[f], c, args->staying + k, *row++);
  }
}
ITEM_KERNEL(exchange_unpack_rows, MessageArgs, unpack_row)
