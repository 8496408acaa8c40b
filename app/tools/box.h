// The space that a snapshot's header states. A file of another program may state little of it.
#pragma once
#include "app/files/hdf5_file.h"

typedef struct {
  double dimension;  // 0 if it is not stated
  bool has_corners, has_periodic;
  double lo[3], hi[3], periodic[3];
  int size_count;  // of BoxSize: 0, 1 or 3
  double size[3];
} Box;

Box box_read(Hdf5File *file);

// 0 for an axis that is not periodic.
double box_period(const Box *box, int axis);

// How two boxes differ, in what both state.
typedef struct {
  bool dimension, periodic;
  double gap, scale;  // the largest difference of a corner or a size, and the largest of those numbers in b
} BoxDifference;

BoxDifference box_difference(const Box *a, const Box *b);
