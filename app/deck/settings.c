#include "app/deck/settings.h"

#include <limits.h>
#include <string.h>

#include "physics/schemes/scheme.h"

static const char *const face_names[] = {"open", "reflect", "periodic", "inflow", "outflow", NULL};
static Face face_of(int keyword) { return keyword > FACE_PERIODIC ? FACE_OPEN : keyword; }
static Flow flow_of(int keyword) { return keyword > FACE_PERIODIC ? keyword - FACE_PERIODIC : FLOW_NONE; }
static int keyword_of(Face face, Flow flow) { return flow ? FACE_PERIODIC + (int)flow : (int)face; }

void read_box(Section *section, int dimension, const Domain *fallback, double lo[3], double hi[3]) {
  deck_vector(section, "lo", dimension, fallback ? fallback->lo : NULL, lo);
  deck_vector(section, "hi", dimension, fallback ? fallback->hi : NULL, hi);
  for (int axis = 0; axis < dimension; axis++) {
    if (hi[axis] > lo[axis] && isfinite(hi[axis] - lo[axis])) continue;
    deck_fail(section, deck_entry(section, "hi") ? "hi" : "lo",
              "hi must exceed lo by a finite length, but along %c lo is %g and hi is %g", "xyz"[axis], lo[axis],
              hi[axis]);
  }
}

static Domain read_domain(Section *section, int dimension) {
  Domain domain = {.dimension = dimension};
  read_box(section, dimension, NULL, domain.lo, domain.hi);
  int every_face = deck_keyword(section, "boundary", face_names, FACE_OPEN);
  for (int axis = 0; axis < 3; axis++) {
    const char *key = boundary_keys[axis];
    if (axis >= dimension) {
      if (deck_entry(section, key)) deck_fail(section, key, "a run of dimension %d has no such axis", dimension);
      continue;
    }
    int faces[2] = {every_face, every_face};
    deck_keyword_pair(section, key, face_names, faces);
    if ((faces[0] == FACE_PERIODIC) != (faces[1] == FACE_PERIODIC)) {
      deck_fail(section, key, "both faces of an axis must be periodic, or neither");
    }
    domain.lo_face[axis] = face_of(faces[0]), domain.lo_flow[axis] = flow_of(faces[0]);
    domain.hi_face[axis] = face_of(faces[1]), domain.hi_flow[axis] = flow_of(faces[1]);
  }
  return domain;
}

static void read_geometry(Deck *deck, Settings *settings) {
  static const char *const names[] = {"cartesian", "rz", NULL};
  Section *run = deck_section(deck, "run"), *box = deck_section(deck, "domain");
  Domain *domain = &settings->domain;
  domain->rings = deck_keyword(run, "geometry", names, 0);
  if (!domain->rings) return;
  if (domain->dimension != 2) deck_fail(run, "geometry", "rz needs dimension = 2, but it is %d", domain->dimension);
  if (domain->lo[1] < 0) deck_fail(box, "lo", "with geometry = rz, y is the radius, and cannot be %g", domain->lo[1]);
  if (domain->lo_face[1] == FACE_PERIODIC)
    deck_fail(box, deck_entry(box, "boundary_y") ? "boundary_y" : "boundary",
              "with geometry = rz, y is the radius, and cannot be periodic");
  if (domain->lo[1] > 0) return;
  if (domain->lo_flow[1] == FLOW_IN && domain->hi_flow[1] != FLOW_IN)
    deck_fail(box, "boundary_y", "with geometry = rz the low face is the axis, where nothing can flow in");
  domain->lo_flow[1] = FLOW_NONE;
}

void close_axis(Domain *domain) {
  if (!domain->rings || domain->lo_face[1] != FACE_OPEN || domain->lo_flow[1]) return;
  domain->lo[1] = 0, domain->lo_face[1] = FACE_REFLECT;
}

