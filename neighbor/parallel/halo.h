// The halo is the ghosts that come from other ranks: their nodes, and their nodes' images. Nearby ranks trade summaries
// of where their nodes are and how far those reach, and each then sends whichever of its points could pair with them.
#pragma once
#include "neighbor/domain.h"
#include "neighbor/tree.h"

typedef struct {
  Workspace *work;
  int nodes, first;  // of this rank; the halo is numbered from `first`, after those and their images
  int count, sent;   // points
  Route route;
  Buffer legs, sources, summaries;
} Halo;

void halo_create(Halo *halo, Workspace *work);

// Returns this rank's points and then the halo, in `storage`, which must not hold `own`. It overwrites the tree.
Points halo_rebuild(Halo *halo, const Domain *domain, Points own, Tree *tree, Buffer *storage);

// After the nodes have taken new indices.
void halo_rename(Halo *halo, View new_index);

// Completes records of `stride` doubles, in which those of this rank's nodes and images are filled.
void halo_refresh(Halo *halo, Buffer *records, int stride);

// A summary is a tree of two levels, and then one box of everything.
enum {
  SUMMARY_LEAVES = BRANCH * BRANCH,
  SUMMARY_ROOT = SUMMARY_LEAVES + BRANCH,
  SUMMARY_BOXES = SUMMARY_ROOT + BRANCH
};

typedef struct {
  TreeView own;  // the leaves of this rank's nodes and ghosts
  int nodes;
  View summaries;                // of the peers, end to end
  View chosen, counts, offsets;  // for each peer and leaf: a bit for each point to send; how many; how many before
  View sources;                  // the node or ghost behind each point sent
  View new_index;
} HaloArgs;
DECLARE_KERNEL(halo_choose_points, HaloArgs)
DECLARE_KERNEL(halo_list_points, HaloArgs)
DECLARE_KERNEL(halo_rename_sources, HaloArgs)

typedef struct {
  int stride;
  View sources, records, message;
} HaloRecordArgs;
DECLARE_KERNEL(halo_pack_records, HaloRecordArgs)
