// A scheme is a folder here, and a row of SCHEMES in physics/settings.h. It gives defaults, and the passes of a step.
#pragma once
#include "physics/hydro.h"
#include "physics/phases.h"

typedef enum {
  WHEN_SETTLING,    // before the first step, to find the ideal smoothing scale
  WHEN_OPENING,     // at the start of a step, before the vote on its length; it may be run twice
  WHEN_SWITCHING,   // after the vote, if derivatives have been evaluated since the last time; tau is how long after
  WHEN_EVALUATING,  // to find the derivatives at a state; tau is the length of the step, or 0 before the first
  WHEN_ADVANCING,   // before they advance a state by tau, unless that is a prediction
  WHEN_KICKING,     // in a tick of length tau, after those that open a step
} Occasion;

typedef struct {
  Occasion when;
  Phase phase;
  PassOn *pass;
  Features needs, unless;  // features: any of the first, if there are some, and none of the second
  bool with_fringe;        // in a tick, it takes the rows of sleepers too
} Stage;

typedef struct {
  KernelKind (*kernel)(int dimension, bool has_solids);
  // These change the defaults of the keys' rows, once the kernel and then the materials are known.
  void (*adjust_hydro)(Hydro *hydro, int dimension, bool has_solids);
  void (*adjust_stepping)(Stepping *stepping, const Settings *settings);
  Features features;  // that it adds
  bool blends_masses, tempers_repulsion, takes_ticks;
  const Stage *stages;  // in order, up to one with no pass
} SchemeInfo;

#define DECLARE_SCHEME(name) extern const SchemeInfo name##_scheme;
SCHEMES(DECLARE_SCHEME)

const SchemeInfo *scheme_info(Scheme scheme);
Hydro scheme_hydro(Scheme scheme, KernelKind kernel, int dimension, bool has_solids);
Stepping scheme_stepping(const Settings *settings);

static inline bool stage_runs(const Stage *stage, Features features) {
  return (!stage->needs || (features & stage->needs)) && !(features & stage->unless);
}

// For schemes that differ from the sph scheme only in their defaults.
extern const Stage sph_stages[];
