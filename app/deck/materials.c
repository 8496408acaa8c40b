#include "app/deck/materials.h"

#include <string.h>

static void read_eos(Section *section, Material *material) {
  material->eos = deck_keyword(section, "eos", eos_names, REQUIRED_KEYWORD);
  const ModelKey *keys = eos_info(material->eos).keys;
  double *constants = material->eos_constants;
  for (int i = 0; keys[i].name; i++) {
    const double above = keys[i].rule == KEY_ABOVE_PREVIOUS ? constants[i - 1] : keys[i].above;
    constants[i] = deck_number(section, keys[i].name, keys[i].fallback, (Range){above, INFINITY, true});
    if (strcmp(keys[i].name, "rho0") == 0) material->rho0 = constants[i];
  }
  material->pressure_min = deck_number(section, "pressure_min", -INFINITY, ANY_NUMBER);
  if (material->rho0 == 0) return;
  material->compression_min = deck_number(section, "compression_min", 0, (Range){0, 1});
  material->compression_max = deck_number(section, "compression_max", INFINITY, (Range){1, INFINITY});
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

static void read_steinberg_guinan(Section *section, Material *material) {
  material->yield_max = deck_number(section, "yield_max", INFINITY, (Range){material->yield_stress, INFINITY});
  material->sg_beta = deck_number(section, "sg_beta", 0, NOT_NEGATIVE);
  material->sg_n = deck_number(section, "sg_n", 0, NOT_NEGATIVE);
  material->sg_yp = deck_number(section, "sg_yp", 0, NOT_NEGATIVE);
  material->melt_fit = read_fit(section, "melt_fit");
}

static void read_johnson_cook(Section *section, Material *material) {
  material->jc_b = deck_number(section, "jc_b", REQUIRED, NOT_NEGATIVE);
  material->jc_n = deck_number(section, "jc_n", REQUIRED, POSITIVE);
  material->jc_c = deck_number(section, "jc_c", REQUIRED, NOT_NEGATIVE);
  material->jc_m = deck_number(section, "jc_m", REQUIRED, POSITIVE);
  material->jc_rate = deck_number(section, "jc_rate", REQUIRED, POSITIVE);
  material->jc_rate_min = deck_number(section, "jc_rate_min", material->jc_rate, POSITIVE);
  material->room_temperature = deck_number(section, "room_temperature", 300, POSITIVE);
  material->melt_temperature =
      deck_number(section, "melt_temperature", REQUIRED, (Range){material->room_temperature, INFINITY, true});
}

static void read_strength(Section *section, Material *material) {
  material->strength = deck_keyword(section, "strength", strength_names, STRENGTH_NONE);
  if (material->strength == STRENGTH_NONE) return;
  material->shear_modulus = deck_number(section, "shear_modulus", REQUIRED, POSITIVE);
  material->yield_stress = deck_number(section, "yield_stress", REQUIRED, NOT_NEGATIVE);
  if (material->strength == STRENGTH_CONSTANT) return;

  if (material->rho0 == 0) deck_fail(section, "strength", "this model needs an equation of state with rho0");
  material->sg_a = deck_number(section, "sg_a", 0, NOT_NEGATIVE);
  material->sg_b = deck_number(section, "sg_b", 0, NOT_NEGATIVE);
  const bool feels_heat = material->sg_b > 0 || material->strength == STRENGTH_JOHNSON_COOK;
  material->specific_heat = deck_number(section, "specific_heat", feels_heat ? REQUIRED : INFINITY, POSITIVE);
  material->cold_fit = read_fit(section, "cold_fit");
  (material->strength == STRENGTH_JOHNSON_COOK ? read_johnson_cook : read_steinberg_guinan)(section, material);
}

static void read_damage(Section *section, int dimension, Material *material) {
  material->damage = deck_keyword(section, "damage", damage_names, DAMAGE_NONE);
  if (material->damage == DAMAGE_NONE) return;
  if (material->strength == STRENGTH_NONE)
    deck_fail(section, "damage", "needs a strength model; add strength = constant, or another");
  material->weibull_k = deck_number(section, "weibull_k", REQUIRED, POSITIVE);
  material->weibull_m = deck_number(section, "weibull_m", REQUIRED, POSITIVE);
  material->seed = deck_integer(section, "seed", 0, 0, (int64_t)1 << 53);
  material->flaws_per_node = (double)deck_integer(section, "flaws_per_node", 1, 1, 1000);
  material->damage_strain = deck_keyword(section, "damage_strain", damage_strain_names, STRAIN_PSEUDO_PLASTIC);
  material->transverse_size =
      dimension == 3 ? 1 : deck_number(section, dimension == 1 ? "cross_section" : "thickness", 1, POSITIVE);
}

static Material read_material(Section *section, const Settings *settings) {
  Material material = {0};
  read_eos(section, &material);
  read_strength(section, &material);
  read_damage(section, settings->domain.dimension, &material);

  bool condensed = eos_info(material.eos).condensed || material.strength != STRENGTH_NONE;
  bool chosen_for_all = deck_entry(deck_section(section->deck, "hydro"), "density_update") != NULL;
  DensityUpdate usual = condensed && !chosen_for_all ? DENSITY_INTEGRATE : settings->hydro.density_update;
  material.density_update = deck_keyword(section, "density_update", density_update_names, (int)usual);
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

void read_materials(Deck *deck, Settings *settings) {
  int count = deck_count(deck, "material");
  if (count == 0) fail(deck->status, STATUS_BAD_INPUT, "%s: the deck needs a [material NAME] section", deck->path);
  Material *materials = deck_allocate(deck, (size_t)count * sizeof *materials);
  Section *section = NULL;
  for (int i = 0; i < count; i++) {
    section = deck_next(deck, "material", section);
    if (i == MAX_MATERIALS) deck_fail(section, NULL, "a deck may have at most %d materials", MAX_MATERIALS);
    materials[i] = read_material(section, settings);
  }
  settings->materials = materials;
  settings->material_count = count;
}

const char *const *read_material_names(Deck *deck) {
  const char **names = deck_allocate(deck, ((size_t)deck_count(deck, "material") + 1) * sizeof *names);
  Section *section = NULL;
  for (int i = 0; (section = deck_next(deck, "material", section)); i++) names[i] = section->name;
  return names;
}
