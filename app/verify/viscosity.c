#include "app/verify/viscosity.h"

#include <math.h>

bool measure_viscosity_ratio(Simulation *simulation, double *ratio) {
  FieldList *fields = &simulation->fields;
  const double *mass = field_on_host(fields, MASS, ACCESS_READ);
  const double *density = field_on_host(fields, DENSITY, ACCESS_READ);
  const double *velocity = field_on_host(fields, VELOCITY, ACCESS_READ);
  const double *sound_speed = field_on_host(fields, SOUND_SPEED, ACCESS_READ);
  const double *viscous_pressure = field_on_host(fields, VISCOUS_PRESSURE, ACCESS_READ);
  if (!mass || !density || !velocity || !sound_speed || !viscous_pressure) return false;
  enum { VISCOUS, ACOUSTIC, COUNT };
  double sums[COUNT] = {0};
  for (int i = 0; i < fields->nodes; i++) {
    double speed = 0;
    for (int axis = 0; axis < 3; axis++) speed = hypot(speed, velocity[(size_t)axis * fields->stride + i]);
    sums[VISCOUS] += mass[i] * viscous_pressure[i] / density[i];
    sums[ACOUSTIC] += mass[i] * sound_speed[i] * speed;
  }
  if (!ranks_reduce(simulation->executor->ranks, sums, COUNT, 0)) return false;
  *ratio = sums[VISCOUS] == 0 ? 0 : sums[VISCOUS] / sums[ACOUSTIC];
  return true;
}
