// The parts of the CPU's search that run in single precision, at twice the lanes.
#pragma once
#include "kernels/launch.h"
#include "neighbor/points.h"

// Consecutive nodes that lie close together, and the leaves within their reach.
typedef struct {
  int first_node, end_node;
  double lo[3], hi[3], radius_squared, reach[3];
  int first_leaf, leaf_count;  // among the leaves of the cluster
} Patch;

// The points of one of the cluster's leaves that pair with a node, if any: to leave the empty ones out would make each
// store wait for its test.
typedef struct {
  int leaf;
  unsigned points;  // a bit each
} Hit;

// Lengths count from the middle of a patch, in units of about its largest radius. Radii are widened by any rounding.
enum { SCREEN_MINUS_RADIUS_SQUARED = 3, SCREEN_POINT_FLOATS };
enum { SCREEN_HALF_WIDTH = SCREEN_POINT_FLOATS, SCREEN_LEAF = SCREEN_HALF_WIDTH + 3, SCREEN_BOX_FLOATS };
typedef struct {
  float *of[SCREEN_BOX_FLOATS];
  int count;
} Boxes;

// Each array needs room for the patch's leaves, and BRANCH more.
typedef struct {
  float (*points)[SCREEN_POINT_FLOATS][BRANCH];
  uint16_t *paired;   // gains the points of each leaf's hits
  Boxes all, nearer;  // those of the patch's leaves, and those near some of its nodes
  double scale, centre[3], error;
  float rounding;  // a test that comes this near to 0 needs a double
} Screen;

void BACKEND_SYMBOL(screen_begin_patch)(Screen *screen, View points, View boxes, const Patch *patch, const int *leaves);

// Appends the hits of at most a group of the patch's nodes, from starts[0] on, and notes where the next
// node's start. Returns a bit for each node
// that may have too many.
unsigned BACKEND_SYMBOL(screen_nodes)(Screen *screen, View points, const Patch *patch, const int *leaves,
                                      const int *point_of_node, int nodes, Hit *hits, size_t *starts);
