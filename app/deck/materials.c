// The [material NAME] sections.
#include <string.h>

#include "app/deck/settings.h"
#include "app/deck/table_file.h"
#include "physics/material/eos.h"

static void read_eos(Section *section, Material *self) {
  self->eos = deck_keyword(section, "eos", eos_names, REQUIRED_KEYWORD);
  const ModelKey *keys = eos_info(self->eos).keys;
  double *constants = self->eos_constants;
  for (int i = 0; keys[i].name; i++) {
    const double above = keys[i].rule == KEY_ABOVE_PREVIOUS ? constants[i - 1] : keys[i].above;
    constants[i] = deck_number(section, keys[i].name, keys[i].fallback, (Range){above, INFINITY, true});
    if (strcmp(keys[i].name, "rho0") == 0) self->rho0 = constants[i];
  }
  if (self->eos == EOS_table) read_table_file(section, self);
  LIMIT_KEYS(READ_KEY)
}

static Fit read_fit(Section *section, const char *key) {
  Fit fit = {0};
  const double *values = deck_list(section, key, ANY_NUMBER, &fit.count);
  if (fit.count > MAX_FIT_TERMS) {
    deck_fail(section, key, "has %d terms, and the limit is %d", fit.count, MAX_FIT_TERMS);
    fit.count = 0;
  }
  for (int k = 0; k < fit.count; k++) fit.coefficient[k] = values[k];
  return fit;
}

static void read_strength(Section *section, Material *self) {
  self->strength = deck_keyword(section, "strength", strength_names, STRENGTH_NONE);
  if (self->strength == STRENGTH_NONE) return;
  STRENGTH_KEYS(READ_KEY)
  if (self->strength == STRENGTH_CONSTANT) return;

  if (self->rho0 == 0) deck_fail(section, "strength", "this model needs an equation of state with rho0");
  THERMAL_KEYS(READ_KEY)
  self->cold_fit = read_fit(section, "cold_fit");
  if (self->strength == STRENGTH_JOHNSON_COOK) {
    JOHNSON_COOK_KEYS(READ_KEY)
  } else {
    STEINBERG_GUINAN_KEYS(READ_KEY)
    self->melt_fit = read_fit(section, "melt_fit");
  }
}

static void read_damage(Section *section, int dimension, Material *self) {
  self->damage = deck_keyword(section, "damage", damage_names, DAMAGE_NONE);
  if (self->damage == DAMAGE_NONE) return;
  if (self->strength == STRENGTH_NONE)
    deck_fail(section, "damage", "needs a strength model; add strength = constant, or another");
  if (self->damage == DAMAGE_JOHNSON_COOK) {
    FAILURE_KEYS(READ_KEY)
    return;
  }
  FLAW_KEYS(READ_KEY)
  self->transverse_size =
      dimension == 3 ? 1 : deck_number(section, dimension == 1 ? "cross_section" : "thickness", 1, POSITIVE);
}

static Material read_material(Section *section, const Settings *settings) {
  Material material = {0};
  read_eos(section, &material);
  read_strength(section, &material);
  read_damage(section, settings->domain.rings ? 3 : settings->domain.dimension, &material);

  bool condensed = material_is_condensed(&material) || material.strength != STRENGTH_NONE;
  bool chosen_for_all = deck_entry(deck_section(section->deck, "hydro"), "density_update") != NULL;
  DensityUpdate usual = condensed && !chosen_for_all ? DENSITY_INTEGRATE : settings->hydro.density_update;
  if (has_faces(settings)) {
    if (material.strength != STRENGTH_NONE)
      deck_fail(section, "strength", "scheme = accurate has no solids; use scheme = sph");
    refuse_with_faces(section, "density_update");
  }
  material.density_update = has_faces(settings)
                                ? DENSITY_INTEGRATE
                                : deck_keyword(section, "density_update", density_update_names, (int)usual);
  material.traits = material_traits(&material);
  return material;
}

bool deck_has_solids(Deck *deck) {
  for (Section *section = NULL; (section = deck_next(deck, "material", section));) {
    const Entry *strength = deck_entry(section, "strength");
    if (strength && strcasecmp(strength->value, strength_names[STRENGTH_NONE]) != 0) return true;
  }
  return false;
}

int material_with_file_id(const Settings *settings, double id) {
  for (int m = 0; m < settings->material_count; m++) {
    const Material *material = &settings->materials[m];
    for (int k = 0; k < material->file_id_count; k++) {
      if (material->file_ids[k] == id) return m;
    }
  }
  return -1;
}

static void read_file_ids(Section *section, const Settings *earlier, Material *self) {
  self->file_ids = deck_list(section, "file_id", ANY_NUMBER, &self->file_id_count);
  for (int k = 0; k < self->file_id_count && deck_check_whole(section, "file_id", self->file_ids[k]); k++) {
    const int other = material_with_file_id(earlier, self->file_ids[k]);
    if (other >= 0)
      deck_fail(section, "file_id", "%.16g is also that of '%s'", self->file_ids[k],
                read_material_names(section->deck)[other]);
  }
}

void read_materials(Deck *deck, Settings *settings) {
  int count = deck_count(deck, "material");
  if (count == 0) fail(deck->status, STATUS_BAD_INPUT, "%s: the deck needs a [material NAME] section", deck->path);
  Material *materials = deck_allocate(deck, (size_t)count * sizeof *materials);
  settings->materials = materials;
  Section *section = NULL;
  for (int i = 0; i < count; i++) {
    section = deck_next(deck, "material", section);
    if (i == MAX_MATERIALS) deck_fail(section, NULL, "a deck may have at most %d materials", MAX_MATERIALS);
    materials[i] = read_material(section, settings);
    read_file_ids(section, settings, &materials[i]);
    if (i > 0) materials[i].table_start = materials[i - 1].table_start + materials[i - 1].table_size;
    if (i < MAX_MATERIALS) settings->material_count++;  // later readers run even after a failure
  }
}

const char *const *read_material_names(Deck *deck) {
  const char **names = deck_allocate(deck, ((size_t)deck_count(deck, "material") + 1) * sizeof *names);
  Section *section = NULL;
  for (int i = 0; (section = deck_next(deck, "material", section)); i++) names[i] = section->name;
  return names;
}
