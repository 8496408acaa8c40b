// The strength models, Hooke's law, the Jaumann rate and the return to the yield surface.
#include "physics/material/response.h"
#include "physics/solid/stress.h"
#include "tests/unit/support.h"

// Copper, in cm, g, microseconds and kelvin.
#define COPPER .rho0 = 8.9, .shear_modulus = 0.477, .specific_heat = 3.925e-6
#define VARYING_MODULUS .sg_a = 2.83, .sg_b = 3.77e-4
#define GUINAN                                                                                                 \
  COPPER, VARYING_MODULUS, .strength = STRENGTH_STEINBERG_GUINAN, .yield_stress = 1.2e-3, .yield_max = 6.4e-3, \
                           .sg_beta = 36, .sg_n = 0.45, .sg_yp = 1e-3
#define COOK                                                                                                     \
  COPPER, .strength = STRENGTH_JOHNSON_COOK, .yield_stress = 9e-4, .jc_b = 2.92e-3, .jc_n = 0.31, .jc_c = 0.025, \
          .jc_m = 1.09, .jc_rate = 1e-6, .jc_rate_min = 1e-8, .room_temperature = 300, .melt_temperature = 1356
static const Material constant = {.strength = STRENGTH_CONSTANT, .shear_modulus = 0.45, .yield_stress = 9e-4};
static const Material guinan = {GUINAN}, cook = {COOK}, cook_guinan = {COOK, VARYING_MODULUS};
static const Material fitted = {
    GUINAN, .cold_fit = {6, {-0.0105111874, -0.0213429672, 0.692768584, -0.0245626513, -0.0248677403, 0.0435373677}},
    .melt_fit = {6, {0.0522055639, 0.190143176, 0.851351901, -0.112049022, -0.00611436674, 0.0436007831}}};

// Worked out in Python from the formulas of docs/method.md.
static const struct {
  const Material *material;
  SolidState state;
  Strength strength;
} references[] = {
    {&constant, {10, 0.002, 0.2, 0.5, 1, 0}, {0.45, 0.0009}},                              // any state
    {&constant, {10, 0.002, 0.2, 0.5, 1, 0.25}, {0.3375, 0.000675}},                       // damaged
    {&guinan, {8.9, 0, 0, 0, 0, 0}, {0.477, 0.0012}},                                      // at rest
    {&guinan, {10, 0.002, 0.2, 0.3, 0, 0}, {0.645063120666023, 0.00492733379097725}},      // squeezed, hot and hardened
    {&guinan, {10, 0.002, 0.2, 5, 0, 0}, {0.645063120666023, 0.00865493495233239}},        // at the cap
    {&guinan, {8.9, 0.02, 0, 0.3, 0, 0}, {4.77e-11, 3.64357865610026e-13}},                // at the floor of G
    {&guinan, {10, 0.002, 0.2, 0.3, 0, 0.4}, {0.577837872399614, 0.00264829904221587}},    // damaged
    {&fitted, {8.9, 0, 0, 0, 0, 0}, {0.476838163423614, 0.00119959286395878}},             // at rest
    {&fitted, {10, 0.003, 0.2, 0.3, 0, 0}, {0.639445199944301, 0.00488442113681933}},      // squeezed
    {&fitted, {8.9, 0.00586, 0.1, 0.3, 0, 0}, {0.124872535572462, 0.000953842568857322}},  // nearly molten
    {&fitted, {8.9, 0.006, 0.1, 0.3, 0, 0}, {4.77e-11, 3.64357865610026e-13}},             // molten
    {&cook, {8.9, 0, 0, 0, 1e-06, 0}, {0.477, 0.0009}},                                    // at the reference rate
    {&cook, {9, 0.002, 0.1, 0.4, 0.01, 0}, {0.477, 0.00208896887303304}},                  // fast and hot
    {&cook, {9, -0.0005, 0, 0.4, 0, 0}, {0.477, 0.00274130162707076}},                     // still and cold
    {&cook, {9, 0.005, 0, 0.4, 0.01, 0}, {0.477, 0}},                                      // molten
    {&cook, {9, 0.002, 0.1, 0.4, 0.01, 0.3}, {0.3339, 0.00146227821112313}},               // damaged
    {&cook_guinan, {9, 0.002, 0.1, 0.4, 0.01, 0}, {0.519856558624182, 0.00208896887303304}},  // with a varying G
};

static void test_each_regime(void **state) {
  (void)state;
  for (size_t k = 0; k < sizeof references / sizeof *references; k++) {
    const Strength found = strength_of(references[k].material, references[k].state), expected = references[k].strength;
    assert_near(found.shear_modulus, expected.shear_modulus, 1e-11 * expected.shear_modulus);
    assert_near(found.yield_stress, expected.yield_stress, 1e-11 * expected.yield_stress);
  }
}

