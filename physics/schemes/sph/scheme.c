// The default scheme: the fewest neighbours and the longest steps that pass the checks of docs/verification.md.
#include "physics/schemes/scheme.h"

#include "physics/flows/flows.h"

// The support radius in node spacings, in 1, 2 and 3 dimensions. Smoother kernels are more peaked, and need more
// neighbours to sum a density as well as the cubic does.
static const double reach[][3] = {
    [KERNEL_CUBIC] = {2.8, 2.8, 2.3},       [KERNEL_QUINTIC] = {3.3, 3.1, 2.9},
    [KERNEL_WENDLAND_C2] = {3.0, 3.0, 2.9}, [KERNEL_WENDLAND_C4] = {3.4, 3.4, 3.3},
    [KERNEL_WENDLAND_C6] = {3.8, 3.8, 3.7},
};

// Below three dimensions neighbours are few, so it can afford a smoother kernel and the limited viscosity, which
// together follow shear and sound far better. Solids keep the cubic, with which they tear least.
static KernelKind kernel(int dimension, bool has_solids) {
  return dimension < 3 && !has_solids ? KERNEL_QUINTIC : KERNEL_CUBIC;
}

static void adjust_hydro(Hydro *hydro, int dimension, bool has_solids) {
  const double extent = kernel_extent(hydro->kernel);
  hydro->nodes_per_h = has_solids && hydro->kernel == KERNEL_CUBIC ? 1.2 : reach[hydro->kernel][dimension - 1] / extent;
  // The plain viscosity also damps elastic waves and stiffens plastic flow.
  if (dimension < 3 || has_solids) hydro->viscosity = VISCOSITY_LIMITED;
  hydro->linear = extent / 2;
  hydro->quadratic = 3 * extent * extent / 8;
  if (has_solids) hydro->tensile_correction = 0.3;
}

// With the few neighbours of the 3-D defaults, a lattice is stiffer than its sound speed says, by a share that grows
// with P / (rho c^2). At 0.4 a soft gas at rest shakes itself to Mach 0.15.
static void adjust_stepping(Stepping *stepping, const Settings *settings) {
  for (int m = 0; m < settings->material_count; m++) {
    if (settings->domain.dimension == 3 && material_is_soft_gas(&settings->materials[m])) stepping->cfl = 0.3;
  }
}

const Stage sph_stages[] = {
    {WHEN_SETTLING, PHASE_GRADIENT, gradient_pass},
    {WHEN_OPENING, PHASE_DENSITY, density_pass},
    {WHEN_SWITCHING, PHASE_SWITCH, cullen_dehnen_pass, .needs = CULLEN_DEHNEN},
    {WHEN_EVALUATING, PHASE_GRADIENT, omega_pass, .needs = LATE_GRADIENT},
    {WHEN_EVALUATING, PHASE_GRADIENT, gradient_pass, .unless = LATE_GRADIENT},
    {WHEN_EVALUATING, PHASE_FORCE, force_pass},
    {WHEN_EVALUATING, PHASE_FORCE, upwind_pass, .needs = FLOWS},
    {WHEN_ADVANCING, PHASE_ENERGY, energy_pass, .needs = ANY_COMPATIBLE},
    {WHEN_KICKING, PHASE_GRADIENT, gradient_pass, .needs = INDIVIDUAL},
    {WHEN_KICKING, PHASE_FORCE, kick_pass, .needs = INDIVIDUAL, .with_fringe = true},
    {0},
};

const SchemeInfo sph_scheme = {.kernel = kernel,
                               .adjust_hydro = adjust_hydro,
                               .adjust_stepping = adjust_stepping,
                               .blends_masses = true,
                               .tempers_repulsion = true,
                               .takes_ticks = true,
                               .stages = sph_stages};
