// The halo is the nodes of other ranks that could pair with this rank's. It has copies of those of their fields that
// passes share, and a copy is sent again only after its field has been written.
#pragma once
#include "neighbor/parallel/exchange.h"
#include "neighbor/parallel/territory.h"

enum { MOST_SHARED = 40, MOST_COPIES = 128 };

// Views of this rank's fields, which lie in a kernel's arguments.
typedef struct {
  View *view[MOST_SHARED];
  int count;
} SharedViews;

typedef struct {
  const Buffer *field;
  bool current;  // as long as the field still has had this many changes
  unsigned changes;
  Buffer values;
} FieldCopy;

typedef struct {
  Workspace *work;
  int count, sent;  // nodes
  Route route;
  Buffer sources;
  FieldCopy copies[MOST_COPIES];
  int copy_count;
  MessageArgs arriving;
  Buffer groups[2];  // of this rank's nodes: those that can have no partner in the halo, and the rest
  int group_count[2];
} Halo;
enum { INTERIOR, BORDER };

void halo_create(Halo *halo, Workspace *work);

// After the territory's survey. Returns the halo's nodes.
NodeSetView halo_rebuild(Halo *halo, Territory *territory, NodeSetView own);

// After this many nodes have taken new indices, and their fields have followed.
void halo_rename(Halo *halo, int nodes, View new_index);

// Starts to bring the copies of these fields up to date. The fields may change at once.
void halo_begin_refresh(Halo *halo, const SharedViews *shared);

// Waits for them, and turns each view to its copy.
void halo_finish_refresh(Halo *halo, const SharedViews *shared);

// The INTERIOR or the BORDER groups, as far as `end`.
GroupSet halo_groups(Halo *halo, int which, int end);

typedef struct {
  View sources, marks;  // a double for each group
  View counts, border_before, groups[2];
} BorderArgs;
DECLARE_KERNEL(halo_clear_marks, BorderArgs)
DECLARE_KERNEL(halo_mark_border, BorderArgs)
DECLARE_KERNEL(halo_count_border, BorderArgs)
DECLARE_KERNEL(halo_list_groups, BorderArgs)
