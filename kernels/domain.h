// The box and what its faces do.
#pragma once
#include <stdbool.h>

typedef enum { FACE_OPEN, FACE_REFLECT, FACE_PERIODIC } Face;

// Axes beyond the dimension hold zeros and open faces. The two faces of an axis are both periodic, or neither.
typedef struct {
  int dimension;
  double lo[3], hi[3];
  Face lo_face[3], hi_face[3];
} Domain;

static inline bool has_wall(const Domain *domain, int axis) {
  return domain->lo_face[axis] == FACE_REFLECT || domain->hi_face[axis] == FACE_REFLECT;
}
