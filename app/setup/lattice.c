// Regions that are lattices.
#include "app/setup/region.h"

static void read_cells(Lattice *lattice, Section *section, int dimension, const double lo[3], const double hi[3],
                       const Ranks *ranks) {
  double cells[3] = {1, 1, 1};
  deck_vector(section, "nodes", dimension, NULL, cells);
  double total = cells[0] * cells[1] * cells[2];
  for (int axis = 0; axis < dimension; axis++) {
    deck_check_whole(section, "nodes", cells[axis]);
    if (round(cells[axis]) < 1) deck_fail(section, "nodes", "must be at least 1, but is %g", cells[axis]);
  }
  if (round(total) > (double)site_limit(ranks))
    deck_fail(section, "nodes", "%.16g nodes are more than " SITE_LIMIT_TEXT, total, MAX_NODES);
  if (!is_ok(section->deck->status)) return;

  lattice->cell_volume = 1;
  for (int axis = 0; axis < 3; axis++) {
    lattice->middle[axis] = 0.5 * lo[axis] + 0.5 * hi[axis];
    lattice->cells[axis] = llround(cells[axis]);
    lattice->cell_size[axis] = (hi[axis] - lo[axis]) / (double)lattice->cells[axis];
    if (axis < dimension) lattice->cell_volume *= lattice->cell_size[axis];
    double farthest = fmax(fabs(lo[axis]), fabs(hi[axis]));
    if (axis < dimension && farthest + lattice->cell_size[axis] / 4 == farthest) {
      deck_fail(section, "nodes", "the cells are too small, so far from the origin, for doubles to tell them apart");
    }
  }
}

Lattice lattice_read(Section *section, const Domain *domain, const double lo[3], const double hi[3],
                     const Ranks *ranks) {
  static const char *const names[] = {"cubic", "close_packed", NULL};
  Lattice lattice = {0};
  read_cells(&lattice, section, domain->dimension, lo, hi, ranks);
  if (deck_keyword(section, "lattice", names, 0) == 0 || domain->dimension == 1) return lattice;

  const int axis = lattice.stacking_axis = domain->dimension - 1;
  double gap = (domain->hi[axis] - domain->lo[axis]) - (hi[axis] - lo[axis]);
  bool meets_itself = domain->lo_face[axis] == FACE_PERIODIC && gap < ON_FACE * lattice.cell_size[axis];
  if (meets_itself && lattice.cells[axis] % 2) {
    deck_fail(section, "nodes", "close-packed layers alternate, so the periodic %c axis needs an even count",
              "xyz"[axis]);
  }
  return lattice;
}

// Measured from the middle, so that a box that is symmetric about the origin has a cubic lattice that is exactly so.
void lattice_position(const Lattice *lattice, int64_t cell, double position[3]) {
  int64_t index[3];
  for (int axis = 0; axis < 3; cell /= lattice->cells[axis++]) index[axis] = cell % lattice->cells[axis];
  const double shift = index[lattice->stacking_axis] % 2 ? 0.25 : -0.25;
  for (int axis = 0; axis < 3; axis++) {
    double offset = 0.5 * (double)(2 * index[axis] + 1 - lattice->cells[axis]);
    if (axis < lattice->stacking_axis) offset += shift;
    position[axis] = lattice->middle[axis] + offset * lattice->cell_size[axis];
  }
}
