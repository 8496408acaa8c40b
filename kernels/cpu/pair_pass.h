// The launchers of kernels/pair_pass.h on a CPU. Each lane takes a node and runs along its row, as a GPU's thread does.
#pragma once
#include "kernels/cpu/pack.h"
#include "kernels/cpu/row_cursor.h"

// A run of rows for one thread.
typedef struct {
  const Args *args;
  PairListView pairs;
  View records;
  int first, end;
  scalar *sums;  // records of the nodes from sums_first to sums_end, which are those of the tile
  int sums_first, sums_end;
} Rows;

typedef scalar Chunk __attribute__((vector_size(CHUNK_BYTES), may_alias));

typedef BY_PRECISION(int64_t, int32_t) ChunkMask __attribute__((vector_size(CHUNK_BYTES)));

KERNEL_FN void combine_chunk(RecordLayout layout, int at, Chunk *to, const Chunk *gain) {
  ChunkMask is_maximum;
  UNROLL for (int k = 0; k < CHUNK; k++) is_maximum[k] = -(int)(layout.maxima >> (at + k) & 1);
  const ChunkMask replaces = is_maximum & (ChunkMask)(*gain > *to);
  *to = (Chunk)(~replaces & (ChunkMask)*to) + (Chunk)((replaces | ~is_maximum) & (ChunkMask)*gain);
}

// Combines each live lane with the sums of that lane's node, if the tile has the node. Lanes may share a node.
KERNEL_FN void deposit(const Rows *rows, Form form, Accumulate mode, const int *node, mask live, Out gain) {
  const RecordLayout layout = out_layout(form);
  const int stride = out_stride(form);
  const unsigned owned = rows->sums_end - rows->sums_first;
  real field[OUT_CAPACITY];
  pack_out(form, gain, field);
  _Alignas(CHUNK_BYTES) scalar gains[LANES][OUT_CAPACITY];

  scalar *record[LANES];
  UNROLL FOR_EACH_LANE (l) record[l] = gains[l];
  UNROLL for (int f = 0; f < OUT_CAPACITY; f += CHUNK) {
    if (f < stride) store_chunks(record, f, field + f);
  }
  FOR_EACH_LANE (l) {
    const unsigned at = node[l] - rows->sums_first;
    const bool wanted = (mask_bits(live) >> l & 1) & (at < owned);
    if (mode == ACCUMULATE_ATOMIC) {
      if (wanted) record_combine_atomic(layout, OUT_CAPACITY, rows->sums + (size_t)at * stride, gains[l]);
      continue;
    }
    // The record after the tile's takes what nobody wants: choosing an address is cheaper than an unpredictable branch.
    scalar *to = rows->sums + (size_t)(wanted ? at : owned) * stride;
    UNROLL for (int f = 0; f < OUT_CAPACITY; f += CHUNK) {
      if (f < stride) combine_chunk(layout, f, (Chunk *)(to + f), (const Chunk *)(gains[l] + f));
    }
  }
}

// A constant form unpacks a record as it compiles, and a small record is then read a step ahead of its use.
typedef enum { READ_ANY_FORM, READ_LARGE, READ_SMALL } Reading;

KERNEL_FN void find_records(const Rows *rows, size_t stride, const int *node, const scalar **record) {
  UNROLL FOR_EACH_LANE (l) record[l] = READ_SPAN(scalar, rows->records, stride * (unsigned)node[l], stride);
}

KERNEL_FN void read_records(const Rows *rows, Form form, const int *node, In *in) {
  const scalar *record[LANES];
  find_records(rows, in_stride(form), node, record);
  real field[IN_CAPACITY];
  UNROLL for (int f = 0; f < IN_CAPACITY; f += CHUNK) {
    if (f < in_stride(form)) load_chunks(record, f, field + f);
  }
  visit_in(form, RECORD_UNPACK, in, field);
}

// For any form: where each number of a record goes.
typedef struct {
  In in;
  real padding, *member[IN_CAPACITY];
  int stride;
} Unpacker;

