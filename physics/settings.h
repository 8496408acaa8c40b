// Everything that decides the answer, apart from the initial nodes.
#pragma once
#include "kernels/domain.h"
#include "kernels/math/kernel_kind.h"
#include "physics/material/material.h"

// Each has a folder in physics/schemes/. The first is the default.
#define SCHEMES(ROW) ROW(sph) ROW(spheral) ROW(accurate)
#define SCHEME_INDEX(name) SCHEME_##name,
typedef enum { SCHEMES(SCHEME_INDEX) } Scheme;

typedef enum { ENERGY_COMPATIBLE, ENERGY_COMPATIBLE_WEIGHTED, ENERGY_STANDARD } EnergyUpdate;
typedef enum { STRAIN_RATE_GRADIENT, STRAIN_RATE_CONJUGATE } StrainRate;
typedef enum { VISCOSITY_MONAGHAN_GINGOLD, VISCOSITY_LIMITED, VISCOSITY_TENSOR } ViscosityKind;
typedef enum { SWITCH_NONE, SWITCH_MORRIS_MONAGHAN, SWITCH_CULLEN_DEHNEN } ViscositySwitch;
typedef enum { SMOOTHING_SPH, SMOOTHING_ASPH, SMOOTHING_FIXED } Smoothing;
typedef enum { CONTACT_WELDED, CONTACT_FREE } Contact;
typedef enum { INTEGRATOR_CHEAP_RK2, INTEGRATOR_RK2, INTEGRATOR_VERLET } Integrator;
typedef enum { TIME_STEPS_GLOBAL, TIME_STEPS_INDIVIDUAL } TimeSteps;

extern const char *const scheme_names[];
extern const char *const energy_update_names[];
extern const char *const strain_rate_names[];
extern const char *const viscosity_names[];
extern const char *const viscosity_switch_names[];
extern const char *const smoothing_names[];
extern const char *const contact_names[];
extern const char *const integrator_names[];
extern const char *const time_steps_names[];
extern const char *const boundary_keys[3];

// Node spacings inside the support radius.
#define MIN_REACH 1.1
#define MAX_REACH 32.0

// The keys of [hydro] and [gravity], and the stepping keys of [run]: see physics/keys.h. A scheme may change the
// defaults, and must set those that are NAN.
// clang-format off
#define LENGTH_KEYS(KEY) \
  KEY(h_min, double, 0, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(h_max, double, 0, FIXED, NUMBER(POSITIVE)) /* 0: chosen from the initial nodes */

#define HYDRO_KEYS(KEY) \
  KEY(viscosity_kernel, KernelKind, kernel, FIXED, KEYWORD(kernel_names)) \
  KEY(nodes_per_h, double, NAN, FIXED, \
      NUMBER({MIN_REACH / kernel_extent(self->kernel), MAX_REACH / kernel_extent(self->kernel), true})) \
  KEY(smoothing, Smoothing, SMOOTHING_SPH, FIXED, KEYWORD(smoothing_names)) \
  LENGTH_KEYS(KEY) \
  KEY(h_ratio_min, double, 0.1, FIXED, NUMBER({0, 1, true}), ONLY_IF(self->smoothing == SMOOTHING_ASPH)) \
  /* The default for gases; kernels read each material's own. */ \
  KEY(density_update, DensityUpdate, DENSITY_SUM, FIXED, KEYWORD(density_update_names)) \
  KEY(strain_rate, StrainRate, STRAIN_RATE_CONJUGATE, FIXED, KEYWORD(strain_rate_names)) \
  KEY(energy_update, EnergyUpdate, ENERGY_COMPATIBLE, FIXED, KEYWORD(energy_update_names)) \
  KEY(grad_h, bool, true, FIXED, BOOLEAN) \
  KEY(correct_velocity_gradient, bool, true, FIXED, BOOLEAN) \
  KEY(xsph, bool, false, FIXED, BOOLEAN) \
  KEY(viscosity, ViscosityKind, VISCOSITY_MONAGHAN_GINGOLD, FIXED, KEYWORD(viscosity_names)) \
  KEY(linear, double, NAN, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(quadratic, double, NAN, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(balsara, bool, false, FIXED, BOOLEAN) \
  KEY(viscosity_switch, ViscositySwitch, SWITCH_NONE, FIXED, KEYWORD(viscosity_switch_names)) \
  KEY(conduction, double, 0.2, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(tensile_correction, double, 0, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(contact, Contact, CONTACT_WELDED, FIXED, KEYWORD(contact_names))

#define STEPPING_KEYS(KEY) \
  KEY(integrator, Integrator, INTEGRATOR_CHEAP_RK2, FIXED, KEYWORD(integrator_names)) \
  KEY(time_steps, TimeSteps, TIME_STEPS_GLOBAL, FIXED, KEYWORD(time_steps_names)) \
  KEY(cfl, double, 0.4, FREE, NUMBER(POSITIVE)) \
  KEY(dt_initial, double, 0, FREE, NUMBER(POSITIVE)) /* 0: the first step takes a vote */ \
  KEY(dt_min, double, 0, FREE, NUMBER(NOT_NEGATIVE)) \
  KEY(dt_max, double, INFINITY, FREE, NUMBER(POSITIVE)) \
  KEY(dt_growth, double, 2, FREE, NUMBER({1, INFINITY})) \
  KEY(dt_acceleration, double, 0, FREE, NUMBER(NOT_NEGATIVE)) /* 0 is off */ \
  KEY(damping_time, double, INFINITY, FREE, NUMBER(POSITIVE))

#define GRAVITY_KEYS(KEY) \
  KEY(constant, double, REQUIRED, FIXED, NUMBER(POSITIVE)) /* 0 without the section */ \
  KEY(self, bool, true, FIXED, BOOLEAN) \
  KEY(tolerance, double, 1e-3, FIXED, NUMBER({0, 1})) \
  KEY(point_mass, double, 0, FIXED, NUMBER(NOT_NEGATIVE)) \
  KEY(point_softening, double, 0, FIXED, NUMBER(NOT_NEGATIVE))
// clang-format on

typedef struct {
  Scheme scheme;  // these two choose the defaults of the rest
  KernelKind kernel;
  HYDRO_KEYS(KEY_MEMBER)
} Hydro;

typedef struct {
  STEPPING_KEYS(KEY_MEMBER)
} Stepping;

typedef struct {
  GRAVITY_KEYS(KEY_MEMBER)
  double point_center[3];
} Gravitation;

enum { MAX_MATERIALS = 256 };

typedef struct {
  Domain domain;
  double gravity[3];  // the uniform part
  Gravitation gravitation;
  bool has_fixed_velocity;  // some region has; the field FIXED_VELOCITY must then be written
  double file_mean_h;       // from the mean spacing of the coarsest file of nodes; 0 with no file
  Hydro hydro;
  Stepping stepping;
  const Material *materials;  // must outlive the simulation
  int material_count;
  bool is_spare[MAX_MATERIALS];  // no node can have that material
} Settings;

// Its scheme has faces, which stand for the viscosity, the conduction and the sums, and for the keys that choose those.
bool has_faces(const Settings *settings);

bool any_material_has(const Settings *settings, Trait trait);
