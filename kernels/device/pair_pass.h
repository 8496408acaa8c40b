// The launchers of kernels/pair_pass.h on a device. `gather` runs a thread a row, which then finishes its node.
// `atomic` runs a thread a pair, which adds to the sums of both ends.
#pragma once

typedef struct {
  Args args;
  PairListView pairs;
  View records, sums;
  GroupSet rows;
  RecordSet packed;
} PassLaunch;

// Each piece of a record, which is a GPU's widest load, lies in an array of its own. In whole records, the pieces that
// a warp loads together would share a few of the cache's banks.
enum { PIECE_BYTES = 16, PIECE = PIECE_BYTES / sizeof(scalar) };
typedef struct __attribute__((aligned(PIECE_BYTES))) {
  scalar of[PIECE];
} Piece;

KERNEL_FN In read_record(const PassLaunch *launch, Form form, int node) {
  const int size = in_layout(form).size;
  real field[IN_CAPACITY];
  UNROLL for (int f = 0; f < IN_CAPACITY; f += PIECE) {
    if (f >= size) break;
    const Piece piece = READ(Piece, launch->records, field_index(launch->records, f / PIECE, node));
    UNROLL for (int k = 0; k < PIECE; k++) field[f + k] = piece.of[k];
  }
  In in = {0};
  visit_in(form, RECORD_UNPACK, &in, field);
  return in;
}

// A ghost's thread packs its source again, so that it need not wait for a second launch.
KERNEL_FN void pack_thread(const PassLaunch *launch, Form form, int64_t i) {
  const RecordSet *set = &launch->packed;
  const int record = set->first + (int)i;
  Ghost ghost = {record, {0, 0, 0}};
  if (i >= set->nodes) ghost = READ(Ghost, set->ghosts, i - set->nodes);
  const int node = ghost.source - set->first;
  const RecordLayout layout = in_layout(form);
  real field[IN_CAPACITY] = {0};
  pack_in(&launch->args, form, nodes_from(node, node + 1), field);
  turn_to_image(set, ghost, layout, IN_CAPACITY, field);
  UNROLL for (int f = 0; f < IN_CAPACITY; f += PIECE) {
    if (f >= layout.size) break;
    Piece piece;
    UNROLL for (int k = 0; k < PIECE; k++) piece.of[k] = field[f + k];
    WRITE(Piece, launch->records, field_index(launch->records, f / PIECE, record)) = piece;
  }
}

KERNEL_FN void gather_thread(const PassLaunch *launch, Form form, int64_t slot) {
  const int64_t i = index_at(&launch->rows, (int)slot);
  if (i >= launch->rows.end) return;
  const In a = read_record(launch, form, (int)i);
  Out to_a = {0};
  Pair pair = {true,
               READ(int64_t, launch->pairs.group_start, i / INTERLEAVED_ROWS) * INTERLEAVED_ROWS + i % INTERLEAVED_ROWS,
               false};
  for (int left = READ(int, launch->pairs.row_length, i); left > 0; left--, pair.entry += INTERLEAVED_ROWS) {
    const In b = read_record(launch, form, READ(int, launch->pairs.partner, pair.entry));
    pair.s = separation_of(DISPLACEMENT(&a, &b));
    Out to_b = {0};
    interact(&launch->args, form, pair, &a, &b, &to_a, &to_b);
  }
  finish(&launch->args, form, nodes_from((int)i, (int)i + 1), &to_a);
}

KERNEL_FN void add_to_sums(const PassLaunch *launch, Form form, int node, Out gain) {
  const int stride = out_stride(form);
  real field[OUT_CAPACITY];
  pack_out(form, gain, field);
  record_combine_atomic(out_layout(form), OUT_CAPACITY,
                        ATOMIC_SPAN(scalar, launch->sums, (size_t)node * stride, stride), field);
}

KERNEL_FN void atomic_thread(const PassLaunch *launch, Form form, int64_t entry) {
  const int i = READ(int, launch->pairs.row_of_entry, entry), j = READ(int, launch->pairs.partner, entry);
  const In a = read_record(launch, form, i), b = read_record(launch, form, j);
  const Pair pair = {true, entry, true, separation_of(DISPLACEMENT(&a, &b))};
  Out to_a = {0}, to_b = {0};
  interact(&launch->args, form, pair, &a, &b, &to_a, &to_b);
  add_to_sums(launch, form, i, to_a);
  if (j < launch->pairs.nodes) add_to_sums(launch, form, j, to_b);
}