KERNEL_FN void unpacker_begin(Unpacker *unpacker, Form form) {
  *unpacker = (Unpacker){.stride = in_stride(form)};
  for (int f = 0; f < IN_CAPACITY; f++) unpacker->member[f] = &unpacker->padding;
  Record record = record_begin(RECORD_LOCATE, NULL);
  record.members = unpacker->member;
  list_in(&record, form, &unpacker->in);
}

KERNEL_FN void unpack_records(const Rows *rows, const int *node, Unpacker *unpacker) {
  const scalar *record[LANES];
  find_records(rows, unpacker->stride, node, record);
  for (int f = 0; f < unpacker->stride; f += CHUNK) {
    real chunk[CHUNK];
    load_chunks(record, f, chunk);
    UNROLL for (int k = 0; k < CHUNK; k++) * unpacker->member[f + k] = chunk[k];
  }
}

KERNEL_FN Separation separation_from(const Rows *rows, size_t stride, const In *a, const int *node) {
  const scalar *record[LANES];
  find_records(rows, stride, node, record);
  real field[IN_CAPACITY] = {0};
  UNROLL for (int f = 0; f < LEADING; f += CHUNK) {
    if (f < in_stride(0)) load_chunks(record, f, field + f);
  }
  In b;
  visit_in(0, RECORD_UNPACK, &b, field);
  return separation_of(DISPLACEMENT(a, &b));
}

KERNEL_FN void prefetch_records(const Rows *rows, size_t stride, Lookahead *next) {
  const size_t bytes = sizeof(scalar) * stride;
  UNROLL for (int k = 0; k < LOOKAHEAD_A_STEP; k++) {
    const char *record = (const char *)rows->records.data + bytes * (unsigned)lookahead_next(next);
    for (size_t at = 0; at < bytes; at += CACHE_LINE) __builtin_prefetch(record + at, 0, 2);
    if (bytes % CACHE_LINE && bytes > CACHE_LINE) __builtin_prefetch(record + bytes - 1, 0, 2);
  }
}

// A separation is a long chain of operations, so each is worked out a step ahead of the work that waits for it.
KERNEL_FN Out sum_rows(const Rows *rows, const Args *args, Form form, Accumulate mode, Reading reading, const int *node,
                       Unpacker *unpacker, Lookahead *lookahead) {
  const size_t stride = reading == READ_ANY_FORM ? unpacker->stride : in_stride(form);
  RowCursor cursor = row_cursor(&rows->pairs, node[0]);
  In a = {0}, b = {0}, next = {0};
  Out to_a = {0};
  if (!cursor.steps) return to_a;
  if (reading == READ_ANY_FORM) {
    unpack_records(rows, node, unpacker);
    a = unpacker->in;
  } else {
    read_records(rows, form, node, &a);
  }
  int partner[LANES], next_partner[LANES];
  cursor_partners(&cursor, next_partner);
  if (reading == READ_SMALL) read_records(rows, form, next_partner, &next);
  Separation ahead = separation_from(rows, stride, &a, next_partner);
  real left = cursor.lengths;
  for (int steps = cursor.steps; steps > 0; steps--, left -= 1) {
#if !defined(ESTIMATES_ROOTS) && !defined(DIVIDES_AHEAD)
    ahead.inverse_r = keep(positive(ahead.r), 1 / ahead.r);
#endif
    const Pair pair = {positive(left), cursor.entry, mode != ACCUMULATE_GATHER, ahead};
    memcpy(partner, next_partner, sizeof partner);
    if (reading == READ_SMALL) b = next;
    cursor_advance(&cursor);
    cursor_partners(&cursor, next_partner);
    prefetch_records(rows, stride, lookahead);
    if (reading == READ_SMALL) read_records(rows, form, next_partner, &next);
    ahead = separation_from(rows, stride, &a, next_partner);
    if (reading == READ_LARGE) read_records(rows, form, partner, &b);
    if (reading == READ_ANY_FORM) unpack_records(rows, partner, unpacker);
    Out to_b = {0};
    interact(args, form, pair, &a, reading == READ_ANY_FORM ? &unpacker->in : &b, &to_a, &to_b);
    if (mode != ACCUMULATE_GATHER) deposit(rows, form, mode, partner, pair.live, to_b);
  }
  return to_a;
}

