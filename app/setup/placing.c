// The keys that take a region's nodes from where its lattice or its file has them: move_to, repeat and shift.
#include <string.h>

#include "app/setup/region.h"

void placing_read_file(Region *region, int dimension) {
  Section *section = region->section;
  double copies[3] = {1, 1, 1};
  deck_vector(section, "shift", dimension, (double[3]){0}, region->shift);
  deck_vector(section, "repeat", dimension, copies, copies);
  region->add_velocity = deck_expression(section, "add_velocity", dimension, VARIABLES_SPACE);
  for (int axis = 0; axis < 3; axis++) {
    deck_check_whole(section, "repeat", copies[axis]);
    if (copies[axis] < 0.5) deck_fail(section, "repeat", "must be at least 1, but is %g", copies[axis]);
  }
  if (region->domain->rings && (region->shift[1] != 0 || copies[1] > 1))
    deck_fail(section, copies[1] > 1 ? "repeat" : "shift",
              "a ring's mass goes with its radius, so it cannot move along y");
  if (copies[0] * copies[1] * copies[2] > (double)MAX_NODES)
    deck_fail(section, "repeat", "%g copies are more than the limit of %lld", copies[0] * copies[1] * copies[2],
              MAX_NODES);
  for (int axis = 0; axis < 3; axis++) region->copies[axis] = is_ok(section->deck->status) ? llround(copies[axis]) : 1;
}

void placing_count_copies(Region *region, const Ranks *ranks) {
  const Domain *domain = region->domain;
  NodeFile *file = region->file;
  if ((double)file->rows * (double)region_copies(region) > (double)site_limit(ranks))
    deck_fail(region->section, "repeat", "the copies together pass " SITE_LIMIT_TEXT, MAX_NODES);
  if (file->greatest_id - file->least_id >= UINT64_MAX / 2 / region_copies(region) && region_copies(region) > 1)
    deck_fail(region->section, "repeat", "the ParticleIDs in %s leave no room in 64 bits for the copies'", file->path);
  for (int axis = 0; axis < domain->dimension; axis++) {
    if (region->copies[axis] > 1 && !(file->sides[axis] > 0))
      deck_fail(region->section, "repeat", "copies lie a side of the box apart, but %s states no BoxSize", file->path);
    const double span = (double)region->copies[axis] * file->sides[axis], period = domain->hi[axis] - domain->lo[axis];
    if (region->copies[axis] > 1 && domain->lo_face[axis] == FACE_PERIODIC && span > period * (1 + 1e-5) &&
        !region->takes_space)
      deck_fail(region->section, "repeat", "the copies span %g along %c, and the domain's period is %g", span,
                "xyz"[axis], period);
  }
  if (is_ok(region->section->deck->status)) region->sites = file->rows * region_copies(region);
}

void placing_wrap(const Domain *domain, int axis, double position[3]) {
  const double period = domain->hi[axis] - domain->lo[axis];
  if (domain->lo_face[axis] == FACE_PERIODIC)
    position[axis] -= period * floor((position[axis] - domain->lo[axis]) / period);
}

typedef struct {
  const Region *region;
  NodeVisitor visitor;
  void *context;
  int64_t copy;
} CopyVisit;

static bool visit_copy(void *context, int64_t row, Node *node) {
  const CopyVisit *visit = context;
  const Region *region = visit->region;
  int64_t rest = visit->copy;
  for (int axis = 0; axis < 3; rest /= region->copies[axis++]) {
    const int64_t place = rest % region->copies[axis];
    node->position[axis] += region->shift[axis] + (place ? (double)place * region->file->sides[axis] : 0);
    if (region->shift[axis] != 0) placing_wrap(region->domain, axis, node->position);
  }
  node->id += visit->copy * region_ids_apart(region);
  return visit->visitor(visit->context, visit->copy * region->file->rows + row, node);
}

bool placing_visit_copies(const Region *region, int64_t first, int64_t end, NodeVisitor visitor, void *context) {
  const int64_t rows = region->file->rows;
  for (CopyVisit visit = {region, visitor, context, first / rows}; visit.copy * rows < end; visit.copy++) {
    const int64_t before = visit.copy * rows;
    if (!node_file_visit(region->file, first > before ? first - before : 0, end - before, visit_copy, &visit))
      return false;
  }
  return true;
}

bool placing_move(const Region *region, const double from[3], double to[3]) {
  const double *moved = expression_evaluate(region->move_to, from, 0);
  bool finite = true;
  for (int axis = 0; axis < expression_count(region->move_to); axis++) finite &= isfinite(to[axis] = moved[axis]);
  return finite;
}

// Of the moved cell, by differences over this share of it.
static bool find_edges(const Region *region, const double cell[3], double share, double edge[3][3]) {
  for (int along = 0; along < expression_count(region->move_to); along++) {
    double from[3], ends[2][3] = {{0}};
    memcpy(from, cell, sizeof from);
    for (int end = 0; end < 2; end++) {
      from[along] = cell[along] + (end - 0.5) * share * region->cell_size[along];
      if (!placing_move(region, from, ends[end])) return false;
    }
    for (int axis = 0; axis < 3; axis++) edge[along][axis] = (ends[1][axis] - ends[0][axis]) / share;
  }
  return true;
}

// Half a cell keeps clear of a jump at its faces. Near the edge of where move_to has a value, less must do.
double placing_moved_volume(const Region *region, const double cell[3], double width[3]) {
  double e[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, volume = 0;
  if (!find_edges(region, cell, 0.5, e) && !find_edges(region, cell, 1e-4, e)) return NAN;
  for (int a = 0; a < 3; a++) {
    volume += e[0][a] * (e[1][(a + 1) % 3] * e[2][(a + 2) % 3] - e[1][(a + 2) % 3] * e[2][(a + 1) % 3]);
    width[a] = fabs(e[0][a]) + fabs(e[1][a]) + fabs(e[2][a]);
  }
  return fabs(volume);
}

typedef struct {
  const Region *region;
  double most[6];  // of -x and x
} Bounds;

static bool widen_bounds(void *context, int64_t site, Node *node) {
  (void)site;
  Bounds *bounds = context;
  double width[3] = {0};
  if (!region_fills(bounds->region, bounds->region->domain, node->position)) return true;
  placing_moved_volume(bounds->region, node->cell, width);
  for (int axis = 0; axis < 3; axis++) {
    bounds->most[axis] = fmax(bounds->most[axis], width[axis] / 2 - node->position[axis]);
    bounds->most[3 + axis] = fmax(bounds->most[3 + axis], width[axis] / 2 + node->position[axis]);
  }
  return true;
}

bool placing_find_moved_box(Region *region, Ranks *ranks) {
  Bounds bounds = {region, {-INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY}};
  const Share own = share_of(region->sites, ranks->rank, ranks->count);
  region_visit(region, own.first, own.end, widen_bounds, &bounds);
  if (!ranks_reduce(ranks, bounds.most, 0, 6)) return false;
  for (int axis = 0; axis < 3; axis++) region->lo[axis] = -bounds.most[axis], region->hi[axis] = bounds.most[3 + axis];
  return true;
}
