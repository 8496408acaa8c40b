#include "app/tools/box.h"

#include <math.h>

static bool read_if_fitting(Hdf5File *file, const char *name, int count, double *values) {
  return hdf5_attribute_count(file, "/Header", name) == count &&
         hdf5_read_attribute(file, "/Header", name, count, values);
}

Box box_read(Hdf5File *file) {
  Box box = {0};
  read_if_fitting(file, "Dimension", 1, &box.dimension);
  box.has_corners = read_if_fitting(file, "DomainMin", 3, box.lo) && read_if_fitting(file, "DomainMax", 3, box.hi);
  box.has_periodic = read_if_fitting(file, "Periodic", 3, box.periodic);
  if (read_if_fitting(file, "BoxSize", 1, box.size)) box.size_count = 1;
  if (read_if_fitting(file, "BoxSize", 3, box.size)) box.size_count = 3;
  return box;
}

double box_period(const Box *box, int axis) {
  return box->has_corners && box->periodic[axis] != 0 ? box->hi[axis] - box->lo[axis] : 0;
}

// A gap of NaN stays.
static void widen(BoxDifference *difference, double a, double b) {
  const double gap = a == b ? 0 : fabs(a - b);
  if (isnan(gap) || gap > difference->gap) difference->gap = gap;
  if (isfinite(b)) difference->scale = fmax(difference->scale, fabs(b));
}

static double longest_side(const Box *box, int axes) {
  double side = box->size[0];
  for (int axis = 1; axis < axes && axis < box->size_count; axis++) side = fmax(side, box->size[axis]);
  return side;
}

BoxDifference box_difference(const Box *a, const Box *b) {
  BoxDifference difference = {.dimension = a->dimension != 0 && b->dimension != 0 && a->dimension != b->dimension};
  const double dimension = fmax(a->dimension, b->dimension);
  const int axes = dimension == 1 || dimension == 2 ? (int)dimension : 3;
  const bool corners = a->has_corners && b->has_corners;
  const bool sizes = a->size_count && b->size_count;
  for (int axis = 0; axis < axes; axis++) {
    if (a->has_periodic && b->has_periodic) difference.periodic |= (a->periodic[axis] != 0) != (b->periodic[axis] != 0);
    if (corners) widen(&difference, a->lo[axis], b->lo[axis]);
    if (corners) widen(&difference, a->hi[axis], b->hi[axis]);
    if (sizes && a->size_count == b->size_count) widen(&difference, a->size[axis], b->size[axis]);
  }
  if (sizes) widen(&difference, longest_side(a, axes), longest_side(b, axes));
  return difference;
}
