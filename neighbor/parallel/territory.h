// Where a rank's nodes are, and which of them other ranks need. Nearby ranks trade summaries of where their nodes are
// and how far those reach, and each then chooses whichever of its nodes could pair with them, in any image.
//
// The boxes are of runs of nodes that lay together when the territory was drawn. They follow those nodes, through
// periodic faces too, and so stay tight without a sort.
#pragma once
#include "neighbor/order.h"
#include "neighbor/parallel/summary.h"
#include "neighbor/support.h"

typedef struct {
  Workspace *work;
  Domain domain;
  Buffer members;  // the nodes, in the order of the runs
  bool in_order;   // they need no such list
  Buffer points;
  Tree tree;
  TreeView view;  // of the last survey; no levels before the first
  Summary summary;
  Extent claimed;  // the peers are the ranks whose claims are within reach of this
  Route peers;
  Buffer legs, summaries;
} Territory;

void territory_create(Territory *territory, Workspace *work, const Domain *domain);

// Takes the nodes in curve order, as ints, and finds the peers. All ranks call it together.
void territory_draw(Territory *territory, NodeSetView set, Buffer *order);

// Bounds the nodes where they are now. Returns false if they have outgrown the claim, so that peers may be missing.
bool territory_survey(Territory *territory, NodeSetView set);

// For nodes that are in curve order already, but change from one rebuild to the next, these two stand in for both of
// those. The first takes a box of all that this rank has, and all ranks call it together.
void territory_claim(Territory *territory, Extent claimed);
Extent territory_enclose(Territory *territory, NodeSetView set);

// The boxes of the peers' latest nodes. Each trades its own for them.
View territory_trade_summaries(Territory *territory);

// After a survey: lists the nodes to send to each peer, and makes the legs carry them. Returns their count.
int territory_choose(Territory *territory, Buffer *sources);

// After the nodes have taken new indices.
void territory_rename(Territory *territory, View new_index);

typedef struct {
  Domain domain;
  NodeSetView set;
  TreeView own;
  View members, points;          // with no members, the nodes are in order
  View summaries;                // of the peers, end to end
  View chosen, counts, offsets;  // for each peer and leaf: a bit for each node to send; how many; how many before
  View sources;
} TerritoryArgs;
DECLARE_KERNEL(territory_place_members, TerritoryArgs)
DECLARE_KERNEL(territory_choose_nodes, TerritoryArgs)
DECLARE_KERNEL(territory_list_nodes, TerritoryArgs)
