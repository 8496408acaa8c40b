// Passes in single precision work in units of the problem's own scale, so that nothing overflows in the user's units.
// These are powers of two, so the choice changes no bit of the result.
#include "kernels/position.h"
#include "physics/solver.h"

// Beyond these ratios of greatest to least, a float cannot place the finest nodes or hold the terms of the force.
#define MOST_RADIUS_OVER_H 0x1p12
#define MOST_DENSITY_CONTRAST 0x1p40

double widest_support(const HydroView *hydro, const double range[RANGE_COUNT]) {
  return hydro->kernel.extent * range[RANGE_H] / (hydro->features & ASPH ? hydro->h_ratio_min : 1);
}

void choose_units(Simulation *simulation, const double range[RANGE_COUNT]) {
  Solver *solver = simulation->solver;
  if (simulation->executor->options.precision != PRECISION_MIXED) return;
  const HydroView *hydro = &solver->constants;
  const double radius = widest_support(hydro, range);
  const double least_density = -range[RANGE_MINUS_DENSITY];
  solver->single = radius * range[RANGE_INVERSE_H] <= MOST_RADIUS_OVER_H &&
                   range[RANGE_DENSITY] <= MOST_DENSITY_CONTRAST * least_density && least_density > 0 &&
                   isfinite(range[RANGE_SPEED]);
  if (!solver->single) return;

  const double fall = sqrt(radius * (fabs(hydro->gravity[0]) + fabs(hydro->gravity[1]) + fabs(hydro->gravity[2])));
  const double speed = fmax(range[RANGE_SPEED], fall);
  const int length = ilogb(radius) + 1 - SUPPORT_BITS,
            density = (ilogb(least_density) + ilogb(range[RANGE_DENSITY])) / 2;
  solver->units = (Units){density + volume_axes(hydro) * length, length, length - (speed > 0 ? ilogb(speed) : 0)};
  solver->neighbors.length_exponent = length;
}

static int exponent_of(const Solver *solver, Dimensions unit) {
  const Units *units = &solver->units;
  return unit.mass * units->mass + (unit.length + unit.volume * volume_axes(&solver->constants)) * units->length +
         unit.time * units->time;
}

void convert_to_units(const Solver *solver, PassArgs *args) {
  const Units *units = &solver->units;
  HydroView *hydro = &args->hydro;
  for (int index = 0; index < FIELD_COUNT; index++)
    hydro->field.of[index].exponent = exponent_of(solver, field_specs[index].unit);
  args->start_velocity.exponent = hydro->field.of[VELOCITY].exponent;
  args->tau = ldexp(args->tau, -units->time);
  hydro->inverse_h_min = ldexp(hydro->inverse_h_min, units->length),
  hydro->inverse_h_max = ldexp(hydro->inverse_h_max, units->length);
  for (int axis = 0; axis < 3; axis++)
    hydro->gravity[axis] = ldexp(hydro->gravity[axis], 2 * units->time - units->length);
}
