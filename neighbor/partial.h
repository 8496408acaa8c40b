// A partial rebuild is over some of the nodes, which stay with their ranks: those that are awake, and the sleepers
// within their reach. Its sort numbers the sleepers last, and their rows hold only partners that are awake.
#pragma once
#include "neighbor/neighbors.h"
#include "neighbor/parallel/reach.h"

// Turns to other nodes. The next full rebuild decomposes anew.
void neighbors_turn_to(Neighbors *neighbors, NodeSet set);

// Takes a box of all this rank's nodes, which a lone rank does not need, and finds the peers.
void neighbors_claim(Neighbors *neighbors, Extent own);

// While the set holds just the nodes that are awake. The result lasts until the next call here.
Awake neighbors_find_awake(Neighbors *neighbors);

// In place of neighbors_decompose, once the set holds the sleepers too. Without `awake`, it holds every node.
// No support is much wider than `radius`, which must be the same for any count of ranks.
void neighbors_take_part(Neighbors *neighbors, const Awake *awake, double radius);

// While the set holds a place for every node of `fields`, these two move the nodes: to the ranks, by weights that are
// ints or NULL; and into curve order.
void neighbors_share_out(Neighbors *neighbors, FieldList *fields, Buffer *weights);
void neighbors_put_in_order(Neighbors *neighbors, FieldList *fields);

// After the sort of a set that holds every node of `fields`, gives them the same order.
void neighbors_follow_sort(Neighbors *neighbors, FieldList *fields);
