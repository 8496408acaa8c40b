// Pressure and sound speed from a table over density and temperature. The energy gives the temperature.
//
// All three are bilinear in a cell. That is exact for an ideal gas, and holds for tension and at zero, as logarithms
// would not. A state off the table is read at the nearest edge.
#pragma once
#include "physics/material/thermo.h"

#define table_condensed true  // unless its numbers are a gas's
#define table_keys \
  { "rho0", 0, 0 }  // only for the keys that rest on it

// The constants are the two counts, the densities, and then each density's states from the coldest up.
enum { TABLE_DENSITY_COUNT, TABLE_TEMPERATURE_COUNT, TABLE_DENSITIES };
enum { TABLE_ENERGY, TABLE_PRESSURE, TABLE_SPEED_SQUARED, TABLE_COLUMNS };

KERNEL_FN real table_entry(const double *constant, real index) { LANE_BY_LANE(index, constant[(int)LANE(index, l)]); }

// A density's place between two of the table's, before it is clamped.
typedef struct {
  real first_state, weight;
  double apart;
} Isochore;

KERNEL_FN Isochore table_isochore(const double *constant, real density) {
  real row = broadcast(TABLE_DENSITIES);
  for (int left = (int)constant[TABLE_DENSITY_COUNT] - 1, half; (half = left / 2) > 0; left -= half)
    row += keep(less_equal(table_entry(constant, row + (double)half), density), broadcast(half));
  const double apart = TABLE_COLUMNS * constant[TABLE_TEMPERATURE_COUNT];
  const real below = table_entry(constant, row), above = table_entry(constant, row + 1);
  const Isochore isochore = {TABLE_DENSITIES + constant[TABLE_DENSITY_COUNT] + (row - (double)TABLE_DENSITIES) * apart,
                             divide_or_zero(density - below, above - below), apart};
  return isochore;
}

KERNEL_FN real along_isochore(const double *constant, Isochore isochore, real temperature, int column) {
  const real at = isochore.first_state + (double)TABLE_COLUMNS * temperature + (double)column;
  const real below = table_entry(constant, at);
  return below + limit(isochore.weight, 0, 1) * (table_entry(constant, at + isochore.apart) - below);
}

KERNEL_FN Thermo table(const double *constant, real density, real energy) {
  const Isochore isochore = table_isochore(constant, density);
  real k = zero();
  for (int left = (int)constant[TABLE_TEMPERATURE_COUNT] - 1, half; (half = left / 2) > 0; left -= half)
    k += keep(less_equal(along_isochore(constant, isochore, k + (double)half, TABLE_ENERGY), energy), broadcast(half));
  real below[TABLE_COLUMNS], rise[TABLE_COLUMNS];
  UNROLL for (int column = 0; column < TABLE_COLUMNS; column++) {
    below[column] = along_isochore(constant, isochore, k, column);
    rise[column] = along_isochore(constant, isochore, k + 1, column) - below[column];
  }
  const real weight = limit(divide_or_zero(energy - below[TABLE_ENERGY], rise[TABLE_ENERGY]), 0, 1);
  return thermo(below[TABLE_PRESSURE] + weight * rise[TABLE_PRESSURE],
                below[TABLE_SPEED_SQUARED] + weight * rise[TABLE_SPEED_SQUARED]);
}

// Round-off takes a cold state a little past the edge.
KERNEL_FN mask is_off_table(const double *constant, real density, real energy) {
  const Isochore isochore = table_isochore(constant, density);
  const real least = along_isochore(constant, isochore, zero(), TABLE_ENERGY);
  const real most = along_isochore(constant, isochore, broadcast(constant[TABLE_TEMPERATURE_COUNT] - 1), TABLE_ENERGY);
  const real slack = 1e-14 * (most - least);
  const mask beside = less(broadcast(0.5 + 1e-9), real_abs(isochore.weight - 0.5));
  const mask below = less(energy, least - slack), above = less(most + slack, energy);
  return beside | below | above;
}
