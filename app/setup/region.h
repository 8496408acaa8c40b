// A [region]: its sites, which are the cells of a lattice or the rows of a file, and the state of the node at each.
#pragma once
#include "app/deck/expression.h"
#include "app/setup/node_file.h"
#include "app/setup/share.h"

// A node that round-off leaves this fraction of a cell beyond a face is on that face.
#define ON_FACE 1e-9

// A box of equal cells with a node in each.
typedef struct {
  double middle[3];
  int64_t cells[3];  // 1 along an unused axis
  double cell_size[3], cell_volume;
  int stacking_axis;  // of close-packed layers, which are shifted along the axes before it; 0 if cubic
} Lattice;

// Reads `nodes` and `lattice`. Errors go to the deck's status.
Lattice lattice_read(Section *section, const Domain *domain, const double lo[3], const double hi[3],
                     const Ranks *ranks);

// Cells are numbered from 0, with x running fastest.
static inline int64_t lattice_cell_count(const Lattice *lattice) {
  return lattice->cells[0] * lattice->cells[1] * lattice->cells[2];
}
void lattice_position(const Lattice *lattice, int64_t cell, double position[3]);

typedef struct {
  Section *section;
  const Domain *domain;
  int index;       // among the regions
  NodeFile *file;  // NULL for a lattice
  Lattice lattice;
  int64_t sites;
  double lo[3], hi[3];           // infinite where a file's region gives none; with move_to, around the moved cells
  double cell_size[3], spacing;  // for a file, the mean spacing
  bool takes_space;              // from earlier regions

  int material;          // or FROM_FILE
  int *named_materials;  // the deck's material for each of a snapshot's, or -1
  bool fixed_velocity;
  double jitter;
  uint64_t seed;
  Expression *where, *density, *pressure, *energy, *velocity;  // NULL if not given
  Expression *move_to, *add_velocity;                          // the same
  double shift[3];
  int64_t copies[3];  // of a file

  // Set by setup_count.
  bool overlapped;  // by the box of a later region
  int64_t nodes;
  Share own_nodes, own_sites;  // this rank's nodes, counted through the region, and sites that hold them all
  int64_t nodes_before;        // the first of those sites
  uint64_t id_offset;          // added to a file's IDs, or to the count of a lattice's nodes

  // Set by setup_survey.
  bool caps_lengths;  // at the mean smoothing length, since the file's are far too large
} Region;

enum { FROM_FILE = -1 };

// Errors go to the deck's status, here and below.
Region region_read(Section *section, int index, const Settings *settings, Ranks *ranks, bool opens_file);

// Visits the sites from `first` up to `end`. A lattice's nodes have only a position yet.
bool region_visit(const Region *region, int64_t first, int64_t end, NodeVisitor visitor, void *context);

// Whether the point is inside the region's box and passes its `where`.
bool region_fills(const Region *region, const Domain *domain, const double position[3]);

// Brings a file's node back from just beyond a periodic face. Returns
// whether it moved.
bool region_wrap(const Region *region, const Settings *settings, Node *node);

// The smoothing length that suits the region's spacing.
static inline double region_mean_h(const Region *region, const Settings *settings) {
  return settings->hydro.nodes_per_h * region->spacing;
}

// Completes a visited node from the region's keys, and checks it.
bool region_evaluate(const Region *region, const Settings *settings, Node *node);

// The length of a ring at this place; or 1.
static inline double ring_length(const Domain *domain, const double position[3]) {
  return domain->rings ? 2 * M_PI * position[1] : 1;
}

// Moves a node by an amount that depends on the region, its seed and the site alone, within the faces that are not
// open.
void region_jitter(const Region *region, const Domain *domain, int64_t site, Node *node);

static inline int64_t region_copies(const Region *region) {
  return region->copies[0] * region->copies[1] * region->copies[2];
}

// From one copy of a file to the next; and the greatest of the last copy.
static inline uint64_t region_ids_apart(const Region *region) {
  return region->file->greatest_id - region->file->least_id + 1;
}
static inline uint64_t region_greatest_id(const Region *region) {
  return region->file->greatest_id + (region_copies(region) - 1) * region_ids_apart(region);
}

// placing.c. The first reads the keys of a file's region, and the second sets its sites once the file is open.
void placing_read_file(Region *region, int dimension);
void placing_count_copies(Region *region, const Ranks *ranks);
bool placing_visit_copies(const Region *region, int64_t first, int64_t end, NodeVisitor visitor, void *context);
void placing_wrap(const Domain *domain, int axis, double position[3]);
// By move_to. Returns whether the place is finite.
bool placing_move(const Region *region, const double from[3], double to[3]);
// Also gives the moved cell's width along each axis.
double placing_moved_volume(const Region *region, const double cell[3], double width[3]);
// Sets lo and hi. All ranks call it together.
bool placing_find_moved_box(Region *region, Ranks *ranks);
