// Who interacts with whom in this step: the ghosts, the node order and the pair list; and passes over those pairs.
#pragma once
#include "kernels/launch.h"
#include "memory/field.h"
#include "neighbor/domain.h"

// Where a field list keeps what decides the pairs.
typedef struct {
  FieldList *fields;
  int id, position, inverse_h;
  double kernel_extent;
  bool ellipsoids;  // supports follow the field h_tensor, in place of inverse_h
  int h_tensor;
  bool has_held;  // nodes whose field `held` is not 0 keep their velocity, even at a wall
  int held;
} NodeSet;

typedef struct {
  double lo[3], hi[3];
} Box;

typedef struct {
  Buffer group_start, row_length, partner, slot, tables, row_of_entry;
  int nodes, tile;
  int64_t capacity;  // entries, used or not
} PairList;

typedef struct {
  int count, sent;  // points
  Route route;
  Buffer legs, sources, summaries, points;
} Halo;

typedef struct {
  Executor *executor;
  Domain domain;
  NodeSet set;

  int ghost_count;  // images of this rank's nodes
  Halo halo;        // numbered after those
  int rebalances;
  int length_exponent;  // of the unit in which passes in single precision work
  Box window;           // holds every node and ghost
  Buffer ghosts;        // a Ghost each
  View points;          // of nodes and ghosts, first as they come and then in curve order
  PairList pairs;

  Buffer sorted_points, boxes;
  Buffer records;  // until the points are sorted, it holds them
  Buffer counts, offsets, keys, order, old_index, new_index, point_of_node, spare_field[SHAPE_TENSOR + 1];
  Buffer first_keys, cuts, sent, received, host_scratch;
} Neighbors;

static inline int point_count(const Neighbors *n) { return n->set.fields->nodes + n->ghost_count + n->halo.count; }

void neighbors_create(Neighbors *neighbors, Executor *executor, const Domain *domain, NodeSet set);
void neighbors_free(Neighbors *neighbors);

// The phases of a rebuild, in order. Every field that outlives a step migrates in the first, and is permuted in the
// third.
void neighbors_decompose(Neighbors *neighbors);
void neighbors_make_ghosts(Neighbors *neighbors);
void neighbors_sort(Neighbors *neighbors);
void neighbors_search(Neighbors *neighbors);

// The entries of this rank's list.
int64_t neighbors_pair_count(Neighbors *neighbors);

// Packs the nodes' records, copies them to the ghosts, sums over the pairs and finishes each node.
void neighbors_pass(Neighbors *neighbors, const PairPass *pass, const void *args);

// Brings back nodes that have crossed a reflecting or periodic face.
void neighbors_enforce_faces(Neighbors *neighbors);

// The storage for this many nodes, ghosts and list entries, with records of this many doubles.
double neighbors_bytes_needed(double nodes, double ghosts, double entries, int record_size, bool ellipsoids);