KERNEL_FN void clear_thread(const PassLaunch *launch, const int64_t *index) {
  WRITE(scalar, launch->sums, index[0]) = 0;
}
DEVICE_KERNEL(JOIN(PASS_NAME, clear), PassLaunch, clear_thread)

KERNEL_FN void finish_thread(const PassLaunch *launch, const int64_t *index) {
  const Form form = form_of(&launch->args);
  const int i = (int)index[0], stride = out_stride(form);
  const Out sums = unpack_out(form, ALIGNED_RECORD(READ_SPAN(scalar, launch->sums, (size_t)i * stride, stride)));
  finish(&launch->args, form, nodes_from(i, i + 1), &sums);
}
DEVICE_KERNEL(JOIN(PASS_NAME, finish), PassLaunch, finish_thread)

// Profilers show a kernel as PASS_STAGE_FORM, such as force_pass_gather_sph.
#define STAGE_NAME(stage, name) JOIN(PASS_NAME, stage##_##name)
#define STAGE_KERNEL(stage, name, form)                                                    \
  KERNEL_FN void stage##_##name##_thread(const PassLaunch *launch, const int64_t *index) { \
    stage##_thread(launch, form, index[0]);                                                \
  }                                                                                        \
  DEVICE_KERNEL(STAGE_NAME(stage, name), PassLaunch, stage##_##name##_thread)
#define FORM_KERNELS(name, form) STAGE_KERNEL(pack, name, form) STAGE_KERNEL(gather, name, form)
#define FAST_KERNELS(name, fast, free) FORM_KERNELS(name, WITH_FREE(form_of(&launch->args), fast, free))
FAST_FORMS(FAST_KERNELS)
FORM_KERNELS(general, form_of(&launch->args))
STAGE_KERNEL(atomic, general, form_of(&launch->args))
STAGE_KERNEL(atomic, usual, USUAL_FORM)

// The emulator is not timed, so one fast form is enough to check how they are launched. The counts need `sph`.
#ifdef SPH_EMULATED
#define IS_COMPILED(name) (FORM_##name == 0 || strcmp(#name, "sph") == 0)
#else
#define IS_COMPILED(name) true
#endif
#define LAUNCH_IF_FORM(stage, name, fast, free)               \
  if (IS_COMPILED(name) && HAS_FORM(form, fast, free)) {      \
    LAUNCH(executor, STAGE_NAME(stage, name), count, launch); \
    return;                                                   \
  }
#define PACK_IF_FORM(name, fast, free) LAUNCH_IF_FORM(pack, name, fast, free)
#define GATHER_IF_FORM(name, fast, free) LAUNCH_IF_FORM(gather, name, fast, free)
#define STAGE_LAUNCHER(stage, IF_FORM)                                                                \
  static void stage##_stage(Executor *executor, Form form, int64_t count, const PassLaunch *launch) { \
    (void)form;                                                                                       \
    FAST_FORMS(IF_FORM) LAUNCH(executor, STAGE_NAME(stage, general), count, launch);                  \
  }
STAGE_LAUNCHER(pack, PACK_IF_FORM)
STAGE_LAUNCHER(gather, GATHER_IF_FORM)

static void launch_pack(Executor *executor, const Args *args, Form form, const RecordSet *set, View records) {
  PassLaunch launch = {*args};
  launch.records = records;
  launch.packed = *set;
  pack_stage(executor, form, set->nodes + set->ghost_count, &launch);
}

static void launch_sum(Executor *executor, const Args *args, Form form, const PairListView *pairs, GroupSet rows,
                       View records) {
  PassLaunch launch = {*args, *pairs, records};
  launch.rows = rows;
  if (executor->options.accumulate == ACCUMULATE_GATHER) {
    gather_stage(executor, form, rows.slots, &launch);
    return;
  }
  const int64_t numbers = (int64_t)out_stride(form) * pairs->nodes;
  launch.sums = fresh_view(&executor->scratch, sizeof(scalar) * numbers);
  LAUNCH(executor, JOIN(PASS_NAME, clear), numbers, &launch);
  if (form == USUAL_FORM) LAUNCH(executor, STAGE_NAME(atomic, usual), pairs->entries, &launch);
  if (form != USUAL_FORM) LAUNCH(executor, STAGE_NAME(atomic, general), pairs->entries, &launch);
  LAUNCH(executor, JOIN(PASS_NAME, finish), pairs->nodes, &launch);
}
