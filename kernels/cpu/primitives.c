// The sort and scan of kernels/backend.h on a CPU.
#include <string.h>

#include "kernels/backend.h"
#include "kernels/cpu/threads.h"

// Each thread takes one part of the indices.
typedef struct {
  int count, size, parts;
} Split;

static Split split(const Executor *executor, int count) {
  const int even = block_count(count, executor->options.threads), size = even > 4 * BLOCK ? even : 4 * BLOCK;
  return (Split){count, size, block_count(count, size)};
}

typedef struct {
  uint64_t *keys;
  int *values;
} Items;

// One stable pass of a radix sort. `next` has `digits` ints for each part.
static void sort_by_digit(Executor *executor, Split s, Items from, Items to, int shift, int digits, int *next) {
  PARALLEL_FOR(executor, s.parts, static)
  for (int part = 0; part < s.parts; part++) {
    int *tally = memset(next + (size_t)part * digits, 0, sizeof(int) * digits);
    const int end = block_end(part * s.size, s.size, s.count);
    for (int i = part * s.size; i < end; i++) tally[from.keys[i] >> shift & (digits - 1)]++;
  }
  for (int digit = 0, placed = 0; digit < digits; digit++) {
    for (int part = 0; part < s.parts; part++) {
      const int tally = next[part * digits + digit];
      next[part * digits + digit] = placed;
      placed += tally;
    }
  }
  PARALLEL_FOR(executor, s.parts, static)
  for (int part = 0; part < s.parts; part++) {
    int *own = next + (size_t)part * digits;
    const int end = block_end(part * s.size, s.size, s.count);
    for (int i = part * s.size; i < end; i++) {
      const int at = own[from.keys[i] >> shift & (digits - 1)]++;
      to.keys[at] = from.keys[i], to.values[at] = from.values[i];
    }
  }
}

enum { MOST_DIGIT_BITS = 12, LONGEST_RUN = 48 };

// By the bits from `low` up to `high`. An even number of passes ends where it began.
static void sort_by_bits(Executor *executor, Split s, Items items, Items spare, int low, int high) {
  const int passes = block_count(high - low, 2 * MOST_DIGIT_BITS) * 2, digit_bits = block_count(high - low, passes);
  for (int pass = 0; pass < passes; pass += 2) {
    sort_by_digit(executor, s, items, spare, low + pass * digit_bits, 1 << digit_bits, spare.values + s.count);
    sort_by_digit(executor, s, spare, items, low + (pass + 1) * digit_bits, 1 << digit_bits, spare.values + s.count);
  }
}

static int next_run(Items items, int count, int low, int i) {
  while (i > 0 && i < count && items.keys[i] >> low == items.keys[i - 1] >> low) i++;
  return i;
}

// Finishes, by insertion, items that are in order from bit `low` up. Gives up if one has far to go.
static bool finish_runs(Executor *executor, Split s, Items items, int low, int *part_first) {
  for (int part = 0; part < s.parts; part++) part_first[part] = next_run(items, s.count, low, part * s.size);
  part_first[s.parts] = s.count;
  bool finished = true;
  PARALLEL_FOR(executor, s.parts, static)
  for (int part = 0; part < s.parts; part++) {
    const int first = part_first[part];
    for (int i = first + 1, at = i; i < part_first[part + 1]; at = ++i) {
      const uint64_t key = items.keys[i];
      if (key >= items.keys[i - 1]) continue;
      const int value = items.values[i];
      for (; at > first && items.keys[at - 1] > key; at--)
        items.keys[at] = items.keys[at - 1], items.values[at] = items.values[at - 1];
      items.keys[at] = key, items.values[at] = value;
      if (i - at <= LONGEST_RUN) continue;
      __atomic_store_n(&finished, false, __ATOMIC_RELAXED);
      break;
    }
  }
  return finished;
}

// Keys that are spread out differ in their leading bits, so two passes nearly sort them. Clustered ones take the rest.
void cpu_sort(Executor *executor, Buffer *keys, Buffer *values, int count, int bits) {
  const Split s = split(executor, count);
  const size_t bytes = (sizeof(uint64_t) + sizeof(int)) * count + sizeof(int) * (s.parts + 1) * (1 << MOST_DIGIT_BITS);
  const Items items = {kernel_view(keys, ACCESS_UPDATE).data, kernel_view(values, ACCESS_UPDATE).data};
  const bool has_room = keys->bytes >= sizeof(uint64_t) * count + bytes;
  uint64_t *scratch = has_room ? NULL : fresh_view(&executor->scratch, bytes).data;
  if (!is_ok(executor->status)) return;
  if (has_room) scratch = items.keys + count;
  const Items spare = {scratch, (int *)(scratch + count)};
  const int leading = count < 1 << 12 ? 16 : count < 1 << 26 ? 24 : 48;
  sort_by_bits(executor, s, items, spare, bits - leading, bits);
  if (!finish_runs(executor, s, items, bits - leading, spare.values + count))
    sort_by_bits(executor, s, items, spare, 0, bits);
}

void cpu_scan(Executor *executor, Buffer *counts, Buffer *offsets, int count) {
  const Split s = split(executor, count);
  const int *in = kernel_view(counts, ACCESS_READ).data;
  int64_t *out = fresh_view(offsets, sizeof(int64_t) * (count + 1)).data;
  int64_t *before = fresh_view(&executor->scratch, sizeof(int64_t) * (s.parts + 1)).data;
  if (!is_ok(executor->status)) return;

  PARALLEL_FOR(executor, s.parts, static)
  for (int part = 0; part < s.parts; part++) {
    int64_t sum = 0;
    for (int i = part * s.size, end = block_end(i, s.size, count); i < end; i++) sum += in[i];
    before[part + 1] = sum;
  }
  before[0] = 0;
  for (int part = 0; part < s.parts; part++) before[part + 1] += before[part];
  PARALLEL_FOR(executor, s.parts, static)
  for (int part = 0; part < s.parts; part++) {
    int64_t sum = before[part];
    for (int i = part * s.size, end = block_end(i, s.size, count); i < end; i++) out[i] = sum, sum += in[i];
  }
  out[count] = before[s.parts];
}
