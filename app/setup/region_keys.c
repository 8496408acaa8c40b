// Reading a [region] section.
#include <string.h>
#include <strings.h>

#include "app/deck/settings.h"
#include "app/setup/region.h"

static void read_lattice(Region *region, const Domain *domain, const Ranks *ranks) {
  region->lattice = lattice_read(region->section, domain, region->lo, region->hi, ranks);
  region->sites = lattice_cell_count(&region->lattice);
  memcpy(region->cell_size, region->lattice.cell_size, sizeof region->cell_size);
  const double volume = region->lattice.cell_volume;
  region->spacing = domain->dimension == 1 ? volume : (domain->dimension == 2 ? sqrt(volume) : cbrt(volume));
  region->takes_space = true;
  deck_require(region->section, "density");
  region->move_to = deck_expression(region->section, "move_to", domain->dimension, VARIABLES_SPACE);
  for (int axis = 0; region->move_to && axis < 3; axis++) region->lo[axis] = -INFINITY, region->hi[axis] = INFINITY;
}

// A file's nodes may lie beyond the domain, so a side that the deck leaves out is no limit, and --check shows none.
static void read_file_box(Region *region, int dimension) {
  Section *section = region->section;
  for (int axis = 0; axis < 3; axis++) region->lo[axis] = -INFINITY, region->hi[axis] = INFINITY;
  const bool has_lo = deck_use(section, "lo", NULL), has_hi = deck_use(section, "hi", NULL);
  if (has_lo && has_hi) {
    read_box(section, dimension, NULL, region->lo, region->hi);
  } else if (has_lo || has_hi) {
    deck_vector(section, has_lo ? "lo" : "hi", dimension, NULL, has_lo ? region->lo : region->hi);
  }
  region->takes_space = has_lo || has_hi || region->where;
  placing_read_file(region, dimension);
}

static void read_file(Region *region, const char *name, const Settings *settings, Ranks *ranks) {
  Section *section = region->section;
  deck_exclude(section, "file", "nodes"), deck_exclude(section, "file", "lattice"),
      deck_exclude(section, "file", "move_to");
  read_file_box(region, settings->domain.dimension);
  const size_t length = strlen(name);
  const bool quoted = length > 1 && strchr("\"'", name[0]) && name[length - 1] == name[0];
  region->file = node_file_open(section, quoted ? deck_format(section->deck, "%.*s", (int)length - 2, name + 1) : name,
                                settings, ranks);
  if (!is_ok(section->deck->status)) return;
  placing_count_copies(region, ranks);
  region->spacing = node_file_spacing(region->file);
  for (int axis = 0; axis < 3; axis++) region->cell_size[axis] = region->spacing;
  if (region->file->without_velocity && !region->velocity && !region->add_velocity)
    warn(&section->deck->warnings, "%s has no Velocities, so its nodes start at rest", region->file->path);
}

static int *match_names(Deck *deck, const char *lines, const char *const *names) {
  int *matches = deck_allocate(deck, MAX_MATERIALS * sizeof *matches);
  for (int i = 0; i < MAX_MATERIALS; i++) {
    const size_t length = strcspn(lines, "\n");
    matches[i] = -1;
    for (int m = 0; names[m]; m++) {
      if (strlen(names[m]) == length && strncasecmp(names[m], lines, length) == 0) matches[i] = m;
    }
    lines += length + (lines[length] != '\0');
  }
  return matches;
}