__attribute__((noinline)) static void finish_any_form(const Args *args, Form form, Nodes n, Out sums) {
  finish(args, form, n, &sums);
}

KERNEL_FN void sum_run(const Rows *shared, Form form, Accumulate mode, Reading reading) {
  const Rows rows = *shared;
  const Args args = *rows.args;  // copies, which no store can alias
  Unpacker unpacker;
  if (reading == READ_ANY_FORM) unpacker_begin(&unpacker, form);
  Lookahead lookahead = lookahead_after(&rows.pairs, rows.first);
  for (int i = rows.first; i < rows.end; i += LANES) {
    if (i % CLUSTER_NODES == 0) lookahead = lookahead_after(&rows.pairs, i);
    const Nodes n = nodes_from(i, rows.end);
    int node[LANES];
    UNROLL FOR_EACH_LANE (l) node[l] = i + (l < n.count ? l : n.count - 1);
    const Out sums = sum_rows(&rows, &args, form, mode, reading, node, &unpacker, &lookahead);
    if (mode == ACCUMULATE_GATHER) {
      if (reading != READ_ANY_FORM) finish(&args, form, n, &sums);
      if (reading == READ_ANY_FORM) finish_any_form(shared->args, form, n, sums);
    } else {
      deposit(&rows, form, mode, node, first_lanes(n.count), sums);
    }
  }
}

static void finish_run(const Rows *rows, Form form) {
  const int stride = out_stride(form);
  for (int i = rows->first; i < rows->end; i += LANES) {
    const Nodes n = nodes_from(i, rows->end);
    const scalar *from[LANES];
    UNROLL FOR_EACH_LANE (l) from[l] = rows->sums + (size_t)(i - rows->sums_first + (l < n.count ? l : 0)) * stride;
    real total[OUT_CAPACITY] = {0};
    for (int f = 0; f < stride; f += CHUNK) load_chunks(from, f, total + f);
    finish_any_form(rows->args, form, n, unpack_out(form, total));
  }
}

// Each fast form gets functions of its own. The plain reference and checked builds do without.
typedef struct {
  void (*pack)(const Args *args, Form form, int first, int end, int first_record, View records);
  void (*gather)(const Rows *rows, Form form);
} Code;

enum { SMALL_RECORD = 16 };
#define DEFINE_CODE(name, known, reading)                                                                        \
  static void pack_##name(const Args *args, Form form, int first, int end, int first_record, View records) {     \
    for (int i = first; i < end; i += LANES) pack_nodes(args, known, nodes_from(i, end), first_record, records); \
  }                                                                                                              \
  static void JOIN(PASS_NAME, name)(const Rows *rows, Form form) { sum_run(rows, known, ACCUMULATE_GATHER, reading); }
DEFINE_CODE(general, form, READ_ANY_FORM)

#if LANES > 1 && !defined(SPH_CHECKED)
#define DEFINE_FAST_CODE(name, fast, free) \
  DEFINE_CODE(name, WITH_FREE(form, fast, free), in_stride((fast) | (free)) <= SMALL_RECORD ? READ_SMALL : READ_LARGE)
