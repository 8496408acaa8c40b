#include "physics/schemes/scheme.h"

#include "physics/flows/flows.h"
#include "physics/schemes/accurate/passes.h"

static KernelKind kernel(int dimension, bool has_solids) {
  (void)has_solids;
  return dimension < 3 ? KERNEL_QUINTIC : KERNEL_CUBIC;
}

// A support reaches 3 spacings, or 2.4 in 3-D. The rest turns off what the faces stand for.
static void adjust_hydro(Hydro *hydro, int dimension, bool has_solids) {
  (void)has_solids;
  hydro->nodes_per_h = (dimension < 3 ? 3 : 2.4) / kernel_extent(hydro->kernel);
  hydro->density_update = DENSITY_INTEGRATE;
  hydro->strain_rate = STRAIN_RATE_GRADIENT;
  hydro->energy_update = ENERGY_STANDARD;
  hydro->linear = hydro->quadratic = hydro->conduction = 0;
}

static void adjust_stepping(Stepping *stepping, const Settings *settings) { (void)stepping, (void)settings; }

// Sums serve only at the start, for a file's nodes, whose volumes may be unknown.
static const Stage stages[] = {
    {WHEN_SETTLING, PHASE_GRADIENT, gradient_pass, .needs = SUM_OWN},
    {WHEN_OPENING, PHASE_DENSITY, density_pass, .needs = SUM_OWN},
    {WHEN_SETTLING, PHASE_GRADIENT, moment_pass, .unless = SUM_OWN},
    {WHEN_EVALUATING, PHASE_GRADIENT, moment_pass},
    {WHEN_EVALUATING, PHASE_FORCE, face_pass},
    {WHEN_EVALUATING, PHASE_FORCE, upwind_pass, .needs = FLOWS},
    {WHEN_KICKING, PHASE_GRADIENT, moment_pass, .needs = INDIVIDUAL},
    {WHEN_KICKING, PHASE_FORCE, face_pass, .needs = INDIVIDUAL, .with_fringe = true},
    {0},
};

const SchemeInfo accurate_scheme = {.kernel = kernel,
                                    .adjust_hydro = adjust_hydro,
                                    .adjust_stepping = adjust_stepping,
                                    .features = FACES,
                                    .takes_ticks = true,
                                    .stages = stages};
