// The ghosts (kernels/images.h) of some nodes. A ghost has no fields: each pair pass makes its record from its
// source's, so it carries only what that pass reads.
#pragma once
#include "kernels/images.h"
#include "neighbor/support.h"
#include "neighbor/workspace.h"

// Of the box, by one node in one step. Beyond this it is not brought back, and the run fails.
#define MAX_CROSSINGS 1e9

typedef struct {
  Workspace *work;
  Domain domain;
  int first, nodes, count;  // the nodes are numbered from `first`, and the ghosts after them
  Size size;                // a guess fills its room with ghosts that are nowhere, whose points are NaN
  Buffer list;              // a Ghost each
  Buffer offsets;           // of the ghosts of each batch of lanes
} Ghosts;

void ghosts_create(Ghosts *ghosts, Workspace *work, const Domain *domain);

// The maxima of the nodes: of -x, of x, and of the half-width of a support that crosses a closed face.
enum { MEASURE_MINUS_LO = 0, MEASURE_HI = 3, MEASURE_REACH = 6, MEASURE_COUNT = 9 };
// Like ghosts_enforce_faces, it leaves them for executor_collect.
void ghosts_measure(Ghosts *ghosts, NodeSetView set, double measure[MEASURE_COUNT]);

// From the maxima over all ranks: a box that reaches as far as the nodes do, and if asked covers the whole domain too.
Box ghosts_find_window(Ghosts *ghosts, const double measure[MEASURE_COUNT], bool whole_domain);

// A rebuild has two halves. The first counts the nodes' images in the window, and returns the index after the last.
// The second writes the points of both.
int ghosts_count_images(Ghosts *ghosts, NodeSetView set, Box window, int first);
void ghosts_place_images(Ghosts *ghosts, NodeSetView set, Box window, View points);

// After the nodes have taken new indices.
void ghosts_rename(Ghosts *ghosts, View new_index);

// The records of the nodes and their ghosts.
RecordSet ghosts_record_set(Ghosts *ghosts, int length_exponent);

// Of the first `count` nodes, brings back those that have crossed a closed face, and then measures them all.
void ghosts_enforce_faces(Ghosts *ghosts, const NodeSet *set, int count, double measure[MEASURE_COUNT]);

typedef struct {
  Domain domain;
  Box window;
  NodeSetView set;
  int first, room;
  View counts, offsets;  // for each batch of lanes
  View ghosts, points, new_index;
} GhostArgs;
DECLARE_REDUCTION(ghosts_measure_nodes, GhostArgs)
DECLARE_KERNEL(ghosts_count, GhostArgs)
DECLARE_KERNEL(ghosts_make_points, GhostArgs)
DECLARE_KERNEL(ghosts_rename_sources, GhostArgs)

typedef struct {
  Domain domain;
  NodeSetView set;
  int position, held;  // -1 if no node is held
  FieldListView fields;
  unsigned odd_components[FIELD_LIST_CAPACITY][3];
} FaceArgs;
DECLARE_REDUCTION(ghosts_return_nodes, FaceArgs)
