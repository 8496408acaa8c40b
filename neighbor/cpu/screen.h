// The parts of the CPU's search that run in single precision, at twice the lanes.
#pragma once
#include "kernels/launch.h"
#include "neighbor/points.h"

// The rows of INTERLEAVED_CPU_ROWS consecutive nodes, as they are found, with room after the last.
typedef struct {
  int *partners;
  size_t used;
  size_t start[INTERLEAVED_CPU_ROWS];
  int length[INTERLEAVED_CPU_ROWS];
} FoundRows;

// Points, in arrays with room for a leaf more. Lengths count from the middle of a cluster, in units of about its
// largest radius. The node's index is kept as bits.
enum { CANDIDATE_MINUS_RADIUS_SQUARED = 3, CANDIDATE_NODE, CANDIDATE_FLOATS };
typedef struct {
  float *of[CANDIDATE_FLOATS];
  int count;
} Candidates;

// Consecutive nodes that lie close together, and what is within their reach.
typedef struct {
  int end_node;
  Box box;
  double radius_squared, reach[3];
  const int *leaves;
  int leaf_count;

  double scale, centre[3];  // x * scale - centre is a candidate's position
  Candidates candidates, nearer;
} Cluster;

// Fills the cluster's candidates from its leaves.
void BACKEND_SYMBOL(collect_candidates)(View points, Cluster *cluster);

// Appends these rows, whose nodes are in the cluster. Returns a bit for each row with a pair so near the edge that only
// a double can decide.
unsigned BACKEND_SYMBOL(screen_rows)(View points, const Cluster *cluster, const int *point_of_row, int first_row,
                                     int end_row, FoundRows *rows);

// Writes the first `steps` entries of each row, interleaved. A row is padded with its own node.
void BACKEND_SYMBOL(interleave_rows)(const FoundRows *rows, int first_node, int nodes, int steps, int *entries);
