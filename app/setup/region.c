// A region's nodes.
#include "app/setup/region.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "app/deck/settings.h"
#include "physics/flows/flows.h"

// In mean smoothing lengths. From a smaller guess, the length would not settle in the rounds that it has.
#define LEAST_GUESS 1e-5

static bool refuse_value(const Region *region, const char *key, const char *cause, const double position[3]) {
  return deck_fail(region->section, key, "%s at x, y, z = %g, %g, %g", cause, position[0], position[1], position[2]);
}

static void evaluate(const Region *region, const char *key, Expression *expression, const double position[3],
                     double *to) {
  const double *values = expression_evaluate(expression, position, 0);
  for (int i = 0; i < expression_count(expression); i++) {
    if (!isfinite(values[i])) refuse_value(region, key, "the value is not a finite number", position);
    to[i] = values[i];
  }
}

// move_to need have no value at a cell that `where` would leave out.
bool region_visit(const Region *region, int64_t first, int64_t end, NodeVisitor visitor, void *context) {
  if (region->file) return placing_visit_copies(region, first, end, visitor, context);
  for (int64_t cell = first; cell < end; cell++) {
    Node node = {0};
    lattice_position(&region->lattice, cell, node.cell);
    memcpy(node.position, node.cell, sizeof node.cell);
    if (region->move_to && !placing_move(region, node.cell, node.position)) {
      if (region->where && expression_evaluate(region->where, node.cell, 0)[0] == 0) continue;
      return refuse_value(region, "move_to", "the value is not a finite number", node.cell);
    }
    for (int axis = 0; region->move_to && axis < 3; axis++) placing_wrap(region->domain, axis, node.position);
    if (!visitor(context, cell, &node)) return false;
  }
  return true;
}

bool region_fills(const Region *region, const Domain *domain, const double position[3]) {
  for (int axis = 0; axis < domain->dimension; axis++) {
    double nudged = position[axis] + ON_FACE * region->cell_size[axis];
    if (nudged < region->lo[axis] || nudged >= region->hi[axis]) return false;
  }
  double inside = 1;
  if (region->where) evaluate(region, "where", region->where, position, &inside);
  return inside != 0;
}

// A file may have rounded a node on a face to single precision.
static double face_slack(const Region *region, const Domain *domain, int axis) {
  const double farthest = fmax(fabs(domain->lo[axis]), fabs(domain->hi[axis]));
  return ON_FACE * region->cell_size[axis] + (region->file ? fmin(FLT_EPSILON * farthest, region->spacing) : 0);
}

// A node that is farther out than a support has not drifted there: its file belongs in another box.
bool region_wrap(const Region *region, const Settings *settings, Node *node) {
  const Domain *domain = &settings->domain;
  bool moved = false;
  for (int axis = 0; region->file && axis < domain->dimension; axis++) {
    const double support = kernel_extent(settings->hydro.kernel) * region_mean_h(region, settings);
    const double x = node->position[axis], lo = domain->lo[axis], hi = domain->hi[axis];
    const double slack = face_slack(region, domain, axis), beyond = fmax(lo - x, x - hi);
    const bool on_or_inside = x >= lo - slack && x <= hi + slack;
    if (domain->lo_face[axis] != FACE_PERIODIC || on_or_inside || beyond > fmin(support, (hi - lo) / 4)) continue;
    node->position[axis] += x < lo ? hi - lo : lo - hi;
    moved = true;
  }
  return moved;
}

static void check_faces(const Region *region, const Domain *domain, const Node *node) {
  const char *cause = "a node lies beyond a reflecting or periodic face of the domain";
  for (int axis = 0; axis < domain->dimension; axis++) {
    const double x = node->position[axis], lo = domain->lo[axis], hi = domain->hi[axis];
    const double slack = face_slack(region, domain, axis);
    bool below = (domain->lo_face[axis] != FACE_OPEN || domain->lo_flow[axis]) && x < lo - slack;
    bool above = (domain->hi_face[axis] != FACE_OPEN || domain->hi_flow[axis]) && x > hi + slack;
    if (!below && !above) continue;
    if ((below ? domain->lo_flow : domain->hi_flow)[axis]) cause = "a node lies beyond an inflow or outflow face";
    if (domain->rings && axis == 1 && x < 0) cause = "a node has a negative radius";
    if (region->shift[axis] != 0 || (region->file && region->copies[axis] > 1)) {
      refuse_value(region, region->shift[axis] != 0 ? "shift" : "repeat", cause, node->position);
    } else if (region->file) {
      deck_fail(region->section, "file", "Coordinates in %s: %s, %g to %g: %c = %.9g at ID %" PRIu64 "; %s",
                region->file->path, cause, lo, hi, "xyz"[axis], x, node -> id, region -> file -> box);
    } else {
      refuse_value(region, region->move_to ? "move_to" : below ? "lo" : "hi", cause, node->position);
    }
  }
}

