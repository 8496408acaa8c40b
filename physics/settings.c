#include "physics/settings.h"

#include <stddef.h>

#define SCHEME_NAME(name) #name,
const char *const scheme_names[] = {SCHEMES(SCHEME_NAME) NULL};
const char *const energy_update_names[] = {"compatible", "compatible_weighted", "standard", NULL};
const char *const strain_rate_names[] = {"gradient", "conjugate", NULL};
const char *const viscosity_names[] = {"monaghan_gingold", "limited", "tensor", NULL};
const char *const viscosity_switch_names[] = {"none", "morris_monaghan", "cullen_dehnen", NULL};
const char *const smoothing_names[] = {"sph", "asph", "fixed", NULL};
const char *const time_steps_names[] = {"global", "individual", NULL};
const char *const contact_names[] = {"welded", "free", NULL};
const char *const boundary_keys[] = {"boundary_x", "boundary_y", "boundary_z"};
const char *const integrator_names[] = {"cheap_rk2", "rk2", "verlet", NULL};

bool any_material_has(const Settings *settings, Trait trait) {
  unsigned traits = 0;
  for (int m = 0; m < settings->material_count; m++) traits |= settings->materials[m].traits;
  return traits & trait;
}
