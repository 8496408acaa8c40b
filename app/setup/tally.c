#include "app/setup/tally.h"

#include <math.h>
#include <stdlib.h>

// Ratios within about half a percent tie, and the least ID wins, so that round-off does not choose the node.
#define GRADES_PER_E_FOLD 200

static void merge(Tally *tally, Tally other) {
  if (other.count == 0) return;
  const int64_t count = tally->count + other.count;
  if (tally->count == 0 || other.grade > tally->grade || (other.grade == tally->grade && other.id < tally->id))
    *tally = other;
  tally->count = count;
}

void tally_add(Tally *tally, uint64_t id, double value, double expected) {
  merge(tally, (Tally){1, id, value, expected, rint(GRADES_PER_E_FOLD * fabs(log(value / expected)))});
}

Tally tally_combine(Tally own, Ranks *ranks) {
  Tally whole = {0}, *all = calloc(ranks->count, sizeof *all);
  if (!all) {
    fail(ranks->status, STATUS_RUN_FAILED, "out of memory");
  } else if (ranks_gather(ranks, &own, all, sizeof own)) {
    for (int rank = 0; rank < ranks->count; rank++) merge(&whole, all[rank]);
  }
  free(all);
  return whole;
}
