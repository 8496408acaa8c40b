// A radix sort that skips the digits which no ID uses: two passes for up to four million nodes.
#include <stdlib.h>

#include "app/files/rows.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

static void sort_by_digit(const uint64_t *ids, size_t count, int shift, const size_t *from, size_t *to) {
  size_t start[DIGIT_VALUES + 1] = {0};
  for (size_t i = 0; i < count; i++) start[(ids[i] >> shift) % DIGIT_VALUES + 1]++;
  for (int digit = 0; digit < DIGIT_VALUES; digit++) start[digit + 1] += start[digit];
  for (size_t i = 0; i < count; i++) to[start[(ids[from[i]] >> shift) % DIGIT_VALUES]++] = from[i];
}

size_t *order_by_id(const uint64_t *ids, size_t count, Status *status) {
  size_t *order = calloc(count + 1, sizeof *order), *spare = calloc(count + 1, sizeof *spare);
  if (!order || !spare) {
    free(order);
    free(spare);
    fail(status, STATUS_RUN_FAILED, "out of memory while sorting %zu nodes by ID", count);
    return NULL;
  }
  uint64_t used_bits = 0;
  for (size_t i = 0; i < count; i++) {
    order[i] = i;
    used_bits |= ids[i];
  }
  for (int shift = 0; shift < 64 && used_bits >> shift; shift += DIGIT_BITS) {
    size_t *sorted = spare;
    sort_by_digit(ids, count, shift, order, sorted);
    spare = order;
    order = sorted;
  }
  free(spare);
  return order;
}