#define REFUSE_KEY(name, ...) \
  if (strcmp(#name, "h_min") != 0 && strcmp(#name, "h_max") != 0) refuse_with_faces(section, #name);

void refuse_with_faces(Section *section, const char *key) {
  if (deck_entry(section, key)) deck_fail(section, key, "this does not apply to scheme = accurate; leave it out");
}

static void read_hydro(Section *section, Settings *settings) {
  Hydro *self = &settings->hydro;
  const int dimension = settings->domain.dimension;
  const bool has_solids = deck_has_solids(section->deck), has_gravity = settings->gravitation.constant > 0;
  self->scheme = deck_keyword(section, "scheme", scheme_names, SCHEME_sph);
  KernelKind kernel = scheme_info(self->scheme)->kernel(dimension, has_solids);
  if (!has_faces(settings)) kernel = deck_keyword(section, "kernel", kernel_names, (int)kernel);
  *self = scheme_hydro(self->scheme, kernel, dimension, has_solids);
  self->xsph &= !has_gravity;
  if (has_faces(settings)) {
    refuse_with_faces(section, "kernel");
    HYDRO_KEYS(REFUSE_KEY)
    LENGTH_KEYS(UPDATE_KEY)
  } else {
    HYDRO_KEYS(UPDATE_KEY)
  }
  if (self->xsph && has_gravity)
    deck_fail(section, "xsph", "it would lift nodes at no cost in energy, so it does not work with [gravity]");
  if (self->h_max > 0 && self->h_min > self->h_max) deck_fail(section, "h_min", "exceeds h_max, %g", self->h_max);
}

static void read_stepping(Section *section, Stepping usual, Stepping *self) {
  *self = usual;
  STEPPING_KEYS(UPDATE_KEY)
  if (self->cfl > 2 * usual.cfl) {
    warn(&section->deck->warnings,
         "%s: cfl = %g is far above the scheme's %g, and may be unstable. Lower it, or leave it out",
         deck_entry(section, "cfl")->place, self->cfl, usual.cfl);
  }
  if (self->dt_min > self->dt_max) deck_fail(section, "dt_min", "exceeds dt_max, %g", self->dt_max);
}

// Images would need Ewald's sum, and in fewer dimensions a node is a rod or a sheet.
static void refuse_self_gravity(Section *section, const Domain *domain) {
  const char *remedy = "set self = false to keep only the point mass";
  if (domain->dimension < 3)
    deck_fail(section, NULL, "self-gravity needs dimension = 3, but it is %d; %s", domain->dimension, remedy);
  for (int axis = 0; axis < 3; axis++) {
    const int low = keyword_of(domain->lo_face[axis], domain->lo_flow[axis]);
    const int face = low != FACE_OPEN ? low : keyword_of(domain->hi_face[axis], domain->hi_flow[axis]);
    if (face != FACE_OPEN)
      deck_fail(section, NULL, "self-gravity needs an open boundary, but along %c it is %s; %s", "xyz"[axis],
                face_names[face], remedy);
  }
}

static void read_gravitation(Section *section, const Domain *domain, Gravitation *self) {
  GRAVITY_KEYS(READ_KEY)
  deck_vector(section, "point_center", domain->dimension, (double[3]){0}, self->point_center);
  if (self->self) refuse_self_gravity(section, domain);
  if (domain->rings && self->point_center[1] != 0)
    deck_fail(section, "point_center", "with geometry = rz it must lie on the axis, where y is 0");
  if (!self->self && self->point_mass == 0)
    warn(&section->deck->warnings, "%s: with self = false and no point_mass, [gravity] pulls on nothing",
         section->place);
}

Settings read_settings(Deck *deck) {
  Section *run = deck_section(deck, "run");
  deck_require(run, "dimension");
  int dimension = (int)deck_integer(run, "dimension", 3, 1, 3);
  Settings settings = {0};
  settings.domain = read_domain(deck_section(deck, "domain"), dimension);
  read_geometry(deck, &settings);
  deck_vector(deck_section(deck, "domain"), "gravity", dimension, (double[3]){0}, settings.gravity);
  Section *gravity = deck_next(deck, "gravity", NULL);
  if (gravity) read_gravitation(gravity, &settings.domain, &settings.gravitation);
  read_hydro(deck_section(deck, "hydro"), &settings);
  read_materials(deck, &settings);
  read_stepping(run, scheme_stepping(&settings), &settings.stepping);
  if (has_faces(&settings) && settings.stepping.integrator != INTEGRATOR_CHEAP_RK2)
    refuse_with_faces(run, "integrator");
  if (has_faces(&settings) && settings.domain.rings) refuse_with_faces(run, "geometry");
  if (settings.hydro.contact == CONTACT_FREE && deck_count(deck, "region") == 1)
    warn(&deck->warnings, "%s: contact = free acts between regions, and the deck has one; give each body its own",
         deck_entry(deck_section(deck, "hydro"), "contact")->place);
  return settings;
}

// The executor knows no deck, so it declares these members itself.
// clang-format off
#define EXECUTION_KEYS(KEY) \
  KEY(backend, BackendKind, BACKEND_DEFAULT, FREE, KEYWORD(backend_names)) \
  KEY(threads, int, 0, FREE, INTEGER(1, MAX_THREADS)) \
  KEY(accumulate, Accumulate, ACCUMULATE_DEFAULT, FREE, KEYWORD(accumulate_names)) \
  KEY(tile_size, int, 0, FREE, INTEGER(1, INT_MAX)) \
  KEY(block_size, int, 0, FREE, INTEGER(1, MAX_BLOCK_SIZE)) \
  KEY(memory, MemoryModel, MEMORY_EXPLICIT, FREE, KEYWORD(memory_model_names)) \
  KEY(halo_path, HaloPath, HALO_AUTO, FREE, KEYWORD(halo_path_names)) \
  KEY(device_bytes, size_t, 0, FREE, INTEGER(1, (int64_t)1 << 52)) \
  KEY(precision, Precision, PRECISION_DOUBLE, FREE, KEYWORD(precision_names))
// clang-format on

ExecutionOptions read_execution(Deck *deck, ExecutionOptions command_line) {
  Section *section = deck_section(deck, "execution");
  ExecutionOptions options = {.ranks = command_line.ranks}, *self = &options;
  EXECUTION_KEYS(READ_KEY)
  if (options.block_size & (options.block_size - 1))
    deck_fail(section, "block_size", "%d is not a power of two", options.block_size);

  if (command_line.backend != BACKEND_DEFAULT) options.backend = command_line.backend;
  if (command_line.threads) options.threads = command_line.threads;
  return options;
}

void record_execution(Deck *deck, const Executor *executor, int64_t nodes) {
  Section *section = deck_section(deck, "execution");
  deck_use(section, "backend", backend_names[executor->options.backend]);
  deck_use(section, "threads", deck_show_number(deck, executor->options.threads));
  deck_use(section, "accumulate", accumulate_names[executor->options.accumulate]);
  if (executor_has_device(executor)) {
    deck_use(section, "block_size", deck_show_number(deck, default_block_size(&executor->limits)));
    deck_use(section, "device_bytes", deck_show_number(deck, (double)executor->memory.device_capacity));
  }
  deck_use(section, "tile_size", deck_show_number(deck, executor_tile_size(executor, nodes)));
}
