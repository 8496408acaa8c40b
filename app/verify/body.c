#include "app/verify/body.h"

#include <math.h>

double node_width(const Simulation *simulation, double mass, double density) {
  return pow(mass / density, 1.0 / simulation->settings.domain.dimension);
}

static bool measure_ends(Simulation *simulation, int axis, double ends[2]) {
  FieldList *fields = &simulation->fields;
  const double *position = field_on_host(fields, POSITION, ACCESS_READ);
  const double *mass = field_on_host(fields, MASS, ACCESS_READ), *density = field_on_host(fields, DENSITY, ACCESS_READ);
  if (!position || !mass || !density) return false;
  const Domain *domain = &simulation->settings.domain;
  double first = INFINITY, last = -INFINITY;
  for (int i = 0; i < fields->nodes; i++) {
    const double x = position[(size_t)axis * fields->stride + i],
                 half = node_width(simulation, mass[i], density[i]) / 2;
    first = fmin(first, x - half), last = fmax(last, x + half);
  }
  double maxima[] = {-first, last};
  if (!ranks_reduce(simulation->executor->ranks, maxima, 0, 2)) return false;
  first = -maxima[0], last = maxima[1];
  if (domain->lo_face[axis] != FACE_OPEN) first = fmax(first, domain->lo[axis]);
  if (domain->hi_face[axis] != FACE_OPEN) last = fmin(last, domain->hi[axis]);
  ends[0] = first, ends[1] = last;
  return true;
}

bool measure_length(Simulation *simulation, double *length) {
  double ends[2];
  if (!measure_ends(simulation, simulation->settings.domain.dimension - 1, ends)) return false;
  *length = ends[1] - ends[0];
  return true;
}

bool measure_front(Simulation *simulation, double *front) {
  double ends[2];
  if (!measure_ends(simulation, 0, ends)) return false;
  *front = ends[1];
  return true;
}
