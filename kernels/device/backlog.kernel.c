#include "kernels/device/backlog.h"

#include "kernels/node_loop.h"

void BACKEND_SYMBOL(backlog_open)(Executor *executor) {
  Backlog *backlog = &executor->backlog;
  for (int k = 0; k < MOST_OWED; k++) backlog->parts[k] = buffer_create(&executor->memory, "parts of a reduction");
  backlog->halt_word = buffer_create(&executor->memory, "halt word");
}

void BACKEND_SYMBOL(backlog_close)(Executor *executor) {
  Backlog *backlog = &executor->backlog;
  for (int k = 0; k < MOST_OWED; k++) buffer_free(&backlog->parts[k]);
  buffer_free(&backlog->halt_word);
  for (int k = 0; k <= MOST_MARKS; k++) BACKEND_SYMBOL(device_free_mark)(backlog->marks[k]);
}

static void make_room(Executor *executor) {
  if (executor->backlog.count == MOST_OWED) executor_collect(executor);
}

// A thread takes a node for each value, up to 8, so that the parts are small beside the fields. Its nodes lie
// `threads` apart, so the result does not depend on the block size.
Reduction BACKEND_SYMBOL(reduction_begin)(Executor *executor, GroupSet set, int values) {
  Backlog *backlog = &executor->backlog;
  make_room(executor);
  const int wanted = 1 + (set.slots - 1) / (values < 8 ? values : 8);
  const int threads = wanted < 1 ? 1 : wanted < REDUCTION_THREADS ? wanted : (int)REDUCTION_THREADS;
  Reduction reduction = {fresh_view(&backlog->parts[backlog->count], sizeof(double) * values * threads), set, threads};
  if (!backlog->next_guards) return reduction;
  const double clear = 0;
  if (!backlog->halt_word.bytes) buffer_assign(&backlog->halt_word, &clear, sizeof clear);
  backlog->halt = kernel_view(&backlog->halt_word, ACCESS_UPDATE);
  reduction.halt = halt_of(executor);
  return reduction;
}

void BACKEND_SYMBOL(reduction_owe)(Executor *executor, const Reduction *reduction, int sums, int values,
                                   double *results) {
  const Owed owed = {reduction->parts, 0, reduction->threads, sums, values, false, results};
  executor->backlog.owed[executor->backlog.count++] = owed;
}

void BACKEND_SYMBOL(backlog_owe_total)(Executor *executor, Buffer *offsets, double *total) {
  make_room(executor);
  const Owed owed = {kernel_view(offsets, ACCESS_READ), offsets->bytes / sizeof(int64_t) - 1, 1, 1, 1, true, total};
  executor->backlog.owed[executor->backlog.count++] = owed;
}

KERNEL_FN double combine(bool is_sum, double a, double b) { return is_sum ? a + b : fmax(a, b); }
KERNEL_FN int folded(int parts) { return (parts + FOLD - 1) / FOLD; }

// One launch folds all that is owed. A thread combines up to FOLD parts of one value, in a fixed order.
typedef struct {
  Owed owed[MOST_OWED];
  View to, halt;
} Fold;

KERNEL_FN void fold_thread(const Fold *fold, const int64_t *index) {
  enum { IN_FLIGHT = 16 };
  const Owed *owed = fold->owed;
  int at = (int)index[0];
  for (; at >= owed->values * folded(owed->parts); owed++) at -= owed->values * folded(owed->parts);
  const int apart = folded(owed->parts), value = at / apart;
  const size_t first = owed->first + (size_t)value * owed->parts;
  const bool is_sum = value < owed->sums;
  double total = owed->is_integer ? (double)READ(int64_t, owed->from, first) : reduction_start(is_sum);
  for (int next = at % apart; !owed->is_integer && next < owed->parts; next += IN_FLIGHT * apart) {
    double part[IN_FLIGHT];
    UNROLL for (int k = 0; k < IN_FLIGHT; k++) {
      const int j = next + k * apart;
      part[k] = j < owed->parts ? READ(double, owed->from, first + j) : reduction_start(is_sum);
    }
    UNROLL for (int k = 0; k < IN_FLIGHT; k++) total = combine(is_sum, total, part[k]);
  }
  WRITE(double, fold->to, index[0]) = total;
  if (index[0] == 0 && fold->halt.data) WRITE(double, fold->halt, 0) = 0;
}
DEVICE_KERNEL(fold_parts_kernel, Fold, fold_thread)

static void fold_into(Executor *executor, Buffer *storage, View halt) {
  Backlog *backlog = &executor->backlog;
  Fold fold;
  memcpy(fold.owed, backlog->owed, sizeof fold.owed);
  size_t count = 0;
  for (int k = 0; k < backlog->count; k++) count += (size_t)fold.owed[k].values * folded(fold.owed[k].parts);
  fold.to = fresh_view(storage, sizeof(double) * count);
  fold.halt = halt;
  LAUNCH(executor, fold_parts_kernel, (int64_t)count, &fold);
  size_t first = 0;
  for (Owed *owed = backlog->owed; owed < backlog->owed + backlog->count; owed++) {
    const Owed rest = {fold.to, first, folded(owed->parts), owed->sums, owed->values, false, owed->results};
    *owed = rest;
    first += (size_t)rest.values * rest.parts;
  }
}

static void fetch_results(Executor *executor, Buffer *storage) {
  const Backlog *backlog = &executor->backlog;
  double parts[MOST_OWED * MOST_REDUCED * MOST_LAST_PARTS];
  buffer_fetch(storage, 0, storage->bytes, parts);
  for (const Owed *owed = backlog->owed; owed < backlog->owed + backlog->count && is_ok(executor->status); owed++) {
    const double *part = parts + owed->first;
    for (int k = 0; k < owed->values; k++) {
      owed->results[k] = reduction_start(k < owed->sums);
      for (int j = 0; j < owed->parts; j++) owed->results[k] = combine(k < owed->sums, owed->results[k], *part++);
    }
  }
}

// The last mark is passed as the wait ends, which puts the others on the host's clock.
void BACKEND_SYMBOL(backlog_collect)(Executor *executor) {
  Backlog *backlog = &executor->backlog;
  const View halt = backlog->halt, none = {0};
  backlog->halt = none;
  Mark *last = &backlog->marks[backlog->mark_count];
  if (backlog->count) {
    fold_into(executor, &executor->scratch, none);
    fold_into(executor, &executor->index_scratch, halt);
  }
  if (backlog->mark_count) BACKEND_SYMBOL(device_set_mark)(executor, last);
  const bool fetches = backlog->count && is_ok(executor->status);
  if (fetches) fetch_results(executor, &executor->index_scratch);
  if (!fetches) BACKEND_SYMBOL(device_wait)(executor);
  const double now = wall_seconds();
  for (int k = 0; k < backlog->mark_count; k++) {
    const double ago = BACKEND_SYMBOL(device_seconds_between)(executor, backlog->marks[k], *last);
    executor_book_phase(executor, backlog->timers[k], now - ago);
  }
  backlog->count = backlog->mark_count = 0;
}

void BACKEND_SYMBOL(backlog_enter_phase)(Executor *executor, const char *name, double *timer) {
  Backlog *backlog = &executor->backlog;
  if (!name || backlog->mark_count == MOST_MARKS) executor_collect(executor);
  BACKEND_SYMBOL(device_name_phase)(executor, name);
  if (!name) return;
  BACKEND_SYMBOL(device_set_mark)(executor, &backlog->marks[backlog->mark_count]);
  backlog->timers[backlog->mark_count++] = timer;
}
