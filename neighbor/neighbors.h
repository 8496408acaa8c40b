// Who interacts with whom in this step: the ghosts, the node order and the pair list; and passes over those pairs.
#pragma once
#include "neighbor/ghosts.h"
#include "neighbor/order.h"
#include "neighbor/pair_list.h"
#include "neighbor/parallel/decompose.h"
#include "neighbor/parallel/halo.h"
#include "neighbor/tree.h"

typedef struct {
  Executor *executor;
  NodeSet set;
  int length_exponent;  // of the unit in which passes in single precision work

  Workspace work;
  Decomposition stretches;
  Territory territory;
  Halo halo;
  Ghosts ghosts, halo_ghosts;  // points are numbered: nodes, their images, the halo, its images
  Order order;
  Tree tree;
  PairList pairs;
  Buffer records;

  // These go from one phase of a rebuild to the next.
  Box window, curve_window;  // of the ghosts, and of the keys
  Points points;
} Neighbors;

static inline bool is_alone(const Neighbors *n) { return n->executor->ranks->count == 1; }
static inline NodeSetView own_nodes(const Neighbors *n) { return node_set_view(&n->set, n->ghosts.domain.dimension); }

// It must not move afterwards.
void neighbors_create(Neighbors *neighbors, Executor *executor, const Domain *domain, NodeSet set);
void neighbors_free(Neighbors *neighbors);

// All ranks call it once nodes have been added or removed.
void neighbors_forget_nodes(Neighbors *neighbors);

// The phases of a rebuild, in order. Every field that outlives a step may migrate in the first, and is permuted in the
// third.
void neighbors_decompose(Neighbors *neighbors);
void neighbors_make_ghosts(Neighbors *neighbors);
void neighbors_sort(Neighbors *neighbors);
void neighbors_search(Neighbors *neighbors);

// Brings back nodes that have crossed a face, and surveys them for the next rebuild; executor_collect completes `most`.
// With its maxima over the ranks, the second call stands in for neighbors_decompose, and has no collective of its own
// unless nodes migrate.
enum { SURVEY_OUTGROWN = MEASURE_COUNT, SURVEY_COUNT };
void neighbors_return_nodes(Neighbors *neighbors, double most[SURVEY_COUNT]);
void neighbors_decompose_by(Neighbors *neighbors, const double most[SURVEY_COUNT]);

// Between these two, a rebuild may take its sizes from the one before rather than wait for them. If it guessed wrong,
// the fields are whole but passes have missed pairs: rebuild, and run them again.
void neighbors_guess_sizes(Neighbors *neighbors);
bool neighbors_guessed_right(Neighbors *neighbors);

// A tree of this rank's nodes and their images, as far as they reach into the domain. The fields keep their order, so
// node i of the tree has those at order.old_index[i]. A rebuild must come before the next pass.
TreeView neighbors_tree_over_domain(Neighbors *neighbors);

// Packs the records, and sums and finishes these rows. Only `gather` may leave some out. `shared` are the views in
// `args` that the packing reads.
void neighbors_pass(Neighbors *neighbors, const PairPass *pass, GroupSet rows, void *args, const SharedViews *shared);

// The storage for this many nodes, ghosts and list entries, with records of this many doubles.
double neighbors_bytes_needed(double nodes, double ghosts, double entries, int record_size, bool ellipsoids);
