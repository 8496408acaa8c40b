// What a material is, and what host code may ask of it.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum { DENSITY_SUM, DENSITY_SUM_SCATTER, DENSITY_INTEGRATE } DensityUpdate;
extern const char *const density_update_names[];

typedef enum { STRENGTH_NONE, STRENGTH_CONSTANT, STRENGTH_STEINBERG_GUINAN, STRENGTH_JOHNSON_COOK } StrengthModel;
typedef enum { DAMAGE_NONE, DAMAGE_GRADY_KIPP } DamageModel;
typedef enum { STRAIN_PSEUDO_PLASTIC, STRAIN_BENZ_ASPHAUG } DamageStrain;
extern const char *const strength_names[];
extern const char *const damage_names[];
extern const char *const damage_strain_names[];

enum { MAX_MODEL_KEYS = 12, MAX_FIT_TERMS = 10 };

typedef enum { KEY_PLAIN, KEY_ABOVE_PREVIOUS } KeyRule;

// A deck key of a material model. Its value must be finite and greater than `above`.
typedef struct {
  const char *name;
  double above;
  double fallback;  // NAN if the key is required
  KeyRule rule;
} ModelKey;

typedef struct {
  const ModelKey *keys;  // in the order of Material.eos_constants, up to a NULL name
  bool condensed;        // a solid or liquid, whose density is integrated by default
} EosInfo;

extern const char *const eos_names[];
EosInfo eos_info(int eos);

typedef struct {
  int count;
  double coefficient[MAX_FIT_TERMS];
} Fit;

// What follows from a material's keys, for kernels to ask of a node.
typedef enum {
  TRAIT_INTEGRATED = 1,  // its density is never summed
  TRAIT_LIQUID = 2,      // that, and it is condensed but has no strength
  TRAIT_GAS = 4,         // its pressure is in proportion to its energy, which must not be negative
  TRAIT_SUMMED = 8,
  TRAIT_FLUID = 16,  // it has no strength
  TRAIT_CONDENSED = 32,
} Trait;

// Members are named as the deck's keys.
typedef struct {
  int eos;  // index into eos_names
  double eos_constants[MAX_MODEL_KEYS];
  double pressure_min;  // -INFINITY for none
  DensityUpdate density_update;
  double rho0, compression_min, compression_max;  // all 0 if the equation of state has no rho0

  StrengthModel strength;
  double shear_modulus, yield_stress, specific_heat;
  double yield_max, sg_a, sg_b, sg_beta, sg_n, sg_yp;
  Fit cold_fit, melt_fit;
  double jc_b, jc_n, jc_c, jc_m, jc_rate, jc_rate_min, room_temperature, melt_temperature;

  DamageModel damage;
  DamageStrain damage_strain;
  double weibull_k, weibull_m, flaws_per_node;
  double transverse_size;  // the cross-section in 1-D, the thickness in 2-D, and 1 in 3-D
  uint64_t seed;

  unsigned traits;
} Material;

unsigned material_traits(const Material *material);

// A gas that barely stiffens as it is compressed, such as an isothermal one.
bool material_is_soft_gas(const Material *material);

double material_pressure(const Material *material, double density, double energy);

// The specific energy that gives this pressure, or NAN if none does.
double material_energy(const Material *material, double density, double pressure);
