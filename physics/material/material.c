#include <stddef.h>

#include "physics/material/eos.h"

const char *const density_update_names[] = {"sum", "sum_scatter", "integrate", NULL};
const char *const strength_names[] = {"none", "constant", "steinberg_guinan", "johnson_cook", NULL};
const char *const damage_names[] = {"none", "grady_kipp", "johnson_cook", NULL};
const char *const damage_strain_names[] = {"pseudo_plastic", "benz_asphaug", NULL};

#define EOS_NAME(name) #name,
const char *const eos_names[] = {EQUATIONS_OF_STATE(EOS_NAME) NULL};

#define EOS_INFO(name) {(const ModelKey[]){name##_keys, {NULL}}, name##_condensed},
static const EosInfo eos_infos[] = {EQUATIONS_OF_STATE(EOS_INFO)};

EosInfo eos_info(int eos) { return eos_infos[eos]; }

static Thermo thermo_of(const Material *material, double density, double energy) {
  return equation_of_state(material, material->table ? material->table : material->eos_constants, density, energy);
}

bool material_is_condensed(const Material *material) {
  return eos_info(material->eos).condensed && !material->tabulates_gas;
}

unsigned material_traits(const Material *material) {
  const bool condensed = material_is_condensed(material), fluid = material->strength == STRENGTH_NONE;
  const bool integrated = material->density_update == DENSITY_INTEGRATE;
  unsigned traits = integrated ? TRAIT_INTEGRATED : TRAIT_SUMMED;
  if (condensed) traits |= TRAIT_CONDENSED;
  if (fluid) traits |= TRAIT_FLUID;
  if (integrated && condensed && fluid) traits |= TRAIT_LIQUID;
  if (!condensed &&
      thermo_of(material, 1, INFINITY).sound_speed_squared != thermo_of(material, 1, 0).sound_speed_squared)
    traits |= TRAIT_GAS;
  return traits;
}

bool material_is_soft_gas(const Material *material) {
  const double density = material->table ? material->table[TABLE_DENSITIES + 1] : 1;
  const Thermo state = thermo_of(material, density, 1);
  return !material_is_condensed(material) && density * state.sound_speed_squared < 1.35 * state.pressure;
}

double material_pressure(const Material *material, double density, double energy) {
  return thermo_of(material, limit_compression(material, density), energy).pressure;
}

// The coldest that gives it. Beyond the table it follows the last cell's slope, so that the run warns of the state.
static double energy_in_table(const double *constant, double density, double pressure) {
  const Isochore isochore = table_isochore(constant, density);
  int k = 1;
  while (k + 1 < (int)constant[TABLE_TEMPERATURE_COUNT] &&
         along_isochore(constant, isochore, k, TABLE_PRESSURE) < pressure)
    k++;
  const double colder = along_isochore(constant, isochore, k - 1, TABLE_PRESSURE);
  const double rise = along_isochore(constant, isochore, k, TABLE_PRESSURE) - colder;
  const double energy = along_isochore(constant, isochore, k - 1, TABLE_ENERGY);
  if (pressure == colder) return energy;
  if (rise <= 0) return NAN;
  return energy + (pressure - colder) / rise * (along_isochore(constant, isochore, k, TABLE_ENERGY) - energy);
}

// The secant method, whose first step is exact where pressure is linear in energy.
double material_energy(const Material *material, double density, double pressure) {
  if (material->table) return energy_in_table(material->table, density, pressure);
  Material unlimited = *material;
  unlimited.pressure_min = -INFINITY;
  const double cold = material_pressure(&unlimited, density, 0), scale = fmax(fabs(pressure), fabs(cold));
  double previous = 0, previous_pressure = cold, energy = (pressure - cold) / density;
  for (int iteration = 0; iteration < 100; iteration++) {
    const double reached = material_pressure(&unlimited, density, energy);
    if (fabs(reached - pressure) <= 1e-14 * scale) return energy;
    if (reached == previous_pressure) break;
    const double next = energy + (pressure - reached) * ((energy - previous) / (reached - previous_pressure));
    previous = energy, previous_pressure = reached, energy = next;
  }
  return NAN;
}
