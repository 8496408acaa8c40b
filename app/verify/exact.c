#include "app/verify/exact.h"

#include <string.h>

#include "app/verify/evrard.h"
#include "app/verify/noh.h"
#include "app/verify/piston.h"
#include "app/verify/riemann.h"
#include "app/verify/sedov.h"

static const char *const solution_names[] = {"none", "riemann", "noh", "sedov", "piston", "evrard", NULL};
static const ExactSolution *const solutions[] = {
    NULL, &riemann_solution, &noh_solution, &sedov_solution, &piston_solution, &evrard_solution};

static double material_constant(const Material *material, const char *name, double absent) {
  const ModelKey *keys = eos_info(material->eos).keys;
  for (int i = 0; keys[i].name; i++)
    if (strcmp(keys[i].name, name) == 0) return material->eos_constants[i];
  return absent;
}

double exact_shared_constant(const Settings *settings, const char *name, double absent) {
  double shared = settings->material_count > 0 ? material_constant(&settings->materials[0], name, absent) : absent;
  for (int i = 1; i < settings->material_count; i++)
    if (material_constant(&settings->materials[i], name, absent) != shared) shared = REQUIRED;
  return shared;
}

double exact_read_gamma(Section *section, const char *key, const Settings *settings) {
  return deck_number(section, key, exact_shared_constant(settings, "gamma", REQUIRED), (Range){1, INFINITY, true});
}

Exact exact_read(Section *section, const Settings *settings) {
  const Domain *domain = &settings->domain;
  Exact exact = {.solution = solutions[deck_keyword(section, "solution", solution_names, 0)], .geometry = 1};
  if (!exact.solution) return exact;
  if (exact.solution->radial) {
    const int most = domain->rings ? 3 : domain->dimension;
    exact.geometry = (int)deck_integer(section, "geometry", most, 1, most);
    exact.first_axis = domain->rings && exact.geometry == 2;
    deck_vector(section, "center", domain->dimension, (const double[3]){0}, exact.center);
    if (domain->rings && exact.center[1] != 0) deck_fail(section, "center", "with geometry = rz, its y must be 0");
    for (int axis = 0; axis < 3; axis++)
      if (domain->lo_face[axis] == FACE_PERIODIC) exact.period[axis] = domain->hi[axis] - domain->lo[axis];
  } else {
    exact.center[0] = deck_number(section, "interface", 0, ANY_NUMBER);
  }
  exact.problem = exact.solution->read(section, settings, exact.geometry);
  return exact;
}

ExactState exact_at(const Exact *exact, const double position[3], double time, double direction[3]) {
  double offset[3] = {0}, distance = 0;
  for (int axis = exact->first_axis; axis < exact->first_axis + exact->geometry; axis++) {
    offset[axis] = position[axis] - exact->center[axis];
    if (exact->period[axis] > 0) offset[axis] = remainder(offset[axis], exact->period[axis]);
    distance = hypot(distance, offset[axis]);
  }
  for (int axis = 0; axis < 3; axis++)
    direction[axis] = !exact->solution->radial ? axis == 0 : distance > 0 ? offset[axis] / distance : 0;
  return exact->solution->state(exact->problem, exact->solution->radial ? distance : offset[0], time);
}
