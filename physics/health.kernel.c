// What a state holds besides its kinetic and internal energy.
#include "kernels/node_loop.h"
#include "physics/hydro.h"

// An internal energy may be counted from any zero, so a stressed body can rightly spend more than it shows. An
// isothermal gas spends most: c^2 for each e-fold that it expands, down to the least density allowed.
#define MOST_SPENT_OVER_STRAIN_ENERGY 50

KERNEL_FN void reserves(const HydroView *hydro, Nodes n, real *value) {
  const View *field = hydro->field.of;
  const real mass = load(field[MASS], n), density = load(field[DENSITY], n), c = load(field[SOUND_SPEED], n);
  const real pressure = load(field[PRESSURE], n);
  real stress = real_abs(pressure), strain_energy = 0.5 * square(divide_or_zero(pressure, density * c));
  if (hydro->features & STRENGTH) {
    const Sym s = load_sym(field[STRESS], n);
    stress += real_sqrt(sym_contract(s, s));
    strain_energy += divide_or_zero(sym_contract(s, s), 4 * density * load(field[SHEAR_MODULUS], n));
  }
  const real round_off = 1e-12 * c * c;
  value[RESERVE_STRAIN] = mass * strain_energy;
  value[RESERVE_ALL] = mass * (stress / density + MOST_SPENT_OVER_STRAIN_ENERGY * strain_energy + round_off);
}
REDUCTION_KERNEL(sum_reserves, HydroView, reserves, RESERVE_COUNT, 0)
