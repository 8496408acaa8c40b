// The parts of the CPU's search that run in single precision, at twice the lanes.
#pragma once
#include "kernels/launch.h"

// Arrays of candidates have room for this many more, and are read this many at a time.
enum { SCREEN_SPAN = 16 };

// Consecutive nodes that lie close together, and the leaves within their reach.
typedef struct {
  int first_node, end_node;
  double lo[3], hi[3], radius_squared, reach[3];
  const int *leaves;
  int leaf_count;
} Patch;

// Lengths count from the middle of a patch, in units of about its largest radius. Radii are widened by any rounding.
enum { CANDIDATE_MINUS_RADIUS_SQUARED = 3, CANDIDATE_FLOATS };
typedef struct {
  float *of[CANDIDATE_FLOATS];
  int count;
} Candidates;

typedef struct {
  Candidates all;  // the points near a patch; the caller gives room for all of its leaves, here and below
  int *node, *point;
  int first_slot;          // of those, in the cluster's table
  float rounding;          // a test that comes this near to 0 needs a double
  int own[CLUSTER_NODES];  // each of the patch's nodes among them

  Candidates nearer;  // those near one group's nodes
  uint16_t *nearer_slot, *nearer_before;
  uint8_t *is_nearer, *is_partner;  // a bit each
  uint8_t picks[256][16];           // for each such byte, the bytes of the chosen slots
} Screen;

// The rows of one group as they are found, each with room for SCREEN_SPAN more than the longest.
typedef struct {
  uint16_t *slots[INTERLEAVED_CPU_ROWS];
  uint16_t own[INTERLEAVED_CPU_ROWS];
  int length[INTERLEAVED_CPU_ROWS];
} FoundRows;

void BACKEND_SYMBOL(screen_prepare)(Screen *screen);

void BACKEND_SYMBOL(screen_collect)(View points, const Patch *patch, Screen *screen);

// Finds the rows of these nodes of one group and one patch. Returns a bit for each row that may have too many partners.
unsigned BACKEND_SYMBOL(screen_rows)(Screen *screen, int first_node, int end_node, FoundRows *rows);

// Pads the rows with their own nodes, and interleaves them. It may write SCREEN_SPAN steps too many.
void BACKEND_SYMBOL(screen_interleave)(FoundRows *rows, int steps, uint16_t *entries);
