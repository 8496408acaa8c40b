#include "neighbor/parallel/halo.h"

#include "neighbor/parallel/exchange.h"

typedef struct {
  double value[BOX_END][SUMMARY_BOXES];
} Summary;

typedef struct {
  double lo[3], hi[3], radius_squared;
} Extent;

void halo_create(Halo *halo, Workspace *work) {
  *halo = (Halo){work};
  workspace_adopt(work, &halo->legs, "halo route");
  workspace_adopt(work, &halo->sources, "halo sources");
  workspace_adopt(work, &halo->summaries, "peers' summaries");
}

// The nodes are in curve order, so runs of them make tight boxes.
static void summarise(Workspace *work, Points own, Tree *tree, Summary *summary) {
  own.count = own.nodes;
  const TreeView nodes = tree_rebuild(tree, own);
  BoxArgs args = {.children = nodes.boxes,
                  .boxes = fresh_view(&work->sent, sizeof *summary),
                  .child_count = nodes.box_count[0],
                  .run = (nodes.box_count[0] + SUMMARY_LEAVES - 1) / SUMMARY_LEAVES,
                  .ellipsoids = nodes.ellipsoids};
  args.boxes.stride = SUMMARY_BOXES;
  for (int count = SUMMARY_LEAVES; count; count /= BRANCH) tree_add_level(work->executor, &args, count);
  buffer_fetch(&work->sent, 0, sizeof *summary, summary);
}

// An image in a mirror is never nearer than its node. The answer is the same for (b, a), to the bit.
static bool are_peers(const Domain *domain, const Extent *a, const Extent *b) {
  double distance_squared = 0;
  for (int axis = 0; axis < 3; axis++) {
    const double ab = a->lo[axis] - b->hi[axis], ba = b->lo[axis] - a->hi[axis];
    double gap = fmax(ab, ba);
    if (domain->lo_face[axis] == FACE_PERIODIC) gap = fmin(gap, domain->hi[axis] - domain->lo[axis] + fmin(ab, ba));
    distance_squared += square(fmax(gap, 0));
  }
  return distance_squared <= SUPPORT_SLACK * fmax(a->radius_squared, b->radius_squared);
}

// A leg for each rank that is near enough to have a pair with this one, carrying one item each way.
static Route find_peers(Halo *halo, const Domain *domain, const Summary *summary) {
  Ranks *ranks = halo->work->executor->ranks;
  Extent own = {.radius_squared = summary->value[BOX_RADIUS_SQUARED][SUMMARY_ROOT]};
  for (int axis = 0; axis < 3; axis++) {
    own.lo[axis] = summary->value[BOX_LO + axis][SUMMARY_ROOT];
    own.hi[axis] = summary->value[BOX_HI + axis][SUMMARY_ROOT];
  }
  Extent *all = exchange_array(&halo->work->host, ranks->count, sizeof *all);
  Route route = {exchange_array(&halo->legs, ranks->count, sizeof(Leg)), 0};
  if (!ranks_gather(ranks, &own, all, sizeof own)) return route;
  for (int rank = 0; rank < ranks->count; rank++) {
    if (rank != ranks->rank && are_peers(domain, &own, &all[rank])) route.legs[route.count++] = (Leg){rank, 1, 1};
  }
  return route;
}

static View trade_summaries(Halo *halo, const Summary *summary) {
  Workspace *work = halo->work;
  const Route peers = halo->route;
  Summary *copies = exchange_array(&work->host, peers.count, sizeof *summary);
  for (int k = 0; copies && k < peers.count; k++) copies[k] = *summary;
  ranks_exchange(work->executor->ranks, peers, sizeof *summary, copies,
                 exchange_array(&halo->summaries, peers.count, sizeof *summary));
  View view = kernel_view(&halo->summaries, ACCESS_READ);
  view.stride = SUMMARY_BOXES;
  return view;
}

