#include "neighbor/parallel/exchange.h"

#include "kernels/node_loop.h"
#include "neighbor/points.h"

KERNEL_FN int item_at(const MessageArgs *args, int k) { return args->order.owner ? READ(int, args->order, k) : k; }

KERNEL_FN void pack_row(const MessageArgs *args, int k) {
  const int i = item_at(args, k < args->first_staying ? k : k + args->staying);
  for (int c = 0; c < args->components; c++)
    WRITE(uint64_t, args->message, (size_t)k * args->row_size + args->column + c) = point_bits(args->from, c, i);
}
ITEM_KERNEL(exchange_pack_rows, MessageArgs, pack_row)

KERNEL_FN void join_row(const MessageArgs *args, int i) {
  const int k = i - args->staying;
  for (int c = 0; c < args->components; c++) {
    point_set_bits(args->to, c, i,
                   k < 0 ? point_bits(args->from, c, item_at(args, args->first_staying + i))
                         : READ(uint64_t, args->message, (size_t)k * args->row_size + args->column + c));
  }
}
ITEM_KERNEL(exchange_join_rows, MessageArgs, join_row)
