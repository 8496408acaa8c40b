#include "neighbor/parallel/decompose.h"

#include <stdlib.h>

#include "neighbor/parallel/exchange.h"

// The stretches are drawn again when the imbalance has grown by this much, or after this many steps, in which the flow
// frays their edges.
#define TOLERATED_IMBALANCE 1.01
enum { MOST_STEPS_BETWEEN = 32 };

void decompose_create(Decomposition *stretches, Workspace *work) {
  *stretches = (Decomposition){work};
  workspace_adopt(work, &stretches->first_keys, "ranks' first keys");
  workspace_adopt(work, &stretches->cuts, "cuts between ranks");
}

void decompose_note_step(Decomposition *stretches, double imbalance) {
  if (stretches->first_imbalance == 0) stretches->first_imbalance = imbalance;
  if (++stretches->steps >= MOST_STEPS_BETWEEN || imbalance > TOLERATED_IMBALANCE * stretches->first_imbalance)
    stretches->serves = false;
}

typedef struct {
  uint64_t key;
  double work;
} Sample;

static int by_key(const void *a, const void *b) {
  const Sample *p = a, *q = b;
  return p->key != q->key ? (p->key > q->key) - (p->key < q->key) : (p->work > q->work) - (p->work < q->work);
}

// Every rank draws the same stretches from all the ranks' samples.
static void draw_stretches(Decomposition *stretches, CutArgs *args, double own_work) {
  Workspace *work = stretches->work;
  Ranks *ranks = work->executor->ranks;
  args->samples = fresh_view(&work->sent, sizeof(uint64_t) * KEY_SAMPLES);
  uint64_t keys[KEY_SAMPLES] = {0};
  if (args->nodes) {
    decompose_sample_keys(work->executor, KEY_SAMPLES, args);
    buffer_fetch(&work->sent, 0, sizeof keys, keys);
  }
  Sample own[KEY_SAMPLES];
  for (int k = 0; k < KEY_SAMPLES; k++) own[k] = (Sample){keys[k], own_work / KEY_SAMPLES};

  const size_t count = (size_t)KEY_SAMPLES * ranks->count;
  Sample *all = exchange_array(&work->host, count, sizeof *all);
  uint64_t *first_key = exchange_array(&stretches->first_keys, ranks->count + 1, sizeof *first_key);
  if (!ranks_gather(ranks, own, all, sizeof own)) return;
  qsort(all, count, sizeof *all, by_key);
  double total = 0, before = 0;
  for (size_t k = 0; k < count; k++) total += all[k].work;
  size_t next = 0;
  for (int rank = 1; rank < ranks->count; rank++) {
    while (next + 1 < count && before + all[next].work / 2 < total * rank / ranks->count) before += all[next++].work;
    first_key[rank] = all[next].key;
  }
  first_key[ranks->count] = UINT64_MAX;
}

static const Cut *cut_nodes(Decomposition *stretches, CutArgs *args) {
  Workspace *work = stretches->work;
  const int count = work->executor->ranks->count + 1;
  args->first_keys = kernel_view(&stretches->first_keys, ACCESS_READ);
  args->cuts = fresh_view(&stretches->cuts, sizeof(Cut) * count);
  decompose_find_cuts(work->executor, count, args);
  return buffer_view(&stretches->cuts, SPACE_HOST, ACCESS_READ).data;
}

static bool migrates(const Field *field) { return field->spec && field->spec->role != ROLE_SCRATCH; }

static void migrate(Workspace *work, FieldList *fields, Route route, MessageArgs args) {
  Executor *executor = work->executor;
  const int64_t leaving = route_total(route, false), arriving = route_total(route, true);
  if (!workspace_can_index(work, args.staying + arriving)) return;
  for (int index = 0; index < FIELD_LIST_CAPACITY; index++) {
    if (!migrates(&fields->field[index])) continue;
    message_add(&args, field_view(fields, index, executor->memory.kernel_space, ACCESS_READ),
                fields->field[index].spec->shape);
  }
  const size_t row_bytes = sizeof(uint64_t) * args.row_size;
  args.message = fresh_view(&work->sent, row_bytes * leaving);
  exchange_pack_rows(executor, (int)leaving, &args);
  exchange_begin(work, route, row_bytes);
  exchange_finish(work);

  const int nodes = args.staying + (int)arriving;
  for (int index = 0, f = 0; index < FIELD_LIST_CAPACITY; index++) {
    Field *field = &fields->field[index];
    if (!migrates(field)) continue;
    Buffer next = buffer_create(&executor->memory, field->buffer.name);
    const CopyArgs stay = {args.order, args.field[f], fresh_components(&next, nodes, field->spec->shape),
                           args.first_staying, field->spec->shape};
    order_copy_from_listed(executor, args.staying, &stay);
    buffer_swap(&field->buffer, &next);
    buffer_free(&next);
    args.field[f] = kernel_view(&field->buffer, ACCESS_UPDATE);
    args.field[f++].stride = field_stride(nodes);
  }
  args.message = kernel_view(&work->received, ACCESS_READ);
  exchange_unpack_rows(executor, (int)arriving, &args);
  field_list_resize(fields, nodes);
  // The first migration moves nearly every node, and later ones a thin layer.
  if (4 * (leaving + arriving) <= nodes) return;
  buffer_free(&work->sent);
  buffer_free(&work->received);
}

void decompose_nodes(Decomposition *stretches, FieldList *fields, View position, Box window, Buffer *row_length,
                     Order *order, Buffer *storage) {
  Workspace *work = stretches->work;
  Ranks *ranks = work->executor->ranks;
  const int nodes = fields->nodes;
  order_by_key(order, (Points){.view = position, .nodes = nodes, .count = nodes}, window, storage);

  CutArgs args = {.nodes = nodes,
                  .has_rows = row_length != NULL,
                  .order = kernel_view(&order->old_point, ACCESS_READ),
                  .keys = kernel_view(storage, ACCESS_READ),
                  .work = fresh_view(&work->counts, sizeof(int) * nodes)};
  if (row_length) args.row_length = kernel_view(row_length, ACCESS_READ);
  decompose_weigh_nodes(work->executor, nodes, &args);
  const int64_t own_work = workspace_scan(work);
  args.work_before = kernel_view(&work->offsets, ACCESS_READ);

  draw_stretches(stretches, &args, (double)own_work);
  const Cut *cuts = cut_nodes(stretches, &args);
  stretches->serves = true;
  stretches->steps = 0;
  stretches->first_imbalance = row_length ? 0 : 1;

  const Route route = {exchange_array(&work->host, ranks->count, sizeof(Leg)), ranks->count};
  if (!is_ok(work->executor->status)) return;
  for (int rank = 0; rank < ranks->count; rank++)
    route.legs[rank] = (Leg){rank, (int)(cuts[rank + 1].node - cuts[rank].node)};
  const MessageArgs moves = {
      .first_staying = (int)cuts[ranks->rank].node, .staying = route.legs[ranks->rank].sent, .order = args.order};
  route.legs[ranks->rank].sent = 0;
  if (ranks_complete_route(ranks, route)) migrate(work, fields, route, moves);
}
