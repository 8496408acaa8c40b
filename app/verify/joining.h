// Which nodes are of one piece: those of one material and body that a chain of near neighbours joins, and that have not
// failed.
#pragma once
#include <math.h>

#include "kernels/domain.h"

typedef struct {
  double x[3], mass, density, material, body, damage, reach;
  int joined_to;  // leads, step by step, to the node that stands for the piece
} BodyNode;

// A node stands for a cube of its own volume; or for a ring of square section, which is at least a full cylinder.
static inline double node_width(const Domain *domain, double volume, double y) {
  if (domain->rings) return fmin(sqrt(volume / (2 * M_PI * fabs(y))), cbrt(volume / M_PI));
  return pow(volume, 1.0 / domain->dimension);
}

// Makes a node a piece of its own, at this place in an array. Returns false if it has failed.
bool start_piece(BodyNode *node, int place, const Domain *domain);

int piece_of(BodyNode *nodes, int i);

// Joins node i to its neighbours from `first` up to `end`, which are in order of x. Returns the count of pieces lost.
int join_ahead(BodyNode *nodes, int i, int first, int end);