#define RETURN_IF_FORM(name, fast, free) \
  if (HAS_FORM(form, fast, free)) return (Code){pack_##name, JOIN(PASS_NAME, name)};
FAST_FORMS(DEFINE_FAST_CODE)
#else
#define RETURN_IF_FORM(name, fast, free)
#endif

static Code code_for(Form form) {
  (void)form;
  FAST_FORMS(RETURN_IF_FORM)
  return (Code){pack_general, JOIN(PASS_NAME, general)};
}

// Adding to the partners' sums takes much of the time, so only the first fast form has code of its own for that.
static void scatter_run(const Rows *rows, Form form, Accumulate mode) {
#if LANES > 1 && !defined(SPH_CHECKED)
  if (form == USUAL_FORM && mode == ACCUMULATE_TILED) {
    sum_run(rows, USUAL_FORM, ACCUMULATE_TILED, READ_SMALL);
    return;
  }
#endif
  sum_run(rows, form, mode == ACCUMULATE_ATOMIC ? ACCUMULATE_ATOMIC : ACCUMULATE_TILED, READ_ANY_FORM);
}

static void launch_pack(Executor *executor, const Args *args, Form form, const RecordSet *set, View records) {
  const int blocks = block_count(set->nodes, BLOCK);
  PARALLEL_FOR(executor, blocks, static)
  for (int block = 0; block < blocks; block++) {
    code_for(form).pack(args, form, block * BLOCK, block_end(block * BLOCK, BLOCK, set->nodes), set->first, records);
  }
  pack_ghosts(executor, form, set, records);
}

static Rows rows_of_block(Rows all, int block, int size) {
  all.first = block * size;
  all.end = block_end(all.first, size, all.pairs.nodes);
  return all;
}

static void launch_gather(Executor *executor, Rows all, GroupSet set, Form form) {
  const int blocks = block_count(set.slots, BLOCK);
  const Code code = code_for(form);
  // Many in a row, since a cluster fetches for the next; but in many turns, since a tick's first rows are its longest.
  PARALLEL_FOR(executor, blocks, dynamic, 1 + blocks / (32 * executor->options.threads))
  for (int block = 0; block < blocks; block++) {
    for (int slot = block * BLOCK, end = block_end(slot, BLOCK, set.slots); slot < end;) {
      Rows rows = all;
      rows.end = rows.first = index_at(&set, slot);
      for (; slot < end && index_at(&set, slot) == rows.end; slot += GROUP_SIZE) rows.end += GROUP_SIZE;
      if (rows.end > set.end) rows.end = set.end;
      if (rows.first < rows.end) code.gather(&rows, form);
    }
  }
}

// A tile is summed and finished by one thread, in storage that stays in its cache.
static void launch_tiled(Executor *executor, Rows all, Form form) {
  const int tiles = block_count(all.pairs.nodes, all.pairs.tile);
  const size_t numbers = (size_t)out_stride(form) * (all.pairs.tile + 1);
  scalar *storage = fresh_view(&executor->scratch, sizeof(scalar) * numbers * executor->options.threads).data;
  if (!storage) return;
  PARALLEL_FOR(executor, tiles, dynamic)
  for (int tile = 0; tile < tiles; tile++) {
    Rows rows = rows_of_block(all, tile, all.pairs.tile);
    rows.sums = memset(storage + numbers * thread_index(), 0, sizeof(scalar) * numbers);
    rows.sums_first = rows.first, rows.sums_end = rows.end;
    scatter_run(&rows, form, ACCUMULATE_TILED);
    finish_run(&rows, form);
  }
}

static void launch_atomic(Executor *executor, Rows all, Form form) {
  const int blocks = block_count(all.pairs.nodes, BLOCK);
  const size_t stride = out_stride(form);
  all.sums = fresh_view(&executor->scratch, sizeof(scalar) * stride * all.pairs.nodes).data;
  all.sums_end = all.pairs.nodes;
  if (!all.sums) return;
  enum { CLEAR, SUM, FINISH };
  for (int stage = CLEAR; stage <= FINISH; stage++) {
    PARALLEL_FOR(executor, blocks, dynamic)
    for (int block = 0; block < blocks; block++) {
      const Rows rows = rows_of_block(all, block, BLOCK);
      if (stage == CLEAR) memset(all.sums + stride * rows.first, 0, sizeof(scalar) * stride * (rows.end - rows.first));
      if (stage == SUM) scatter_run(&rows, form, ACCUMULATE_ATOMIC);
      if (stage == FINISH) finish_run(&rows, form);
    }
  }
}

static void launch_sum(Executor *executor, const Args *args, Form form, const PairListView *pairs, GroupSet rows,
                       View records) {
  const Rows all = {.args = args, .pairs = *pairs, .records = records};
  switch (executor->options.accumulate) {
    case ACCUMULATE_ATOMIC: launch_atomic(executor, all, form); break;
    case ACCUMULATE_TILED: launch_tiled(executor, all, form); break;
    default: launch_gather(executor, all, rows, form);
  }
}
