#include "physics/schemes/scheme.h"
#include "physics/simulation.h"

static Features of_viscosity(const Hydro *hydro) {
  const Features kinds[] = {0, LIMITED_VISCOSITY, TENSOR_VISCOSITY}, switches[] = {0, MORRIS_MONAGHAN, CULLEN_DEHNEN};
  if (hydro->linear == 0 && hydro->quadratic == 0) return 0;
  return kinds[hydro->viscosity] | switches[hydro->viscosity_switch] | (hydro->balsara ? BALSARA : 0) |
         (hydro->viscosity_kernel != hydro->kernel ? VISCOSITY_KERNEL : 0);
}

static Features of_material(const Hydro *hydro, const Material *material) {
  const Features updates[] = {[DENSITY_SUM] = SUM_OWN, [DENSITY_SUM_SCATTER] = SUM_SCATTER, [DENSITY_INTEGRATE] = 0};
  Features features = updates[material->density_update];
  features |= material->strength != STRENGTH_NONE ? STRENGTH : hydro->conduction > 0 ? CONDUCTION : 0;
  if (material->damage != DAMAGE_NONE) features |= DAMAGEABLE;
  if (material->damage == DAMAGE_JOHNSON_COOK) features |= DUCTILE;
  if (material->table) features |= TABLES;
  if (hydro->strain_rate != STRAIN_RATE_CONJUGATE) return features;
  return features | (material->traits & TRAIT_INTEGRATED ? CONJUGATE : 0) |
         (material->traits & TRAIT_LIQUID ? LIQUIDS : 0);
}

bool has_faces(const Settings *settings) { return scheme_info(settings->hydro.scheme)->features & FACES; }

Features features_declared(const Settings *settings) {
  Features features = 0;
  for (int m = 0; m < settings->material_count; m++) features |= of_material(&settings->hydro, &settings->materials[m]);
  return features;
}

static Features of_materials_in_use(const Settings *settings) {
  Features features = 0;
  unsigned traits = 0, count = 0;
  for (int m = 0; m < settings->material_count; m++) {
    if (settings->is_spare[m]) continue;
    features |= of_material(&settings->hydro, &settings->materials[m]);
    traits |= settings->materials[m].traits;
    count++;
  }
  // Even a spare solid changes how the tensile correction acts on a liquid.
  if ((traits & TRAIT_CONDENSED) && settings->hydro.tensile_correction > 0)
    features |= features_declared(settings) & STRENGTH;
  if (count > 1) features |= scheme_info(settings->hydro.scheme)->blends_masses ? MIXTURE : SEVERAL_MATERIALS;
  if ((features & CONJUGATE) && (features & STRENGTH)) features |= CONJUGATE_STRESS;
  if (settings->has_fixed_velocity) features |= GRIPS | (features & LIQUIDS ? WETTED_GRIPS : 0);
  return features;
}

static Features of_method(const Hydro *hydro) {
  const Features smoothings[] = {0, ASPH, FIXED_H}, energies[] = {COMPATIBLE, COMPATIBLE_WEIGHTED, 0};
  Features features = of_viscosity(hydro) | smoothings[hydro->smoothing] | energies[hydro->energy_update];
  if (hydro->correct_velocity_gradient) features |= CORRECTED_GRADIENT;
  if (hydro->xsph) features |= XSPH;
  if (hydro->contact == CONTACT_FREE) features |= FREE_CONTACT;
  if (hydro->tensile_correction > 0) features |= TENSILE_CORRECTION;
  if (features & VISCOSITY_KERNEL) return features;
  return features | (hydro->kernel == KERNEL_CUBIC     ? CUBIC_KERNELS
                     : hydro->kernel == KERNEL_QUINTIC ? QUINTIC_KERNELS
                                                       : 0);
}

Features features_of(const Settings *settings, const ExecutionOptions *options) {
  Features features =
      of_method(&settings->hydro) | of_materials_in_use(settings) | scheme_info(settings->hydro.scheme)->features;
  if (settings->gravitation.constant > 0) features |= GRAVITATION | (settings->gravitation.self ? SELF_GRAVITY : 0);
  if (settings->domain.rings) features |= RINGS;
  if (has_any_flow(&settings->domain)) features |= FLOWS;
  // Keeping a plain force would in double add half again to the memory. Verlet must keep it, since it changes the state
  // that the force saw.
  const Features not_plain = CONJUGATE | COMPATIBLE_WEIGHTED | BLENDED_MASSES | OBLIQUE_FORCE | TENSILE_CORRECTION |
                             RINGS | FLOWS | (ANY_VISCOSITY & ~PLAIN_FORCE);
  const Integrator integrator = settings->stepping.integrator;
  if ((features & ANY_COMPATIBLE) &&
      ((features & not_plain) || integrator == INTEGRATOR_VERLET || options->precision == PRECISION_MIXED))
    features |= KEEPS_PAIR_FORCE;
  if ((features & (COMPATIBLE | KEEPS_PAIR_FORCE | SEVERAL_MATERIALS)) == COMPATIBLE &&
      integrator == INTEGRATOR_CHEAP_RK2)
    features |= LATE_GRADIENT;
  if (!(features & (KEEPS_GRADIENT | BALSARA | ASPH | STRENGTH | CONJUGATE | SEVERAL_MATERIALS | RINGS | FREE_CONTACT)))
    features |= TRACE_ONLY;
  if (settings->stepping.time_steps == TIME_STEPS_INDIVIDUAL) features |= INDIVIDUAL;
  if (options->accumulate != ACCUMULATE_GATHER) features |= PAIRS_ONCE;
  return features;
}

Features features_of_ticks(const Settings *settings) {
  return TICKING | (any_material_has(settings, TRAIT_INTEGRATED) && !has_faces(settings) ? LAGGED : 0);
}

KeyName obstacle_to_individual_steps(const Settings *settings, const ExecutionOptions *options) {
  const Hydro *hydro = &settings->hydro;
  if (!scheme_info(hydro->scheme)->takes_ticks) return (KeyName){"hydro", "scheme"};
  if (settings->stepping.integrator != INTEGRATOR_CHEAP_RK2) return (KeyName){"run", "integrator"};
  if (hydro->energy_update != ENERGY_COMPATIBLE && !has_faces(settings)) return (KeyName){"hydro", "energy_update"};
  if (hydro->viscosity_switch == SWITCH_CULLEN_DEHNEN) return (KeyName){"hydro", "viscosity_switch"};
  if (hydro->xsph) return (KeyName){"hydro", "xsph"};
  for (int axis = 0; axis < 3; axis++) {
    if (has_flow(&settings->domain, axis)) return (KeyName){"domain", boundary_keys[axis]};
  }
  return options->accumulate != ACCUMULATE_GATHER && options->accumulate != ACCUMULATE_DEFAULT
             ? (KeyName){"execution", "accumulate"}
             : (KeyName){0};
}
