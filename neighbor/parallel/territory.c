#include "neighbor/parallel/territory.h"

#include "neighbor/parallel/exchange.h"

// A claim leaves the nodes this many of their largest radii to move, and that radius this factor to grow.
#define ROOM_TO_MOVE 2.0
#define ROOM_TO_GROW 1.5

void territory_create(Territory *territory, Workspace *work, const Domain *domain) {
  *territory = (Territory){work, *domain};
  tree_create(&territory->tree, work);
  workspace_adopt(work, &territory->members, "territory's nodes");
  workspace_adopt(work, &territory->points, "territory's points");
  workspace_adopt(work, &territory->legs, "halo route");
  workspace_adopt(work, &territory->summaries, "peers' summaries");
}

static size_t summary_bytes(bool ellipsoids) {
  return sizeof(double) * SUMMARY_BOXES * (ellipsoids ? BOX_END : BOX_REACH);
}

static View members_of(Territory *territory) {
  return territory->in_order ? (View){0} : kernel_view(&territory->members, ACCESS_READ);
}

static Extent summarise(Territory *territory, NodeSetView set) {
  Workspace *work = territory->work;
  const TerritoryArgs members = {
      .domain = territory->domain,
      .set = set,
      .own = territory->view,
      .members = members_of(territory),
      .points = fresh_components(&territory->points, set.nodes, set.ellipsoids ? POINT_METRIC : POINT_NODE)};
  territory_place_members(work->executor, set.nodes, &members);
  territory->view = tree_rebuild(&territory->tree, (Points){members.points, set.nodes, set.nodes, set.ellipsoids});

  const int leaves = territory->view.box_count[0];
  BoxArgs args = {.children = territory->view.boxes,
                  .boxes = fresh_view(&work->sent, summary_bytes(set.ellipsoids)),
                  .child_count = leaves,
                  .run = (leaves + SUMMARY_LEAVES - 1) / SUMMARY_LEAVES,
                  .ellipsoids = set.ellipsoids};
  args.boxes.stride = SUMMARY_BOXES;
  for (int count = SUMMARY_LEAVES; count; count /= BRANCH) tree_add_level(work->executor, &args, count);
  Summary *summary = &territory->summary;
  buffer_fetch(&work->sent, 0, summary_bytes(set.ellipsoids), summary);
  Extent extent = {.radius_squared = summary->value[BOX_RADIUS_SQUARED][SUMMARY_ROOT]};
  for (int axis = 0; axis < 3; axis++) {
    extent.lo[axis] = summary->value[BOX_LO + axis][SUMMARY_ROOT];
    extent.hi[axis] = summary->value[BOX_HI + axis][SUMMARY_ROOT];
  }
  return extent;
}

// An image in a mirror is never nearer than its node. The answer is the same for (b, a), to the bit.
static bool are_peers(const Domain *domain, const Extent *a, const Extent *b) {
  if (a->radius_squared < 0 || b->radius_squared < 0) return false;  // no nodes
  double distance_squared = 0;
  for (int axis = 0; axis < 3; axis++) {
    double apart = ((a->lo[axis] + a->hi[axis]) - (b->lo[axis] + b->hi[axis])) / 2;
    if (domain->lo_face[axis] == FACE_PERIODIC) apart = remainder(apart, domain->hi[axis] - domain->lo[axis]);
    const double widths = (a->hi[axis] - a->lo[axis]) + (b->hi[axis] - b->lo[axis]);
    distance_squared += square(fmax(fabs(apart) - widths / 2, 0));
  }
  return distance_squared <= fmax(a->radius_squared, b->radius_squared);
}

void territory_claim(Territory *territory, Extent claimed) {
  Ranks *ranks = territory->work->executor->ranks;
  territory->claimed = claimed;
  Extent *all = exchange_array(&territory->work->host, ranks->count, sizeof *all);
  Route *peers = &territory->peers;
  *peers = (Route){exchange_array(&territory->legs, ranks->count, sizeof(Leg)), 0};
  if (!ranks_gather(ranks, &claimed, all, sizeof claimed)) return;
  for (int rank = 0; rank < ranks->count; rank++) {
    if (rank != ranks->rank && are_peers(&territory->domain, &claimed, &all[rank]))
      peers->legs[peers->count++] = (Leg){rank};
  }
}