static void test_sound_is_longitudinal_and_cracks_carry_no_tension(void **state) {
  (void)state;
  Material solid = constant;  // P = 3 mu about a density of 2
  solid.eos = EOS_linear_polynomial, solid.eos_constants[0] = 2, solid.eos_constants[2] = 3,
  solid.pressure_min = -INFINITY;
  assert_near(response_of(&solid, solid.eos_constants, (SolidState){.density = 2}).sound_speed_squared, (3 + 0.6) / 2,
              1e-15);
  assert_near(response_of(&solid, solid.eos_constants, (SolidState){.density = 1, .damage = 0.25}).pressure, -1.125,
              1e-15);
  assert_near(response_of(&solid, solid.eos_constants, (SolidState){.density = 3, .damage = 0.25}).pressure, 1.5,
              1e-15);
}

static void assert_same_tensor(Sym found, Sym expected, double tolerance) {
  assert_near(sym_largest_entry(sym_add_scaled(found, -1, expected)), 0, tolerance);
}

static void test_hookes_law(void **state) {
  (void)state;
  const Tensor stretch = {{3, 0, 0}}, shear = {{0, 3, 0}};
  const Sym unstressed = {0};
  assert_same_tensor(stress_rate(unstressed, 5, stretch, 1), sym(20, 0, 0, 0, 0, 0), 1e-14);
  assert_same_tensor(stress_rate(unstressed, 5, stretch, 2), sym(20, 0, 0, -10, 0, 0), 1e-14);
  assert_same_tensor(stress_rate(unstressed, 5, stretch, 3), sym(20, 0, 0, -10, 0, -10), 1e-14);
  assert_same_tensor(stress_rate(unstressed, 5, shear, 3), sym(0, 15, 0, 0, 0, 0), 1e-14);
}

// Follows a rigid rotation through this angle with the midpoint rule.
static Sym turned(Sym stress, Tensor spin, double angle, int dimension) {
  enum { STEPS = 20000 };
  const double equivalent = von_mises_stress(stress, dimension), determinant = sym_determinant(stress);
  for (int step = 0; step < STEPS; step++) {
    const Sym middle = sym_add_scaled(stress, angle / STEPS / 2, stress_rate(stress, 100, spin, dimension));
    stress = sym_add_scaled(stress, angle / STEPS, stress_rate(middle, 100, spin, dimension));
    assert_near(von_mises_stress(stress, dimension), equivalent, 1e-6);
    assert_near(sym_determinant(stress), determinant, 1e-5);
  }
  return stress;
}

static void test_stress_turns_with_a_rigid_rotation(void **state) {
  (void)state;
  // Tension along x comes to lie along the diagonal x = y.
  const Tensor about_z = {{0, -1, 0}, {1, 0, 0}};
  assert_same_tensor(turned(sym(2, 0, 0, 0, 0, 0), about_z, M_PI / 4, 2), sym(1, 1, 0, 1, 0, 0), 1e-7);
  // A third of a turn about (1, 1, 1) takes x to y, y to z and z to x.
  const double w = 1 / sqrt(3);
  const Tensor about_diagonal = {{0, -w, w}, {w, 0, -w}, {-w, w, 0}};
  assert_same_tensor(turned(sym(1, 0.4, 0.5, 2, 0.6, -3), about_diagonal, 2 * M_PI / 3, 3),
                     sym(-3, 0.5, 0.6, 1, 0.4, 2), 1e-6);
}

// Each trial stress has a von Mises value of 6, by hand from its whole 3 x 3 tensor.
static void test_return_to_yield(void **state) {
  (void)state;
  const double tau = 2 * sqrt(3);
  const struct {
    int dimension;
    Sym trial;
  } cases[] = {{1, {-4}},     {2, {4, 0, 0, -2}},        {2, {2, 0, 0, 2}},
               {2, {0, tau}}, {3, {4, 0, 0, -2, 0, -2}}, {3, {0, 2, 2, 0, 2, 0}}};
  const double outcomes[][3] = {{7, 1, 0}, {1.5, 0.25, 0.3}, {0, 0, 0.4}, {-1, 0, 0.4}};  // Y, the scale, the flow
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    for (int y = 0; y < 4; y++) {
      Sym stress = cases[k].trial;
      if (cases[k].dimension == 3) stress = sym_add(stress, sym_identity());  // a trace, to be removed
      assert_near(return_to_yield(&stress, 5, outcomes[y][0], cases[k].dimension), outcomes[y][2], 1e-15);
      assert_same_tensor(stress, sym_scale(outcomes[y][1], cases[k].trial), 1e-14);
    }
  }
  Sym stress = {4};
  assert_near(return_to_yield(&stress, 0, 0, 1), 0, 0);
  assert_near(return_to_yield(&stress, 0, 0, 1), 0, 0);
  assert_near(stress.xx, 0, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_each_regime), cmocka_unit_test(test_sound_is_longitudinal_and_cracks_carry_no_tension),
      cmocka_unit_test(test_hookes_law), cmocka_unit_test(test_stress_turns_with_a_rigid_rotation),
      cmocka_unit_test(test_return_to_yield)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
