#include "app/files/rows.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t) };

static void *allocate(Ranks *ranks, size_t count, size_t item_bytes) {
  void *items = calloc(count + 1, item_bytes);
  if (!items) fail(ranks->status, STATUS_RUN_FAILED, "out of memory while sorting the nodes");
  return items;
}

static int64_t first_row(int64_t total, int rank, int ranks) {
  return total / ranks * rank + total % ranks * rank / ranks;
}

static int count_below(const Rows *rows, const uint64_t *keys, uint64_t bound) {
  int low = 0, high = rows->nodes;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (keys[rows->node_order[middle]] < bound) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Finds the key of each rank's first row a bit at a time, so the shares are equal whatever gaps the keys have.
static void find_first_keys(Rows *rows, const uint64_t *keys, int64_t total, uint64_t *first_keys) {
  Ranks *ranks = rows->ranks;
  double bits = rows->nodes ? 64 - __builtin_clzll(keys[rows->node_order[rows->nodes - 1]] | 1) : 0;
  int64_t below[ranks->count];
  if (!ranks_reduce(ranks, &bits, 0, 1) || bits == 0) return;
  for (uint64_t bit = 1ULL << ((int)bits - 1); bit; bit /= 2) {
    for (int k = 0; k < ranks->count; k++) below[k] = count_below(rows, keys, first_keys[k] | bit);
    if (!ranks_sum_integers(ranks, below, ranks->count)) return;
    for (int k = 0; k < ranks->count; k++) {
      if (below[k] > first_row(total, k, ranks->count)) continue;
      first_keys[k] |= bit;
      if (k == ranks->rank) rows->first = below[k];
    }
  }
}

static bool plan_route(Rows *rows, const uint64_t *keys) {
  const int count = rows->ranks->count;
  int64_t total = rows->nodes;
  rows->route = (Route){allocate(rows->ranks, count, sizeof(Leg)), count};
  if (!rows->node_order || !rows->route.legs || !ranks_sum_integers(rows->ranks, &total, 1)) return false;
  uint64_t first_keys[count];
  memset(first_keys, 0, sizeof first_keys);
  find_first_keys(rows, keys, total, first_keys);
  for (int k = 0, start = 0; k < count; k++) {
    const int end = k + 1 < count ? count_below(rows, keys, first_keys[k + 1]) : rows->nodes;
    rows->route.legs[k] = (Leg){k, end - start};
    start = end;
  }
  if (!ranks_complete_route(rows->ranks, rows->route)) return false;
  const int64_t arriving = route_total(rows->route, true);
  if (arriving > INT_MAX) return fail(rows->ranks->status, STATUS_RUN_FAILED, "too many nodes to sort on one rank");
  rows->count = (int)arriving;
  return true;
}

static void copy_rows(void *to, const void *from, const size_t *order, size_t count, size_t width, size_t row_step,
                      size_t component_step) {
  for (size_t row = 0; row < count; row++) {
    for (size_t c = 0; c < width; c++) {
      const size_t source = order[row] * row_step + c * component_step;
      memcpy((char *)to + WORD * (row * width + c), (const char *)from + WORD * source, WORD);
    }
  }
}

static bool send_rows(Rows *rows, const void *words, int width, size_t stride) {
  if (is_ok(rows->ranks->status)) copy_rows(rows->values, words, rows->node_order, rows->nodes, width, 1, stride);
  if (rows->ranks->count == 1) return is_ok(rows->ranks->status);
  return ranks_exchange(rows->ranks, rows->route, (size_t)WORD * width, rows->values, rows->arrivals);
}

Rows rows_plan(Ranks *ranks, const uint64_t *keys, int nodes, int widest_row) {
  Rows rows = {.ranks = ranks, .count = nodes, .nodes = nodes};
  if (!is_ok(ranks->status)) return rows;
  rows.node_order = order_by_id(keys, nodes, ranks->status);
  if (ranks->count > 1 && !plan_route(&rows, keys)) return rows;
  rows.values = allocate(ranks, nodes > rows.count ? nodes : rows.count, (size_t)WORD * widest_row);
  if (ranks->count == 1) return rows;
  rows.arrivals = allocate(ranks, rows.count, (size_t)WORD * widest_row);
  if (send_rows(&rows, keys, 1, 0)) rows.arrival_order = order_by_id(rows.arrivals, rows.count, ranks->status);
  return rows;
}

// The bits of doubles sort as integers once the sign is flipped, and in negative ones the rest too.
Rows rows_plan_by_number(Ranks *ranks, const double *numbers, int nodes, int widest_row) {
  uint64_t *keys = allocate(ranks, nodes, WORD);
  if (!keys) return (Rows){.ranks = ranks};
  for (int i = 0; numbers && i < nodes; i++) {
    memcpy(&keys[i], &numbers[i], WORD);
    keys[i] ^= keys[i] >> 63 ? UINT64_MAX : 1ULL << 63;
  }
  const Rows rows = rows_plan(ranks, keys, nodes, widest_row);
  free(keys);
  return rows;
}

void rows_free(Rows *rows) {
  free(rows->node_order), free(rows->arrival_order), free(rows->route.legs), free(rows->values), free(rows->arrivals);
}

void *rows_collect(Rows *rows, const void *words, int width, size_t stride) {
  if (!send_rows(rows, words, width, stride)) return NULL;
  if (rows->arrival_order) copy_rows(rows->values, rows->arrivals, rows->arrival_order, rows->count, width, width, 1);
  return rows->values;
}

bool rows_return(Rows *rows, const double *of_rows, double *of_nodes) {
  Ranks *ranks = rows->ranks;
  if (!is_ok(ranks->status)) return false;
  const double *sorted = of_rows;
  if (ranks->count > 1) {
    Leg legs[ranks->count];
    for (int k = 0; k < ranks->count; k++) legs[k] = (Leg){k, rows->route.legs[k].received, rows->route.legs[k].sent};
    for (int row = 0; row < rows->count; row++) ((double *)rows->arrivals)[rows->arrival_order[row]] = of_rows[row];
    if (!ranks_exchange(ranks, (Route){legs, ranks->count}, WORD, rows->arrivals, rows->values)) return false;
    sorted = rows->values;
  }
  for (int i = 0; i < rows->nodes; i++) of_nodes[rows->node_order[i]] = sorted[i];
  return true;
}