Extent territory_enclose(Territory *territory, NodeSetView set) {
  territory->in_order = true;
  territory->view.levels = 0;
  return summarise(territory, set);
}

void territory_draw(Territory *territory, NodeSetView set, Buffer *order) {
  buffer_swap(&territory->members, order);
  territory->in_order = false;
  territory->view.levels = 0;
  Extent claimed = summarise(territory, set);
  for (int axis = 0; axis < 3 && set.nodes; axis++) {
    claimed.lo[axis] -= ROOM_TO_MOVE * sqrt(claimed.radius_squared);
    claimed.hi[axis] += ROOM_TO_MOVE * sqrt(claimed.radius_squared);
  }
  claimed.radius_squared *= ROOM_TO_GROW * ROOM_TO_GROW;
  territory_claim(territory, claimed);
}

bool territory_survey(Territory *territory, NodeSetView set) {
  const Extent now = summarise(territory, set), *claimed = &territory->claimed;
  bool within = now.radius_squared <= claimed->radius_squared;
  for (int axis = 0; axis < 3; axis++) within &= now.lo[axis] >= claimed->lo[axis] && now.hi[axis] <= claimed->hi[axis];
  return within || territory->peers.count == territory->work->executor->ranks->count - 1;
}

// One item of the host's to each peer, and one back.
static bool trade(Territory *territory, size_t item_bytes, const void *sent, void *received) {
  Ranks *ranks = territory->work->executor->ranks;
  const Route peers = territory->peers;
  for (int k = 0; k < peers.count; k++) peers.legs[k].sent = peers.legs[k].received = 1;
  ranks_begin_exchange(ranks, peers, item_bytes, sent, received);
  return ranks_finish_exchange(ranks);
}

View territory_trade_summaries(Territory *territory) {
  const size_t bytes = summary_bytes(territory->view.ellipsoids), peers = territory->peers.count;
  char *copies = exchange_array(&territory->work->host, peers, bytes);
  for (size_t k = 0; copies && k < peers; k++) memcpy(copies + k * bytes, &territory->summary, bytes);
  trade(territory, bytes, copies, exchange_array(&territory->summaries, peers, bytes));
  View view = kernel_view(&territory->summaries, ACCESS_READ);
  view.stride = SUMMARY_BOXES;
  return view;
}

static void trade_counts(Territory *territory, int leaves) {
  Workspace *work = territory->work;
  const Route peers = territory->peers;
  int *count = exchange_array(&work->host, 2 * (size_t)peers.count, sizeof *count);
  if (!count) return;
  int64_t before = 0, end = 0;
  for (int k = 0; k < peers.count; k++, before = end) {
    buffer_fetch(&work->offsets, sizeof end * (k + 1) * leaves, sizeof end, &end);
    count[k] = (int)(end - before);
  }
  if (!trade(territory, sizeof *count, count, count + peers.count)) return;
  for (int k = 0; k < peers.count; k++) {
    peers.legs[k].sent = count[k];
    peers.legs[k].received = count[peers.count + k];
  }
}

int territory_choose(Territory *territory, Buffer *sources) {
  Workspace *work = territory->work;
  TerritoryArgs args = {.domain = territory->domain,
                        .own = territory->view,
                        .members = members_of(territory),
                        .summaries = territory_trade_summaries(territory)};
  const int leaves = args.own.box_count[0];
  if (!workspace_can_index(work, (int64_t)leaves * territory->peers.count)) return 0;
  const int items = leaves * territory->peers.count;
  args.chosen = fresh_view(&work->sent, sizeof(unsigned) * items);
  args.counts = fresh_view(&work->counts, sizeof(int) * items);
  territory_choose_nodes(work->executor, items, &args);
  const int64_t sent = workspace_scan(work);
  trade_counts(territory, leaves);
  if (!workspace_can_index(work, sent) || !workspace_can_index(work, route_total(territory->peers, true))) return 0;
  args.offsets = kernel_view(&work->offsets, ACCESS_READ);
  args.sources = fresh_view(sources, sizeof(int) * sent);
  territory_list_nodes(work->executor, items, &args);
  return (int)sent;
}

void territory_rename(Territory *territory, View new_index) {
  if (territory->in_order) return;
  const RenameArgs args = {kernel_view(&territory->members, ACCESS_UPDATE), new_index};
  rename_nodes(territory->work->executor, territory->view.point_count, &args);
}
