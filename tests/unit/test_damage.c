// Weibull's flaws, the growth of damage, and the coupling across a crack. Expected values are worked out by hand.
#include "physics/material/eos.h"
#include "physics/schemes/scheme.h"
#include "physics/solid/bond.h"
#include "physics/solid/damage.h"
#include "physics/solver.h"
#include "tests/unit/support.h"

// P = 5 mu about a density of 1, so that the longitudinal speed is 3 and Young's modulus 7.5.
static const Material rock = {.eos = EOS_linear_polynomial,
                              .eos_constants = {1, 0, 5},
                              .pressure_min = -INFINITY,
                              .density_update = DENSITY_INTEGRATE,
                              .strength = STRENGTH_CONSTANT,
                              .shear_modulus = 3,
                              .yield_stress = 100,
                              .damage = DAMAGE_GRADY_KIPP,
                              .weibull_k = 1e12,
                              .weibull_m = 3,
                              .flaws_per_node = 1,
                              .transverse_size = 1,
                              .seed = 7};

// A volume V holds k V e^m flaws weaker than e. The bounds are four standard deviations.
static void test_flaws_follow_weibulls_law(void **state) {
  (void)state;
  enum { NODES = 20000 };
  for (int count = 1; count <= 100; count *= 10) {
    for (int k = 1; k <= 4; k++) {
      const double strain = 2e-4 * k, volume = 1e-3, each = 1e12 * volume * pow(strain, 3);
      double active = 0, cracked = 0;
      for (uint64_t id = 1; id <= NODES; id++) {
        const Flaws flaws = {id, count, volume};
        const int own = active_flaws(&rock, flaws, strain);
        assert_int_equal(own > 0, weakest_flaw(&rock, flaws) <= strain);
        active += own, cracked += own > 0;
      }
      const double expected = NODES * each, expected_cracked = NODES * (1 - pow(1 - each / count, count));
      assert_near(active, expected, 4 * sqrt(expected));
      assert_near(cracked, expected_cracked, 4 * sqrt(expected_cracked));
    }
  }
}

static void test_seeds_and_nodes_draw_independently(void **state) {
  (void)state;
  enum { NODES = 20000 };
  Material next = rock;
  next.seed++;
  double with_seed = 0, with_node = 0, with_both = 0;
  for (uint64_t id = 1; id <= NODES; id++) {
    const Flaws own = {id, 1, 1}, neighbor = {id + 1, 1, 1};
    with_seed += (flaw_draw(&rock, own, 0) - 0.5) * (flaw_draw(&next, own, 0) - 0.5);
    with_node += (flaw_draw(&rock, own, 1) - 0.5) * (flaw_draw(&rock, neighbor, 0) - 0.5);
    with_both += (flaw_draw(&next, own, 0) - 0.5) * (flaw_draw(&rock, neighbor, 0) - 0.5);
  }
  assert_near(fmax(fabs(with_seed), fmax(fabs(with_node), fabs(with_both))), 0, 4 * sqrt(NODES) / 12);
}

static void test_growth(void **state) {
  (void)state;
  const Flaws one = {1, 1, 1e-3}, many = {1, 100, 1e-3};
  const double weakest = weakest_flaw(&rock, one);
  assert_near(grown_damage(&rock, one, 0, 0.99 * weakest, 0.1), 0, 0);
  assert_near(grown_damage(&rock, one, 0, 1.01 * weakest, 0.1), 0.001, 1e-15);
  assert_near(grown_damage(&rock, one, 0.125, 0.9 * weakest, 0.1), 0.216, 1e-15);  // damage concentrates the strain
  assert_near(grown_damage(&rock, one, 0.125, 0.8 * weakest, 0.1), 0.125, 0);      // and never heals
  assert_near(grown_damage(&rock, one, 0.729, weakest, 0.5), 1, 0);

  // The active share of the flaws slows the growth, and caps the damage.
  const double share = active_flaws(&rock, many, 3e-3) / 100.0;
  assert_true(share > 0.1 && share < 0.5);
  assert_near(grown_damage(&rock, many, 0, 3e-3, 0.1), pow(0.1 * share, 3), 1e-18);
  assert_near(grown_damage(&rock, many, 0, 3e-3, 100), share, 0);
}

static void test_coupling(void **state) {
  (void)state;
  const Bond whole = {{0}, 0}, across_x = {{1}, 0}, rubble = {sym_identity(), 0}, other_body = {{0}, 1};
  const Bond slight = {{0.2}, 0}, half = {{0.5}, 0};
  const Vec x = {2, 0, 0}, y = {0, 2, 0}, oblique = {3, 4, 0};
  assert_near(damage_coupling(&whole, &whole, x, 0.5), 1, 0);
  assert_near(damage_coupling(&whole, &across_x, x, 0.5), 0, 0);
  assert_near(damage_coupling(&whole, &across_x, y, 0.5), 1, 0);
  assert_near(damage_coupling(&across_x, &whole, oblique, 0.2), 0.4, 1e-15);
  assert_near(damage_coupling(&slight, &half, x, 0.5), 0.6, 1e-15);
  assert_near(damage_coupling(&rubble, &rubble, oblique, 0.2), 1, 1e-15);
  assert_near(damage_coupling(&whole, &other_body, x, 0.5), 0, 0);
}