// Makes the legs carry the chosen points.
static void trade_counts(Workspace *work, Route peers, int leaves) {
  int *count = exchange_array(&work->host, 2 * (size_t)peers.count, sizeof *count);
  int64_t before = 0, end = 0;
  for (int k = 0; count && k < peers.count; k++, before = end) {
    buffer_fetch(&work->offsets, sizeof end * (k + 1) * leaves, sizeof end, &end);
    count[k] = (int)(end - before);
  }
  if (!count || !ranks_exchange(work->executor->ranks, peers, sizeof *count, count, count + peers.count)) return;
  for (int k = 0; k < peers.count; k++) {
    peers.legs[k].sent = count[k];
    peers.legs[k].received = count[peers.count + k];
  }
}

static Points trade_points(Halo *halo, Points own, View sources, Buffer *storage) {
  Workspace *work = halo->work;
  const int components = point_components(own.ellipsoids), count = own.count + halo->count;
  const size_t point_bytes = sizeof(double) * components;
  MessageArgs args = {.row_size = components, .components = components, .order = sources, .from = own.view};
  args.message = fresh_view(&work->sent, point_bytes * halo->sent);
  exchange_pack_rows(work->executor, halo->sent, &args);
  buffer_resize(&work->received, point_bytes * halo->count);
  exchange_buffers(work->executor, halo->route, point_bytes, &work->sent, &work->received, 0);

  args.staying = own.count;
  args.order = (View){0};
  args.message = kernel_view(&work->received, ACCESS_READ);
  args.to = fresh_components(storage, count, components);
  exchange_join_rows(work->executor, count, &args);
  return (Points){args.to, own.nodes, count, own.ellipsoids};
}

Points halo_rebuild(Halo *halo, const Domain *domain, Points own, Tree *tree, Buffer *storage) {
  Workspace *work = halo->work;
  halo->nodes = own.nodes;
  halo->first = own.count;
  halo->count = halo->sent = 0;
  Summary summary;
  summarise(work, own, tree, &summary);
  halo->route = find_peers(halo, domain, &summary);
  HaloArgs args = {.own = tree_rebuild(tree, own), .summaries = trade_summaries(halo, &summary)};
  const int leaves = args.own.box_count[0];
  if (!workspace_can_index(work, (int64_t)leaves * halo->route.count)) return own;
  const int items = leaves * halo->route.count;
  args.chosen = fresh_view(storage, sizeof(unsigned) * items);
  args.counts = fresh_view(&work->counts, sizeof(int) * items);
  halo_choose_points(work->executor, items, &args);
  const int64_t sent = workspace_scan(work);
  trade_counts(work, halo->route, leaves);
  const int64_t received = route_total(halo->route, true);
  if (!workspace_can_index(work, sent) || !workspace_can_index(work, own.count + received)) return own;
  halo->sent = (int)sent;
  halo->count = (int)received;

  args.offsets = kernel_view(&work->offsets, ACCESS_READ);
  args.sources = fresh_view(&halo->sources, sizeof(int) * sent);
  halo_list_points(work->executor, items, &args);
  return trade_points(halo, own, args.sources, storage);
}

void halo_rename(Halo *halo, View new_index) {
  const HaloArgs args = {
      .nodes = halo->nodes, .sources = kernel_view(&halo->sources, ACCESS_UPDATE), .new_index = new_index};
  halo_rename_sources(halo->work->executor, halo->sent, &args);
}

void halo_refresh(Halo *halo, Buffer *records, int stride) {
  Workspace *work = halo->work;
  const HaloRecordArgs args = {.stride = stride,
                               .sources = kernel_view(&halo->sources, ACCESS_READ),
                               .records = kernel_view(records, ACCESS_READ),
                               .message = fresh_view(&work->sent, sizeof(double) * stride * halo->sent)};
  halo_pack_records(work->executor, halo->sent, &args);
  exchange_buffers(work->executor, halo->route, sizeof(double) * stride, &work->sent, records, halo->first);
}