static bool set_material(const Region *region, const Settings *settings, Node *node) {
  int material = region->material == FROM_FILE ? material_with_file_id(settings, node->material) : region->material;
  if (material < 0 && region->named_materials && node->material >= 0 && node->material < MAX_MATERIALS)
    material = region->named_materials[(int)node->material];
  if (material >= 0) {
    node->material = material;
    return true;
  }
  const char *name = region->file->material_names;
  if (!name) {
    return deck_fail(region->section, "file",
                     "MaterialID in %s: %.16g, at ID %" PRIu64
                     ", is no material's file_id; add it to one, or set this region's material",
                     region->file->path, node->material, node->id);
  }
  for (int i = 0; i < node->material && *name; name++) i += *name == '\n';
  return deck_fail(region->section, "file",
                   "MaterialID in %s: %g, at ID %" PRIu64
                   ", is '%.*s', but the deck has no such material; add it, or "
                   "set this region's material",
                   region->file->path, node->material, node->id, (int)strcspn(name, "\n"), name);
}

static void spread_over_moved_cell(const Region *region, Node *node) {
  const double volume = placing_moved_volume(region, node->cell, (double[3]){0});
  node->density = node->mass / (volume * ring_length(region->domain, node->position));
  node->swelling = pow(volume / region->lattice.cell_volume, 1.0 / expression_count(region->move_to));
  if (!isnormal(node->density)) refuse_value(region, "move_to", "it leaves no finite volume to the cell", node->cell);
}

static void set_density(const Region *region, Node *node) {
  node->swelling = 1;
  if (!region->density) return;
  const double *place = region->file ? node->position : node->cell;
  evaluate(region, "density", region->density, place, &node->density);
  if (node->density <= 0) refuse_value(region, "density", "must be greater than 0, but is not", place);
  if (region->file) return;
  node->mass = node->density * region->lattice.cell_volume * ring_length(region->domain, place);
  if (!isnormal(node->mass)) refuse_value(region, "density", "the node's mass is too large or too small", place);
  if (region->move_to) spread_over_moved_cell(region, node);
}

static void set_velocity(const Region *region, Node *node) {
  if (region->velocity) evaluate(region, "velocity", region->velocity, node->position, node->velocity);
  if (!region->add_velocity) return;
  double added[3] = {0};
  evaluate(region, "add_velocity", region->add_velocity, node->position, added);
  for (int axis = 0; axis < 3; axis++) node->velocity[axis] += added[axis];
}

// A run can leave cold gas with an energy a little below 0, and its snapshots must still load.
static void check_file_energy(const Region *region, const Material *material, const Node *node) {
  if (node->energy >= 0 || material_is_condensed(material) || region->file->material_names) return;
  deck_fail(region->section, "file", "InternalEnergy in %s: a gas cannot have the negative value %g, at ID %" PRIu64,
            region->file->path, node->energy, node->id);
}

static void set_energy(const Region *region, const Material *material, Node *node) {
  const char *key = region->energy ? "energy" : "pressure";
  double given = 0;
  evaluate(region, key, region->energy ? region->energy : region->pressure, node->position, &given);
  if (given < 0 && !material_is_condensed(material))
    refuse_value(region, key, "a gas cannot have the negative value", node->position);
  if (region->pressure && node->density == 0) {
    node->pressure = given, node->energy = 0;
    return;
  }
  node->energy = region->energy ? given : material_energy(material, node->density, given);
  if (!isfinite(node->energy)) refuse_value(region, key, "no finite energy gives this pressure", node->position);
}

