#include "app/deck/settings.h"

#include <limits.h>

#include "app/deck/materials.h"

static const char *const face_names[] = {"open", "reflect", "periodic", NULL};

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
  static const char *const axis_keys[] = {"boundary_x", "boundary_y", "boundary_z"};
  Domain domain = {.dimension = dimension};
  read_box(section, dimension, NULL, domain.lo, domain.hi);
  int every_face = deck_keyword(section, "boundary", face_names, FACE_OPEN);
  for (int axis = 0; axis < 3; axis++) {
    const char *key = axis_keys[axis];
    if (axis >= dimension) {
      if (deck_entry(section, key)) deck_fail(section, key, "a run of dimension %d has no such axis", dimension);
      continue;
    }
    int faces[2] = {every_face, every_face};
    deck_keyword_pair(section, key, face_names, faces);
    if ((faces[0] == FACE_PERIODIC) != (faces[1] == FACE_PERIODIC)) {
      deck_fail(section, key, "both faces of an axis must be periodic, or neither");
    }
    domain.lo_face[axis] = faces[0];
    domain.hi_face[axis] = faces[1];
  }
  return domain;
}

static Hydro read_hydro(Section *section, int dimension) {
  Scheme scheme = deck_keyword(section, "scheme", scheme_names, SCHEME_SPH);
  const bool has_solids = deck_has_solids(section->deck);
  KernelKind kernel = deck_keyword(section, "kernel", kernel_names, (int)scheme_kernel(scheme, dimension, has_solids));
  Hydro hydro = scheme_hydro(scheme, kernel, dimension);
  if (has_solids) suit_to_solids(&hydro);
  Range nodes_per_h = {MIN_REACH / kernel_extent(kernel), MAX_REACH / kernel_extent(kernel), true};

  hydro.viscosity_kernel = deck_keyword(section, "viscosity_kernel", kernel_names, (int)kernel);
  hydro.nodes_per_h = deck_number(section, "nodes_per_h", hydro.nodes_per_h, nodes_per_h);
  hydro.smoothing = deck_keyword(section, "smoothing", smoothing_names, (int)hydro.smoothing);
  hydro.h_min = deck_number(section, "h_min", hydro.h_min, NOT_NEGATIVE);
  hydro.h_max = deck_number(section, "h_max", hydro.h_max, POSITIVE);
  if (hydro.smoothing == SMOOTHING_ASPH)
    hydro.h_ratio_min = deck_number(section, "h_ratio_min", hydro.h_ratio_min, (Range){0, 1, true});
  hydro.density_update = deck_keyword(section, "density_update", density_update_names, (int)hydro.density_update);
  hydro.strain_rate = deck_keyword(section, "strain_rate", strain_rate_names, (int)hydro.strain_rate);
  hydro.energy_update = deck_keyword(section, "energy_update", energy_update_names, (int)hydro.energy_update);
  hydro.grad_h = deck_boolean(section, "grad_h", hydro.grad_h);
  hydro.correct_velocity_gradient = deck_boolean(section, "correct_velocity_gradient", hydro.correct_velocity_gradient);
  hydro.xsph = deck_boolean(section, "xsph", hydro.xsph);
  hydro.viscosity = deck_keyword(section, "viscosity", viscosity_names, (int)hydro.viscosity);
  hydro.linear = deck_number(section, "linear", hydro.linear, NOT_NEGATIVE);
  hydro.quadratic = deck_number(section, "quadratic", hydro.quadratic, NOT_NEGATIVE);
  hydro.balsara = deck_boolean(section, "balsara", hydro.balsara);
  hydro.viscosity_switch =
      deck_keyword(section, "viscosity_switch", viscosity_switch_names, (int)hydro.viscosity_switch);
  hydro.conduction = deck_number(section, "conduction", hydro.conduction, NOT_NEGATIVE);

  hydro.tensile_correction = deck_number(section, "tensile_correction", hydro.tensile_correction, NOT_NEGATIVE);

  if (hydro.h_max > 0 && hydro.h_min > hydro.h_max) deck_fail(section, "h_min", "exceeds h_max, %g", hydro.h_max);
  return hydro;
}

static Stepping read_stepping(Section *section, Stepping stepping) {
  stepping.integrator = deck_keyword(section, "integrator", integrator_names, (int)stepping.integrator);
  const double usual_cfl = stepping.cfl;
  stepping.cfl = deck_number(section, "cfl", usual_cfl, POSITIVE);
  if (stepping.cfl > 2 * usual_cfl) {
    warn(&section->deck->warnings,
         "%s: cfl = %g is far above the scheme's %g, and may be unstable. Lower it, or leave it out",
         deck_entry(section, "cfl")->place, stepping.cfl, usual_cfl);
  }
  stepping.dt_initial = deck_number(section, "dt_initial", stepping.dt_initial, POSITIVE);
  stepping.dt_min = deck_number(section, "dt_min", stepping.dt_min, NOT_NEGATIVE);
  stepping.dt_max = deck_number(section, "dt_max", stepping.dt_max, POSITIVE);
  stepping.dt_growth = deck_number(section, "dt_growth", stepping.dt_growth, (Range){1, INFINITY});
  stepping.dt_acceleration = deck_number(section, "dt_acceleration", stepping.dt_acceleration, NOT_NEGATIVE);

  if (stepping.dt_min > stepping.dt_max) deck_fail(section, "dt_min", "exceeds dt_max, %g", stepping.dt_max);
  return stepping;
}

Settings read_settings(Deck *deck) {
  Section *run = deck_section(deck, "run");
  deck_require(run, "dimension");
  int dimension = (int)deck_integer(run, "dimension", 3, 1, 3);
  Settings settings = {0};
  settings.domain = read_domain(deck_section(deck, "domain"), dimension);
  deck_vector(deck_section(deck, "domain"), "gravity", dimension, (double[3]){0}, settings.gravity);
  settings.hydro = read_hydro(deck_section(deck, "hydro"), dimension);
  read_materials(deck, &settings);
  settings.stepping = read_stepping(run, scheme_stepping(&settings));
  return settings;
}

ExecutionOptions read_execution(Deck *deck, ExecutionOptions command_line) {
  Section *section = deck_section(deck, "execution");
  ExecutionOptions options = {.ranks = command_line.ranks};
  options.backend = deck_keyword(section, "backend", backend_names, BACKEND_DEFAULT);
  options.threads = (int)deck_integer(section, "threads", 0, 1, MAX_THREADS);
  options.accumulate = deck_keyword(section, "accumulate", accumulate_names, ACCUMULATE_DEFAULT);
  options.tile_size = (int)deck_integer(section, "tile_size", 0, 1, INT_MAX);
  options.block_size = (int)deck_integer(section, "block_size", 0, 1, MAX_BLOCK_SIZE);
  if (options.block_size & (options.block_size - 1))
    deck_fail(section, "block_size", "%d is not a power of two", options.block_size);
  options.memory = deck_keyword(section, "memory", memory_model_names, MEMORY_EXPLICIT);
  options.halo_path = deck_keyword(section, "halo_path", halo_path_names, HALO_AUTO);
  options.device_bytes = deck_integer(section, "device_bytes", 0, 1, (int64_t)1 << 52);
  options.precision = deck_keyword(section, "precision", precision_names, PRECISION_DOUBLE);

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
