// Warnings about files that do not fit the deck.
#include <inttypes.h>

#include "app/setup/setup.h"

// Headers hold rounded numbers, and codes differ in their parsec and solar mass.
#define SAME_LENGTH 1e-5
#define SAME_UNIT 1e-2

// The most that a plane of nodes is thick, in spacings.
#define FLAT 1e-3

static bool agree(double a, double b, double tolerance) { return fabs(a - b) <= tolerance * fmax(a, b); }

// One layer of nodes does fill a slab between closed faces that are about a spacing apart.
static bool is_flat(const Region *region, const Domain *domain, int axis) {
  const NodeFile *file = region->file;
  const bool closed = domain->lo_face[axis] != FACE_OPEN && domain->hi_face[axis] != FACE_OPEN;
  if (closed && domain->hi[axis] - domain->lo[axis] < 2 * region->spacing) return false;
  return file->hi[axis] - file->lo[axis] <= FLAT * region->spacing;
}

static void warn_of_dimension(const Region *region, const Domain *domain) {
  const NodeFile *file = region->file;
  if (file->states_dimension || file->rows == 1) return;
  for (int axis = 0; axis < domain->dimension; axis++) {
    if (!is_flat(region, domain, axis)) continue;
    warn(&region->section->deck->warnings,
         "%s: all %" PRId64
         " nodes have %c = %g, but the deck's dimension is %d; lower it, or state Dimension in the file's /Header",
         file->path, file->rows, "xyz"[axis], file -> lo[axis], domain -> dimension);
    return;
  }
}

// A lone BoxSize may give only the longest side.
static bool is_longest_side(const NodeFile *file, const Domain *domain) {
  double longest = 0;
  for (int axis = 0; axis < domain->dimension; axis++) longest = fmax(longest, domain->hi[axis] - domain->lo[axis]);
  return file->has_one_side && agree(file->sides[0], longest, SAME_LENGTH);
}

static void warn_of_box(const Setup *setup, const Region *region) {
  const NodeFile *file = region->file;
  const Domain *domain = &setup->settings->domain;
  if (region->takes_space || (region_copies(region) == 1 && is_longest_side(file, domain))) return;
  for (int axis = 0; axis < domain->dimension; axis++) {
    const double side = file->sides[axis] * (double)region->copies[axis], period = domain->hi[axis] - domain->lo[axis];
    const bool others_may_fill = setup->region_count > 1 && side < period;
    if (domain->lo_face[axis] != FACE_PERIODIC || !(side > 0) || others_may_fill || agree(side, period, SAME_LENGTH))
      continue;
    warn(&setup->deck->warnings,
         "%s: the domain's period along %c is %g, but %s%s, so the nodes may not join up across the faces; set lo and "
         "hi in [domain] to match",
         file->path, "xyz"[axis], period, file -> box, region_copies(region) > 1 ? ", before `repeat`" : "");
    return;
  }
}

// A lattice with nodes on both faces has that layer twice. Nodes that drifted out of a box may span more than it.
static void warn_of_overlap(const Region *region, const Domain *domain) {
  const NodeFile *file = region->file;
  if (region->takes_space || file->material_names || region_copies(region) > 1) return;
  for (int axis = 0; axis < domain->dimension; axis++) {
    const double span = file->hi[axis] - file->lo[axis], period = domain->hi[axis] - domain->lo[axis];
    const double excess = (span - period) / region->spacing;
    const bool overlaps = fabs(excess) <= ON_FACE || (excess > 0.5 && file->sides[axis] == 0);
    if (domain->lo_face[axis] != FACE_PERIODIC || !overlaps) continue;
    warn(&region->section->deck->warnings,
         "%s: its %" PRId64
         " nodes span %g along %c and the period is %g, so those at one face may lie on those at the other; widen "
         "[domain], or leave some out with where",
         file->path, file->rows, span, "xyz"[axis], period);
    return;
  }
}

static bool units_contradict(const NodeFile *a, const NodeFile *b) {
  for (int u = 0; u < UNIT_COUNT; u++) {
    if (a->cgs_units[u] > 0 && b->cgs_units[u] > 0 && !agree(a->cgs_units[u], b->cgs_units[u], SAME_UNIT)) return true;
  }
  return false;
}

static void warn_of_units(const Setup *setup, const Region *region) {
  for (const Region *earlier = setup->regions; earlier < region; earlier++) {
    if (!earlier->file || !units_contradict(earlier->file, region->file)) continue;
    warn(&setup->deck->warnings, "%s has %s, but %s has %s; nothing is converted, so rescale one of the files",
         region->file->path, region->file->units, earlier->file->path, earlier->file->units);
    return;
  }
}

void warn_of_unfit_files(const Setup *setup) {
  for (const Region *region = setup->regions; region < setup->regions + setup->region_count; region++) {
    if (!region->file) continue;
    warn_of_dimension(region, &setup->settings->domain);
    warn_of_box(setup, region);
    warn_of_overlap(region, &setup->settings->domain);
    warn_of_units(setup, region);
  }
}