static void guess_length(const Region *region, const Settings *settings, Node *node) {
  const double mean = 1 / (region_mean_h(region, settings) * node->swelling);
  if (node->inverse_h == 0 || (region->caps_lengths && node->inverse_h < mean)) node->inverse_h = mean;
  node->inverse_h = fmin(node->inverse_h, mean / LEAST_GUESS);
}

static void check_point_mass(const Region *region, const Gravitation *gravitation, const Node *node) {
  if (gravitation->point_mass == 0 || gravitation->point_softening > 0) return;
  double distance = 0;
  for (int axis = 0; axis < 3; axis++)
    distance = hypot(distance, node->position[axis] - gravitation->point_center[axis]);
  if (distance < 1e-6 * region->spacing)
    refuse_value(region, NULL, "without point_softening in [gravity], no node may lie on the point mass",
                 node->position);
}

// Where the lattice reaches an inflow face, the face holds its nodes, and the last of each row is followed by another.
static void join_inflow(const Region *region, const Settings *settings, Node *node) {
  const Domain *domain = &settings->domain;
  for (int axis = 0; axis < domain->dimension; axis++) {
    const bool alternates = axis > 0 && axis == region->lattice.stacking_axis;
    const double cell = region->cell_size[axis], period = alternates ? 2 * cell : cell;
    for (int side = -1; side <= 1; side += 2) {
      const double face = (side < 0 ? domain->lo : domain->hi)[axis], edge = (side < 0 ? region->lo : region->hi)[axis];
      if ((side < 0 ? domain->lo_flow : domain->hi_flow)[axis] != FLOW_IN || side * (face - edge) >= cell / 2) continue;
      const double depth = side * (face - node->position[axis]);
      if (depth < period) node->inflow_step[axis] = side * period;
      if (depth < period || depth * node->inverse_h < GUIDED_SUPPORTS * kernel_extent(settings->hydro.kernel))
        node->entering = 1;
    }
  }
}

bool region_evaluate(const Region *region, const Settings *settings, Node *node) {
  if (!set_material(region, settings, node)) return false;
  const Material *material = &settings->materials[(int)node->material];
  check_faces(region, &settings->domain, node);
  if (settings->domain.rings && node->position[1] < 1e-3 * region->spacing)
    refuse_value(region, NULL, "with geometry = rz no node may lie on the axis, as one does", node->position);
  check_point_mass(region, &settings->gravitation, node);
  node->fixed_velocity = region->fixed_velocity;
  node->body = region->index + 1;
  node->pressure = NAN;
  set_velocity(region, node);
  set_density(region, node);
  node->first_section = node->mass / ring_length(&settings->domain, node->position);
  guess_length(region, settings, node);
  if (!region->file && !region->move_to) join_inflow(region, settings, node);
  if (region->energy || region->pressure) {
    set_energy(region, material, node);
  } else if (region->file) {
    check_file_energy(region, material, node);
  }
  return is_ok(region->section->deck->status);
}

static double keep_inside(const Domain *domain, int axis, double x) {
  double lo = domain->lo[axis], hi = domain->hi[axis];
  if (domain->lo_face[axis] == FACE_PERIODIC) {
    if (x < lo || x >= hi) x -= (hi - lo) * floor((x - lo) / (hi - lo));
    return x >= lo && x < hi ? x : lo;
  }
  if ((domain->lo_face[axis] == FACE_REFLECT || domain->lo_flow[axis]) && x < lo) return fmin(2 * lo - x, hi);
  if ((domain->hi_face[axis] == FACE_REFLECT || domain->hi_flow[axis]) && x > hi) return fmax(2 * hi - x, lo);
  return x;
}

void region_jitter(const Region *region, const Domain *domain, int64_t site, Node *node) {
  uint64_t bits = scramble(scramble(scramble(region->seed) + (uint64_t)region->index) + (uint64_t)site);
  for (int axis = 0; axis < domain->dimension; axis++) {
    bits = scramble(bits);
    double between_plus_and_minus_one = (double)(bits >> 11) * 0x1p-52 - 1;
    double move = region->jitter * (region->cell_size[axis] * node->swelling) * between_plus_and_minus_one;
    // A ring's mass goes with its radius, which must therefore change little.
    if (domain->rings && axis == 1) move *= fmin(1, node->position[1] / (8 * region->cell_size[1]));
    node->position[axis] = keep_inside(domain, axis, node->position[axis] + move);
  }
}
