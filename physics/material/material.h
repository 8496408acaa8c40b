// What a material is, and what host code may ask of it.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "physics/keys.h"

typedef enum { DENSITY_SUM, DENSITY_SUM_SCATTER, DENSITY_INTEGRATE } DensityUpdate;
extern const char *const density_update_names[];

typedef enum { STRENGTH_NONE, STRENGTH_CONSTANT, STRENGTH_STEINBERG_GUINAN, STRENGTH_JOHNSON_COOK } StrengthModel;
typedef enum { DAMAGE_NONE, DAMAGE_GRADY_KIPP, DAMAGE_JOHNSON_COOK } DamageModel;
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

// The keys of a material, by the model that has them: see physics/keys.h. The members of any other model are 0.
// clang-format off
#define LIMIT_KEYS(KEY) \
  KEY(pressure_min, double, -INFINITY, FIXED, NUMBER(ANY_NUMBER)) \
  KEY(compression_min, double, 0, FIXED, NUMBER({0, 1}), ONLY_IF(self->rho0 != 0)) \
  KEY(compression_max, double, INFINITY, FIXED, NUMBER({1, INFINITY}), ONLY_IF(self->rho0 != 0))
#define STRENGTH_KEYS(KEY) \
  KEY(shear_modulus, double, REQUIRED, FIXED, NUMBER(POSITIVE)) \
  KEY(yield_stress, double, REQUIRED, FIXED, NUMBER(NOT_NEGATIVE))
#define THERMAL_KEYS(KEY) \
  KEY(sg_a, double, 0, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(sg_b, double, 0, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(specific_heat, double, self->sg_b > 0 || self->strength == STRENGTH_JOHNSON_COOK ? REQUIRED : INFINITY, FIXED, \
      NUMBER(POSITIVE))
#define STEINBERG_GUINAN_KEYS(KEY) \
  KEY(yield_max, double, INFINITY, FIXED, NUMBER({self->yield_stress, INFINITY})) \
  KEY(sg_beta, double, 0, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(sg_n, double, 0, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(sg_yp, double, 0, FIXED, NUMBER(NOT_NEGATIVE))
#define JOHNSON_COOK_KEYS(KEY) \
  KEY(jc_b, double, REQUIRED, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(jc_n, double, REQUIRED, FIXED, NUMBER(POSITIVE)) \
  KEY(jc_c, double, REQUIRED, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(jc_m, double, REQUIRED, FIXED, NUMBER(POSITIVE)) \
  KEY(jc_rate, double, REQUIRED, FIXED, NUMBER(POSITIVE)) \
  KEY(jc_rate_min, double, self->jc_rate, FIXED, NUMBER(POSITIVE)) \
  KEY(room_temperature, double, 300, FIXED, NUMBER(POSITIVE)) \
  KEY(melt_temperature, double, REQUIRED, FIXED, NUMBER({self->room_temperature, INFINITY, true}))
#define FLAW_KEYS(KEY) \
  KEY(weibull_k, double, REQUIRED, FIXED, NUMBER(POSITIVE)) \
  KEY(weibull_m, double, REQUIRED, FIXED, NUMBER(POSITIVE)) \
  KEY(seed, uint64_t, 0, FIXED, INTEGER(0, (int64_t)1 << 53)) \
  KEY(flaws_per_node, double, 1, FIXED, INTEGER(1, 1000)) \
  KEY(damage_strain, DamageStrain, STRAIN_PSEUDO_PLASTIC, FIXED, KEYWORD(damage_strain_names))
#define FAILURE_KEYS(KEY) \
  KEY(jc_d1, double, REQUIRED, FIXED, NUMBER(ANY_NUMBER)) \
  KEY(jc_d2, double, 0, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(jc_d3, double, 0, FIXED, NUMBER({-INFINITY, 0})) \
  KEY(jc_d4, double, 0, FIXED, NUMBER(ANY_NUMBER), ONLY_IF(self->strength == STRENGTH_JOHNSON_COOK)) \
  KEY(jc_d5, double, 0, FIXED, NUMBER(ANY_NUMBER), ONLY_IF(self->strength == STRENGTH_JOHNSON_COOK))
// clang-format on

typedef struct {
  int eos;  // index into eos_names
  double eos_constants[MAX_MODEL_KEYS];
  double rho0;                     // 0 if the equation of state has none
  const double *table;             // on the host, in place of those constants; or NULL
  size_t table_start, table_size;  // among all the tables' numbers, which is where kernels find it
  bool tabulates_gas;
  LIMIT_KEYS(KEY_MEMBER)
  DensityUpdate density_update;

  StrengthModel strength;
  STRENGTH_KEYS(KEY_MEMBER)
  THERMAL_KEYS(KEY_MEMBER)
  STEINBERG_GUINAN_KEYS(KEY_MEMBER)
  JOHNSON_COOK_KEYS(KEY_MEMBER)
  Fit cold_fit, melt_fit;

  DamageModel damage;
  FLAW_KEYS(KEY_MEMBER)
  FAILURE_KEYS(KEY_MEMBER)
  double transverse_size;  // the cross-section in 1-D, the thickness in 2-D, and 1 in 3-D

  unsigned traits;

  const double *file_ids;  // on the host: the MaterialIDs of files that stand for it
  int file_id_count;
} Material;

bool material_is_condensed(const Material *material);
unsigned material_traits(const Material *material);

// A gas that barely stiffens as it is compressed, such as an isothermal one.
bool material_is_soft_gas(const Material *material);

double material_pressure(const Material *material, double density, double energy);

// The specific energy that gives this pressure, or NAN if none does.
double material_energy(const Material *material, double density, double pressure);
