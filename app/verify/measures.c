#include "app/verify/measures.h"

#include "app/verify/joining.h"

bool measure_ends(Simulation *simulation, int axis, double ends[2]) {
  FieldList *fields = &simulation->fields;
  const double *position = field_on_host(fields, POSITION, ACCESS_READ);
  const double *mass = field_on_host(fields, MASS, ACCESS_READ), *density = field_on_host(fields, DENSITY, ACCESS_READ);
  if (!position || !mass || !density) return false;
  const Domain *domain = &simulation->settings.domain;
  double first = INFINITY, last = -INFINITY;
  for (int i = 0; i < fields->nodes; i++) {
    const double x = position[(size_t)axis * fields->stride + i],
                 half = node_width(domain, mass[i] / density[i], position[fields->stride + i]) / 2;
    first = fmin(first, x - half), last = fmax(last, x + half);
  }
  double maxima[] = {-first, last};
  if (!ranks_reduce(simulation->executor->ranks, maxima, 0, 2)) return false;
  ends[0] = domain->lo_face[axis] == FACE_OPEN ? -maxima[0] : fmax(-maxima[0], domain->lo[axis]);
  ends[1] = domain->hi_face[axis] == FACE_OPEN ? maxima[1] : fmin(maxima[1], domain->hi[axis]);
  return true;
}

bool measure_mode(Expression *pattern, Simulation *simulation, double *amplitude) {
  FieldList *fields = &simulation->fields;
  const double *positions = field_on_host(fields, POSITION, ACCESS_READ);
  const double *velocities = field_on_host(fields, VELOCITY, ACCESS_READ);
  const double *masses = field_on_host(fields, MASS, ACCESS_READ);
  if (!positions || !velocities || !masses) return false;
  double overlap = 0, size = 0;
  for (int i = 0; i < fields->nodes; i++) {
    double position[3];
    for (int axis = 0; axis < 3; axis++) position[axis] = positions[(size_t)axis * fields->stride + i];
    const double *shape = expression_evaluate(pattern, position, simulation->time);
    for (int axis = 0; axis < expression_count(pattern); axis++) {
      overlap += masses[i] * shape[axis] * velocities[(size_t)axis * fields->stride + i];
      size += masses[i] * shape[axis] * shape[axis];
    }
  }
  double sums[] = {overlap, size};
  if (!ranks_reduce(simulation->executor->ranks, sums, 2, 0)) return false;
  *amplitude = sums[0] / sums[1];
  return true;
}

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
