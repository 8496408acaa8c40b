// The nodes whose value departs from an expected one: how many, and the worst.
#pragma once
#include <stdbool.h>

#include "kernels/ranks.h"

// Starts as zeros.
typedef struct {
  int64_t count;
  uint64_t id;  // this and the rest are of the worst node
  double value, expected, grade;
} Tally;

// Both numbers are above 0, and the worst node is that whose ratio is farthest from 1.
void tally_add(Tally *tally, uint64_t id, double value, double expected);

// Gives every rank the tally of all, which does not depend on how the nodes are shared.
Tally tally_combine(Tally own, Ranks *ranks);
