#include "physics/settings.h"

#include <math.h>
#include <stddef.h>

const char *const scheme_names[] = {"sph", "spheral", NULL};
const char *const energy_update_names[] = {"compatible", "compatible_weighted", "standard", NULL};
const char *const strain_rate_names[] = {"gradient", "conjugate", NULL};
const char *const viscosity_names[] = {"monaghan_gingold", "limited", "tensor", NULL};
const char *const viscosity_switch_names[] = {"none", "morris_monaghan", "cullen_dehnen", NULL};
const char *const smoothing_names[] = {"sph", "asph", "fixed", NULL};
const char *const integrator_names[] = {"cheap_rk2", "rk2", "verlet", NULL};

// The support radius of the sph scheme in node spacings, in 1, 2 and 3 dimensions. Smoother kernels are more peaked,
// and need more neighbours to sum a density as well as the cubic does.
static const double default_reach[][3] = {
    [KERNEL_CUBIC] = {2.8, 2.8, 2.3},       [KERNEL_QUINTIC] = {3.3, 3.1, 2.9},
    [KERNEL_WENDLAND_C2] = {3.0, 3.0, 2.9}, [KERNEL_WENDLAND_C4] = {3.4, 3.4, 3.3},
    [KERNEL_WENDLAND_C6] = {3.8, 3.8, 3.7},
};

// Below three dimensions neighbours are few, so the sph scheme can afford a smoother kernel and the limited viscosity,
// which together follow shear and sound far better. docs/verification.md has the measurements. Solids keep the cubic,
// with which they tear least.
KernelKind scheme_kernel(Scheme scheme, int dimension, bool has_solids) {
  return scheme == SCHEME_SPH && dimension < 3 && !has_solids ? KERNEL_QUINTIC : KERNEL_CUBIC;
}

#define BY_SCHEME(sph, spheral) (scheme == SCHEME_SPH ? (sph) : (spheral))
#define KEY_DEFAULT(name, type, fallback, ...) .name = (fallback),

Hydro scheme_hydro(Scheme scheme, KernelKind kernel, int dimension) {
  const double extent = kernel_extent(kernel);
  return (Hydro){.scheme = scheme, .kernel = kernel, HYDRO_KEYS(KEY_DEFAULT)};
}

// With the few neighbours of the 3-D defaults, a lattice is stiffer than its sound speed says, by a share that grows
// with P / (rho c^2). At 0.4 a soft gas at rest shakes itself to Mach 0.15.
Stepping scheme_stepping(const Settings *settings) {
  const Scheme scheme = settings->hydro.scheme;
  bool soft_in_3d = false;
  for (int m = 0; m < settings->material_count; m++)
    soft_in_3d |= settings->domain.dimension == 3 && material_is_soft_gas(&settings->materials[m]);
  return (Stepping){STEPPING_KEYS(KEY_DEFAULT)};
}

void suit_to_solids(Hydro *hydro) {
  if (hydro->scheme != SCHEME_SPH) return;
  if (hydro->kernel == KERNEL_CUBIC) hydro->nodes_per_h = 1.2;
  hydro->viscosity = VISCOSITY_LIMITED;  // the plain one damps elastic waves and stiffens plastic flow
  hydro->tensile_correction = 0.3;
}

bool any_material_has(const Settings *settings, Trait trait) {
  unsigned traits = 0;
  for (int m = 0; m < settings->material_count; m++) traits |= settings->materials[m].traits;
  return traits & trait;
}
