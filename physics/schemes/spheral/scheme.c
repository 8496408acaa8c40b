// The defaults of the SPH and SolidSPH packages of Spheral.
#include "physics/schemes/scheme.h"

static KernelKind kernel(int dimension, bool has_solids) {
  (void)dimension, (void)has_solids;
  return KERNEL_CUBIC;
}

static void adjust_hydro(Hydro *hydro, int dimension, bool has_solids) {
  (void)dimension, (void)has_solids;
  const double extent = kernel_extent(hydro->kernel);
  hydro->nodes_per_h = 4.02 / extent;
  hydro->density_update = DENSITY_SUM_SCATTER;
  hydro->strain_rate = STRAIN_RATE_GRADIENT;
  hydro->energy_update = ENERGY_COMPATIBLE_WEIGHTED;
  hydro->xsph = true;
  hydro->viscosity = VISCOSITY_LIMITED;
  hydro->linear = extent;
  hydro->quadratic = extent * extent / 2;
  hydro->conduction = 0;
}

static void adjust_stepping(Stepping *stepping, const Settings *settings) {
  (void)settings;
  stepping->cfl = 0.25;
  stepping->dt_acceleration = 0.1;
}

const SchemeInfo spheral_scheme = {
    .kernel = kernel, .adjust_hydro = adjust_hydro, .adjust_stepping = adjust_stepping, .stages = sph_stages};
