// Everything that decides the answer, apart from the initial nodes.
#pragma once
#include "kernels/math/kernel_kind.h"
#include "neighbor/domain.h"
#include "physics/material/material.h"

typedef enum { SCHEME_SPH, SCHEME_SPHERAL } Scheme;
typedef enum { ENERGY_COMPATIBLE, ENERGY_COMPATIBLE_WEIGHTED, ENERGY_STANDARD } EnergyUpdate;
typedef enum { STRAIN_RATE_GRADIENT, STRAIN_RATE_CONJUGATE } StrainRate;
typedef enum { VISCOSITY_MONAGHAN_GINGOLD, VISCOSITY_LIMITED, VISCOSITY_TENSOR } ViscosityKind;
typedef enum { SWITCH_NONE, SWITCH_MORRIS_MONAGHAN, SWITCH_CULLEN_DEHNEN } ViscositySwitch;
typedef enum { SMOOTHING_SPH, SMOOTHING_ASPH, SMOOTHING_FIXED } Smoothing;
typedef enum { INTEGRATOR_CHEAP_RK2, INTEGRATOR_RK2, INTEGRATOR_VERLET } Integrator;

extern const char *const scheme_names[];
extern const char *const energy_update_names[];
extern const char *const strain_rate_names[];
extern const char *const viscosity_names[];
extern const char *const viscosity_switch_names[];
extern const char *const smoothing_names[];
extern const char *const integrator_names[];

typedef struct {
  Scheme scheme;
  KernelKind kernel, viscosity_kernel;
  double nodes_per_h;  // times the kernel's extent, it must exceed MIN_REACH and be at most MAX_REACH
  Smoothing smoothing;
  double h_min, h_max;           // h_max 0: chosen from the initial nodes
  double h_ratio_min;            // of the shortest axis of an ASPH kernel to its longest
  DensityUpdate density_update;  // the default for gases; kernels read each material's own
  StrainRate strain_rate;        // that integrated densities and stresses follow
  EnergyUpdate energy_update;
  bool grad_h, correct_velocity_gradient, xsph;
  ViscosityKind viscosity;
  double linear, quadratic;
  bool balsara;
  ViscositySwitch viscosity_switch;
  double conduction, tensile_correction;
} Hydro;

// Node spacings inside the support radius.
#define MIN_REACH 1.1
#define MAX_REACH 32.0

typedef struct {
  Integrator integrator;
  double cfl;
  double dt_initial;      // 0: the first step takes a vote
  double dt_min, dt_max;  // 0 and INFINITY for none
  double dt_growth;
  double dt_acceleration;  // 0 is off
} Stepping;

enum { MAX_MATERIALS = 256 };

typedef struct {
  Domain domain;
  double gravity[3];
  bool has_fixed_velocity;  // some region has; the field FIXED_VELOCITY must then be written
  double file_mean_h;       // from the mean spacing of the coarsest file of nodes; 0 with no file
  Hydro hydro;
  Stepping stepping;
  const Material *materials;  // must outlive the simulation
  int material_count;
} Settings;

// A scheme is a set of defaults, some of which follow the kernel.
KernelKind scheme_kernel(Scheme scheme, int dimension, bool has_solids);
Hydro scheme_hydro(Scheme scheme, KernelKind kernel, int dimension);

// Changes the defaults of the sph scheme to those for a run with solids.
void suit_to_solids(Hydro *hydro);

// The defaults, once the other settings are known.
Stepping scheme_stepping(const Settings *settings);

bool any_material_has(const Settings *settings, Trait trait);