static void read_material(Region *region, const Settings *settings) {
  Deck *deck = region->section->deck;
  const NodeFile *file = region->file;
  const char *const *names = read_material_names(deck);
  const bool has_names = file && file->material_names;
  bool is_mapped = has_names;
  for (int m = 0; file && m < settings->material_count; m++) is_mapped |= settings->materials[m].file_id_count > 0;
  if (file && !is_mapped && settings->material_count > 1 && file->least_material != file->greatest_material &&
      !deck_entry(region->section, "material")) {
    deck_fail(
        region->section, "material",
        "this key is required, but missing; or give each material its file_id, for %s has MaterialIDs from %g to %g",
        file->path, file->least_material, file->greatest_material);
  }
  const int fallback = settings->material_count == 1 ? 0 : (is_mapped ? FROM_FILE : REQUIRED_KEYWORD);
  region->material = deck_keyword(region->section, "material", names, fallback);
  if (!file || !is_ok(deck->status)) return;
  if (region->material == FROM_FILE) {
    if (has_names) region->named_materials = match_names(deck, file->material_names, names);
    for (int i = 0; has_names && i < MAX_MATERIALS; i++) {
      const int named = region->named_materials[i], mapped = material_with_file_id(settings, i);
      if (named >= 0 && mapped >= 0 && named != mapped)
        warn(&deck->warnings, "%s: its '%s' becomes '%s', which has file_id = %d", file->path, names[named],
             names[mapped], i);
    }
  } else if (file->least_material != file->greatest_material) {
    warn(&deck->warnings, "%s holds several materials, and %s makes all its nodes '%s'", file->path,
         region->section->title, names[region->material]);
  }
}

// An energy that is not a number spoils any pressure that uses it.
static bool pressure_ignores_energy(Material material) {
  material.pressure_min = -INFINITY;
  return !material.table && material_pressure(&material, 1, NAN) == material_pressure(&material, 1, 0);
}

static void check_heat_keys(const Region *region, const Material *material) {
  Section *section = region->section;
  if (pressure_ignores_energy(*material)) {
    if (region->pressure)
      deck_fail(section, "pressure", "with eos = %s the density alone sets the pressure; leave this key out",
                eos_names[material->eos]);
  } else if (!region->pressure && !region->energy) {
    if (!region->file) {
      deck_fail(section, NULL, "a region needs pressure or energy");
    } else if (region->file->without_energy) {
      deck_fail(section, "file", "%s %s; the region needs pressure or energy", region->file->path,
                region->file->without_energy);
    }
  }
}

Region region_read(Section *section, int index, const Settings *settings, Ranks *ranks, bool opens_file) {
  Region region = {.section = section, .domain = &settings->domain, .index = index};
  region.where = deck_expression(section, "where", 1, VARIABLES_SPACE);
  region.jitter = deck_number(section, "jitter", 0, (Range){0, 1});
  region.seed = (uint64_t)deck_integer(section, "seed", 0, 0, INT64_MAX);
  region.density = deck_expression(section, "density", 1, VARIABLES_SPACE);
  region.pressure = deck_expression(section, "pressure", 1, VARIABLES_SPACE);
  region.energy = deck_expression(section, "energy", 1, VARIABLES_SPACE);
  region.velocity = deck_expression(section, "velocity", settings->domain.dimension, VARIABLES_SPACE);
  region.fixed_velocity = deck_boolean(section, "fixed_velocity", false);
  deck_exclude(section, "pressure", "energy");

  const char *file = deck_text(section, "file", NULL);
  if (file && !opens_file) {
    read_file_box(&region, settings->domain.dimension);
    region.material = deck_keyword(section, "material", read_material_names(section->deck),
                                   settings->material_count == 1 ? 0 : FROM_FILE);
    return region;
  }
  if (file) {
    read_file(&region, file, settings, ranks);
  } else {
    read_box(section, settings->domain.dimension, &settings->domain, region.lo, region.hi);
    read_lattice(&region, &settings->domain, ranks);
  }
  if (settings->material_count > 0) read_material(&region, settings);
  if (!is_ok(section->deck->status)) return region;
  for (int m = 0; m < settings->material_count; m++) {
    bool may_have = region.material == m || (region.material == FROM_FILE && settings->materials[m].file_id_count > 0);
    for (int i = 0; region.named_materials && i < MAX_MATERIALS; i++) may_have |= region.named_materials[i] == m;
    if (may_have) check_heat_keys(&region, &settings->materials[m]);
  }
  return region;
}
