// Inflow and outflow faces. No node lies beyond one, so the nodes near it lack neighbours, and are told what to do:
//
//   within one support    the density and the smoothing scale follow their rates, since sums fall short;
//   within two            so do their neighbours' forces. An inflow face holds the velocity and the energy, and at an
//                         outflow face the velocity follows that farther in.
//
// A solid or liquid can end in a free surface, so an outflow face leaves it alone.
#pragma once
#include "neighbor/workspace.h"
#include "physics/hydro.h"

#define GUIDED_SUPPORTS 2

// It is always in double, and leaves its acceleration in FACE_PUSH.
DECLARE_PAIR_PASS(upwind_pass)
static inline const PairPass *upwind_pass(BackendKind backend, bool single) {
  (void)single;
  return upwind_pass_on(backend);
}

typedef struct {
  HydroView hydro;
  Domain domain;
  View start_position, start_inverse_h;  // at the start of the step, when every site inside had its node
  double tau;
} GuideArgs;
DECLARE_KERNEL(survey_depths, GuideArgs)
DECLARE_KERNEL(restore_cut_densities, GuideArgs)
DECLARE_KERNEL(keep_cut_scales, GuideArgs)
DECLARE_KERNEL(guide_rates, GuideArgs)

// The nodes that stay are listed first, and then again those whose next node is due.
enum { CROSSING_LEAVING, CROSSING_DUE, CROSSING_ENERGY, CROSSING_COUNT };
typedef struct {
  HydroView hydro;
  Domain domain;
  bool of_due;  // which of the two lists
  int staying;
  View counts, offsets, sources, ids;
} CrossingArgs;
DECLARE_REDUCTION(find_crossings, CrossingArgs)
DECLARE_KERNEL(count_listed, CrossingArgs)
DECLARE_KERNEL(list_sources, CrossingArgs)
DECLARE_KERNEL(place_new_nodes, CrossingArgs)

// From a place to the nearest face of this kind along an axis; INFINITY if there is none.
KERNEL_FN real depth_along(const Domain *domain, Flow flow, int axis, real x) {
  const real far = broadcast(INFINITY);
  return real_min(domain->lo_flow[axis] == flow ? x - domain->lo[axis] : far,
                  domain->hi_flow[axis] == flow ? domain->hi[axis] - x : far);
}

KERNEL_FN real depth_behind(const Domain *domain, Flow flow, Vec x) {
  return vec_least(
      vec(depth_along(domain, flow, 0, x.x), depth_along(domain, flow, 1, x.y), depth_along(domain, flow, 2, x.z)));
}

KERNEL_FN real depth_inside(const Domain *domain, Vec x) {
  return real_min(depth_behind(domain, FLOW_IN, x), depth_behind(domain, FLOW_OUT, x));
}

typedef struct {
  Buffer sources, ids, spare[SHAPE_TENSOR + 1];  // the last by shape
} Flows;
