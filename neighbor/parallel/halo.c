#include "neighbor/parallel/halo.h"

#include <assert.h>

void halo_create(Halo *halo, Workspace *work) {
  *halo = (Halo){work};
  workspace_adopt(work, &halo->sources, "halo sources");
  workspace_adopt(work, &halo->groups[INTERIOR], "interior groups");
  workspace_adopt(work, &halo->groups[BORDER], "border groups");
}

static FieldCopy *copy_of(Halo *halo, const Buffer *field) {
  for (int k = 0; k < halo->copy_count; k++) {
    if (halo->copies[k].field == field) return &halo->copies[k];
  }
  assert(halo->copy_count < MOST_COPIES);
  FieldCopy *copy = &halo->copies[halo->copy_count++];
  copy->field = field;
  workspace_adopt(halo->work, &copy->values, field->name);
  return copy;
}

// All ranks take the same views in the same order, so they find the same copies stale.
void halo_begin_refresh(Halo *halo, const SharedViews *shared) {
  Workspace *work = halo->work;
  MessageArgs leaving = {.first_staying = halo->sent, .order = kernel_view(&halo->sources, ACCESS_READ)};
  halo->arriving = (MessageArgs){0};
  for (int k = 0; k < shared->count; k++) {
    const View field = *shared->view[k];
    FieldCopy *copy = copy_of(halo, field.owner);
    if (copy->current && copy->changes == field.owner->changes) continue;
    copy->current = !(field.access & ACCESS_WRITE);
    copy->changes = field.owner->changes;
    const int components = (int)(field.owner->bytes / sizeof(double) / field.stride);
    message_add(&leaving, field, components);
    message_add(&halo->arriving, fresh_components(&copy->values, halo->count, components), components);
  }
  if (!leaving.fields) return;
  leaving.message = fresh_view(&work->sent, sizeof(double) * leaving.row_size * halo->sent);
  exchange_pack_rows(work->executor, halo->sent, &leaving);
  exchange_begin(work, halo->route, sizeof(double) * leaving.row_size);
}

void halo_finish_refresh(Halo *halo, const SharedViews *shared) {
  Workspace *work = halo->work;
  if (halo->arriving.fields) {
    exchange_finish(work);
    halo->arriving.message = kernel_view(&work->received, ACCESS_READ);
    exchange_unpack_rows(work->executor, halo->count, &halo->arriving);
  }
  for (int k = 0; k < shared->count; k++) {
    View copy = kernel_view(&copy_of(halo, shared->view[k]->owner)->values, ACCESS_READ);
    copy.stride = field_stride(halo->count);
    copy.exponent = shared->view[k]->exponent;
    *shared->view[k] = copy;
  }
}

NodeSetView halo_rebuild(Halo *halo, Territory *territory, NodeSetView own) {
  halo->sent = territory_choose(territory, &halo->sources);
  halo->route = territory->peers;
  halo->count = is_ok(halo->work->executor->status) ? (int)route_total(halo->route, true) : 0;
  for (int k = 0; k < halo->copy_count; k++) halo->copies[k].current = false;
  NodeSetView theirs = own;
  theirs.nodes = halo->count;
  const SharedViews shared = {{&theirs.id, &theirs.position, &theirs.scale, &theirs.asleep}, 3 + own.has_sleepers};
  halo_begin_refresh(halo, &shared);
  halo_finish_refresh(halo, &shared);
  return theirs;
}

static void find_border(Halo *halo, int groups) {
  Workspace *work = halo->work;
  BorderArgs args = {.sources = kernel_view(&halo->sources, ACCESS_READ),
                     .counts = fresh_view(&work->counts, sizeof(int) * groups)};
  buffer_resize(&work->sent, sizeof(double) * groups);
  args.marks = kernel_view(&work->sent, ACCESS_UPDATE);
  halo_clear_marks(work->executor, groups, &args);
  halo_mark_border(work->executor, halo->sent, &args);
  halo_count_border(work->executor, groups, &args);
  halo->group_count[BORDER] = (int)workspace_scan(work);
  halo->group_count[INTERIOR] = groups - halo->group_count[BORDER];
  args.border_before = kernel_view(&work->offsets, ACCESS_READ);
  for (int which = INTERIOR; which <= BORDER; which++)
    args.groups[which] = fresh_view(&halo->groups[which], sizeof(int) * groups);
  halo_list_groups(work->executor, groups, &args);
}

void halo_rename(Halo *halo, int nodes, View new_index) {
  const RenameArgs args = {kernel_view(&halo->sources, ACCESS_UPDATE), new_index};
  rename_nodes(halo->work->executor, halo->sent, &args);
  for (int k = 0; k < halo->copy_count; k++) halo->copies[k].changes = halo->copies[k].field->changes;
  find_border(halo, (nodes + GROUP_SIZE - 1) / GROUP_SIZE);
}

GroupSet halo_groups(Halo *halo, int which, int end) {
  return some_groups(end, kernel_view(&halo->groups[which], ACCESS_READ), halo->group_count[which]);
}
