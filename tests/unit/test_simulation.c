// Steps from states that no deck can describe.
#include <stdio.h>

#include "physics/material/eos.h"
#include "physics/schemes/scheme.h"
#include "physics/simulation.h"
#include "tests/unit/support.h"

enum { SIDE = 7, NODES = SIDE * SIDE * SIDE };

static const Material gas = {
    .eos = EOS_gamma_law, .eos_constants = {5.0 / 3}, .pressure_min = -INFINITY, .density_update = DENSITY_SUM};
static const double shear[3][3] = {{0.1, 0.2, -0.3}, {0.05, -0.2, 0.4}, {-0.15, 0.25, 0.3}};

// Jittered gas between walls, with the velocity `shear` times x. The first `coincident` nodes share one point, and if
// there are any, the last node lies on a wall.
static void start_gas(Simulation *simulation, Executor *executor, Scheme scheme, Face face, int coincident) {
  Settings settings = {.domain = {3, {0, 0, 0}, {1, 1, 1}, {face, face, face}, {face, face, face}},
                       .hydro = scheme_hydro(scheme, KERNEL_CUBIC, 3, false),
                       .materials = &gas,
                       .material_count = 1};
  settings.stepping = scheme_stepping(&settings);
  assert_true(simulation_create(simulation, executor, &settings, NODES));
  FieldList *fields = &simulation->fields;
  double *x = field_on_host(fields, POSITION, ACCESS_WRITE), *v = field_on_host(fields, VELOCITY, ACCESS_WRITE);
  const size_t stride = fields->stride;
  uint64_t seed = 5;
  for (int i = 0; i < NODES; i++) {
    for (int axis = 0, rest = i; axis < 3; axis++, rest /= SIDE) {
      x[axis * stride + i] = i < coincident ? 0.3 : (rest % SIDE + 0.3 + 0.4 * uniform(&seed)) / SIDE;
    }
    if (coincident && i == NODES - 1) x[i] = 1;
    for (int axis = 0; axis < 3; axis++) {
      v[axis * stride + i] =
          shear[axis][0] * x[i] + shear[axis][1] * x[stride + i] + shear[axis][2] * x[2 * stride + i];
    }
    identity_on_host(fields, ID, ACCESS_WRITE)[i] = 1000 + i;
    field_on_host(fields, MATERIAL, ACCESS_WRITE)[i] = 0;
    field_on_host(fields, MASS, ACCESS_WRITE)[i] = 1.0 / NODES;
    field_on_host(fields, DENSITY, ACCESS_WRITE)[i] = field_on_host(fields, ENERGY, ACCESS_WRITE)[i] = 1;
    field_on_host(fields, INVERSE_H, ACCESS_WRITE)[i] = SIDE / settings.hydro.nodes_per_h;
  }
  simulation_start(simulation);
  assert_ok(executor);
}

static void check_gradient_is_exact_for_linear_flow(Executor *executor) {
  Simulation simulation;
  start_gas(&simulation, executor, SCHEME_spheral, FACE_OPEN, 0);
  const double *gradient = field_on_host(&simulation.fields, VELOCITY_GRADIENT, ACCESS_READ);
  for (int c = 0; c < 9; c++) {
    for (int i = 0; i < NODES; i++) assert_near(gradient[c * simulation.fields.stride + i], shear[c / 3][c % 3], 1e-13);
  }
  simulation_free(&simulation);
}

static void check_coincident_nodes(Executor *executor) {
  for (int coincident = 2; coincident <= 100; coincident += 98) {
    Simulation simulation;
    start_gas(&simulation, executor, SCHEME_sph, FACE_REFLECT, coincident);
    for (int step = 0; step < 10; step++) simulation_step(&simulation, INFINITY);
    assert_ok(executor);
    assert_near(simulation_energy_error(&simulation), 0, 1e-12);
    simulation_free(&simulation);
  }
}

static void check_planted_nan_stops_its_step(Executor *executor) {
  const FieldName targets[] = {POSITION, VELOCITY, ENERGY, INVERSE_H, ACCELERATION, MASS};
  for (size_t k = 0; k < sizeof targets / sizeof *targets; k++) {
    Simulation simulation;
    start_gas(&simulation, executor, SCHEME_sph, FACE_PERIODIC, 0);
    assert_true(simulation_step(&simulation, INFINITY));
    field_on_host(&simulation.fields, targets[k], ACCESS_UPDATE)[101] = NAN;
    char expected[128];
    snprintf(expected, sizeof expected, "the %s of node %d is not a number, in step 2", field_specs[targets[k]].name,
             (int)identity_on_host(&simulation.fields, ID, ACCESS_READ)[101]);
    assert_false(simulation_step(&simulation, INFINITY));
    assert_failed_with(executor, expected);
    simulation_free(&simulation);
  }
}

TEST_ON(in_each_mode, gradient_is_exact_for_linear_flow)
TEST_ON(on_each_backend, coincident_nodes)
TEST_ON(on_each_backend, planted_nan_stops_its_step)

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_gradient_is_exact_for_linear_flow),
                                     cmocka_unit_test(test_coincident_nodes),
                                     cmocka_unit_test(test_planted_nan_stops_its_step)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
