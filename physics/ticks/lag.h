// A tick's records hold the motion at its midpoint. A pair goes back from there to an earlier time.
#pragma once
#include "kernels/pair.h"
#include "physics/hydro.h"

typedef struct {
  real time;
  Vec acceleration;
} Lag;

// Half the time since the later of the two closed, before the tick. The pair's own time is that much before the
// midpoint.
KERNEL_FN real pair_lag(Lag a, Lag b) { return real_min(a.time, b.time); }

KERNEL_FN void record_lag(Record *r, Lag *lag) { record_real(r, &lag->time), record_vec(r, &lag->acceleration); }

#define LAG_SHARES WITH(LAGGED, STATE_LAG), WITH(LAGGED, ACCELERATION), WITH(LAGGED, GRAVITY)
KERNEL_FN Lag load_lag(const HydroView *hydro, int field, Nodes n) {
  const Lag lag = {load(hydro->field.of[field], n), applied_acceleration(hydro, n)};
  return lag;
}
