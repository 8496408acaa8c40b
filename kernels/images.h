// Reflecting and periodic faces tile space with images of the box. A ghost is a node's image in one of those cells.
#pragma once
#include "kernels/domain.h"
#include "kernels/position.h"
#include "kernels/record.h"

typedef struct {
  int source;
  int cell[3];  // the box itself is 0
} Ghost;

KERNEL_FN bool is_mirrored(const Domain *domain, int axis, int cell) {
  return (cell & 1) && domain->lo_face[axis] != FACE_PERIODIC;
}

KERNEL_FN double image(const Domain *domain, int axis, int cell, double x) {
  const double width = domain->hi[axis] - domain->lo[axis];
  if (!is_mirrored(domain, axis, cell)) return x + cell * width;
  return cell < 0 ? 2 * domain->lo[axis] - x + (cell + 1) * width : 2 * domain->hi[axis] - x + (cell - 1) * width;
}

KERNEL_FN scalar image_in_record(const RecordSet *set, int axis, int cell, scalar x) {
#ifdef SPH_SINGLE
  union {
    float number;
    uint32_t quanta;
  } pun = {x};
  pun.quanta = quantise(image(&set->domain, axis, cell, 0), set->length_exponent) +
               (is_mirrored(&set->domain, axis, cell) ? -pun.quanta : pun.quanta);
  return pun.number;
#else
  return image(&set->domain, axis, cell, x);
#endif
}

// Turns the record of a ghost's source, which starts with its position, into the ghost's.
KERNEL_FN void turn_to_image(const RecordSet *set, Ghost ghost, RecordLayout layout, int capacity, scalar *record) {
  uint64_t odd = 0;
  UNROLL for (int axis = 0; axis < 3; axis++) {
    if (!ghost.cell[axis]) continue;
    if (is_mirrored(&set->domain, axis, ghost.cell[axis])) odd ^= layout.odd[axis];
    record[axis] = image_in_record(set, axis, ghost.cell[axis], record[axis]);
  }
  if (!odd) return;
  UNROLL for (int f = 3; f < capacity && f < 64; f++) {
    if (odd >> f & 1) record[f] = -record[f];
  }
}
