// The box and what its faces do.
#pragma once
#include <stdbool.h>

typedef enum { FACE_OPEN, FACE_REFLECT, FACE_PERIODIC } Face;

// What else an open face does.
typedef enum { FLOW_NONE, FLOW_IN, FLOW_OUT } Flow;

// Axes beyond the dimension hold zeros and open faces. The two faces of an axis are both periodic, or neither.
typedef struct {
  int dimension;
  double lo[3], hi[3];
  Face lo_face[3], hi_face[3];
  Flow lo_flow[3], hi_flow[3];
  bool rings;  // each node of a 2-D run is a ring about the x axis
} Domain;

static inline bool has_wall(const Domain *domain, int axis) {
  return domain->lo_face[axis] == FACE_REFLECT || domain->hi_face[axis] == FACE_REFLECT;
}

static inline bool has_flow(const Domain *domain, int axis) { return domain->lo_flow[axis] || domain->hi_flow[axis]; }
static inline bool has_any_flow(const Domain *domain) {
  return has_flow(domain, 0) || has_flow(domain, 1) || has_flow(domain, 2);
}