enum { ROW = 11 };
#define TAU (1.0 / 24)  // with 1/h = 4 and the cubic kernel, a crack crosses 0.1 of the support

static void plant(Simulation *simulation, FieldName field, const double *value) {
  double *values = field_on_host(&simulation->fields, field, ACCESS_WRITE);
  for (int c = 0; c < (int)field_specs[field].shape; c++) {
    for (int i = 0; i < ROW; i++) values[c * simulation->fields.stride + i] = value[c];
  }
}

typedef struct {
  DamageStrain kind;
  double pressure, stress[6], strain[6], damage[6], gradient[9];
  double expected[6], largest;
} Loading;

// With so large an exponent, each node's one flaw activates at a strain between 0.99 and 1.
static void check_loading(Executor *executor, const Loading *loading) {
  Material material = rock;
  material.damage_strain = loading->kind, material.weibull_m = 1000, material.weibull_k = 1;
  Settings settings = {.domain = {3, {0, 0, 0}, {1, 1, 1}},
                       .hydro = scheme_hydro(SCHEME_sph, KERNEL_CUBIC, 3, false),

                       .materials = &material,
                       .material_count = 1};
  settings.stepping = scheme_stepping(&settings);
  Simulation simulation;
  assert_true(simulation_create(&simulation, executor, &settings, ROW));
  simulation.solver->constants.inverse_h_max = simulation.solver->constants.density_max = INFINITY;
  for (int field = ID + 1; field < FIELD_COUNT; field++) {
    if (field_exists(&simulation.fields, field)) plant(&simulation, field, (double[9]){0});
  }
  for (int i = 0; i < ROW; i++) identity_on_host(&simulation.fields, ID, ACCESS_WRITE)[i] = i + 1;
  const struct {
    FieldName field;
    double value;
  } scalars[] = {{DENSITY, 1},    {SOUND_SPEED, 3}, {SHEAR_MODULUS, 3},           {INVERSE_H, 4},
                 {FLAW_COUNT, 1}, {FLAW_VOLUME, 1}, {PRESSURE, loading->pressure}};
  for (size_t k = 0; k < sizeof scalars / sizeof *scalars; k++) plant(&simulation, scalars[k].field, &scalars[k].value);
  plant(&simulation, STRESS, loading->stress), plant(&simulation, PSEUDO_PLASTIC_STRAIN, loading->strain);
  plant(&simulation, DAMAGE_TENSOR, loading->damage), plant(&simulation, VELOCITY_GRADIENT, loading->gradient);
  plant(&simulation, WEAKEST_FLAW, &(double){0.9});

  const HydroView hydro = hydro_view(&simulation, AT_CURRENT, changing(ROLE_STATE | ROLE_SCRATCH));
  double result[ADVANCE_RESULTS] = {0};
  AdvanceArgs args = {hydro, .how = {TAU}};
  memcpy(args.to, hydro.field.of, sizeof args.to);
  advance_nodes(executor, ROW, &args, result);
  const double *damage = field_on_host(&simulation.fields, DAMAGE_TENSOR, ACCESS_READ);
  for (int i = 0; i < ROW; i++) {
    for (int c = 0; c < 6; c++) assert_near(damage[c * simulation.fields.stride + i], loading->expected[c], 1e-12);
    assert_near(field_on_host(&simulation.fields, DAMAGE, ACCESS_READ)[i], loading->largest, 1e-12);
  }
  simulation_free(&simulation);
}

static void check_cracks_open_across_the_tension(Executor *executor) {
  const Loading loadings[] = {
      {.strain = {0.8, 0, 0, -0.4, 0, -0.4}},
      {.strain = {-1.6, 0, 0, 0.8, 0, 0.8}},
      {.strain = {-0.6, 0, 0, -0.6, 0, 1.2}, .expected = {0, 0, 0, 0, 0, 0.001}, .largest = 0.001},
      {.strain = {0, 1.2}, .expected = {0.0005, 0.0005, 0, 0.0005}, .largest = 0.001},
      {.strain = {0.86}, .damage = {0.125}, .expected = {0.216}, .largest = 0.216},
      {.strain = {5}, .damage = {0.9}, .expected = {1}, .largest = 1},
      {STRAIN_BENZ_ASPHAUG, -2, {4, 0, 0, -2, 0, -2}, .strain = {5}},
      {STRAIN_BENZ_ASPHAUG, -4, {4, 0, 0, -2, 0, -2}, .expected = {0.001}, .largest = 0.001},
      {STRAIN_BENZ_ASPHAUG, -8, .expected = {0.001, 0, 0, 0.001, 0, 0.001}, .largest = 0.001},
      // A turn by 0.001 about z.
      {.damage = {0.6, 0, 0, 0.2},
       .gradient = {0, -0.024, 0, 0.024},
       .expected = {0.6, 4e-4, 0, 0.2},
       .largest = 0.4 + hypot(0.2, 4e-4)}};
  for (size_t k = 0; k < sizeof loadings / sizeof *loadings; k++) check_loading(executor, &loadings[k]);
}
TEST_ON(on_each_backend, cracks_open_across_the_tension)

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_flaws_follow_weibulls_law),
                                     cmocka_unit_test(test_seeds_and_nodes_draw_independently),
                                     cmocka_unit_test(test_growth), cmocka_unit_test(test_coupling),
                                     cmocka_unit_test(test_cracks_open_across_the_tension)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
