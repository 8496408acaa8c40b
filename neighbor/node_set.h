// Where a field list keeps what decides the pairs.
#pragma once
#include "memory/field.h"

typedef struct {
  FieldList *fields;
  int id, position, inverse_h;
  double kernel_extent;
  bool ellipsoids;  // supports follow the field h_tensor, in place of inverse_h
  int h_tensor;
  bool has_held;  // nodes whose field `held` is not 0 keep their velocity, even at a wall
  int held;
  bool has_sleepers;  // two nodes whose field `asleep` is not 0 make no pair
  int asleep;
  FieldList *idle;  // or NULL: some of the same fields, whose storage a rebuild may take in exchange for theirs
} NodeSet;
