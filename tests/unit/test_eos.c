// The equations of state, against values worked out independently and against the slopes of their own pressures.
#include "physics/material/response.h"
#include "tests/unit/support.h"

// In cm, g and microseconds, and in the order of the keys.
#define MATERIAL_OF(name, ...) \
  { .eos = EOS_##name, .eos_constants = {__VA_ARGS__}, .pressure_min = -INFINITY }
static const Material copper = MATERIAL_OF(gruneisen, 8.93, 0.394, 1.49, 2, 0, 0, 0);
static const Material aluminium = MATERIAL_OF(gruneisen, 2.7, 0.5386, 1.339, 1.97, 0, 0, 0.48);
static const Material water = MATERIAL_OF(gruneisen, 1, 0.148, 2.56, 0.5, -1.986, 0.227, 0);
static const Material basalt = MATERIAL_OF(tillotson, 2.9, 0.5, 1.5, 0.267, 0.267, 4.87, 0.0472, 0.182, 5, 5);
static const Material uneven = MATERIAL_OF(tillotson, 2.7, 0.5, 1.63, 0.752, 0.65, 0.05, 0.027, 0.141, 3, 7);
static const Material cubic = MATERIAL_OF(linear_polynomial, 2, 0.01, 0.7, 0.9, 0.4, 3, 2, 0.5);

// From the formulas of docs/method.md in Python's 50-digit decimals, with the slopes taken by differences.
static const struct {
  const Material *material;
  double density, energy, pressure, speed_squared;
} references[] = {
    {&copper, 8.93, 0, 0, 0.155236},                                  // at rest
    {&copper, 8.5, 0.001, -0.04889148, 0.143150161483737},            // tension
    {&copper, 11, 0.004, 0.48040585910182, 0.319109391665746},        // compression
    {&copper, 9.5, -0.001, 0.0764304513399038, 0.191228781699723},    // negative energy
    {&copper, 40, 0.01, 12553.4120317355, 93467.3485693901},          // past the pole
    {&aluminium, 2.5, 0.01, -0.004827992, 0.28598114568832},          // b in tension
    {&aluminium, 3.4, 0.01, 0.29764347154168, 0.551303532830672},     // b in compression
    {&water, 1.4, 0.002, 0.0331127074239613, 0.175439586531882},      // s2 and s3
    {&basalt, 3.5, 0.02, 0.206375422624126, 0.287682515879766},       // compressed
    {&basalt, 3.5, 1, 6.4180130476554, 5.29943703017189},             // compressed and hot
    {&basalt, 2.7, 0.01, 0.035490494770571, 0.138300419795446},       // expanded and cold
    {&basalt, 2.2, 0.1, 0.336751901934643, 0.590524891067562},        // partly vapour
    {&basalt, 1.5, 0.5, 0.38541961047388, 0.517127099019992},         // vapour
    {&basalt, 3, -0.01, 0.0095243757431629, 0.104768133174792},       // negative energy
    {&basalt, 0.5, 0.001, -0.219970662398854, 9.20689655172414e-06},  // very thin, where c is at its floor
    {&uneven, 2.3, 0.08, 0.108193205082291, 0.324301165787808},       // partly vapour
    {&uneven, 2, 0.3, 0.345093079775454, 0.343516762851655},          // vapour
    {&cubic, 2.6, 0.05, 0.49405, 0.997892344674556},                  // compression
    {&cubic, 1.7, 0.05, 0.0594625, 0.330534672361592},                // tension
};

static void test_each_regime(void **state) {
  (void)state;
  for (size_t k = 0; k < sizeof references / sizeof *references; k++) {
    const Thermo found = equation_of_state(references[k].material, references[k].material->eos_constants,
                                           references[k].density, references[k].energy);
    assert_near(found.pressure, references[k].pressure, 1e-12 * fabs(references[k].pressure));
    assert_near(found.sound_speed_squared, references[k].speed_squared, 1e-12 * references[k].speed_squared);
  }
}

// With u_s = c0 + s1 u_p, the jump conditions give a state on the Hugoniot.
static void test_gruneisen_holds_its_hugoniot(void **state) {
  (void)state;
  for (int k = 1; k <= 5; k++) {
    const double piston = 0.06 * k, shock = 0.394 + 1.49 * piston;
    assert_near(material_pressure(&copper, 8.93 * shock / (shock - piston), piston * piston / 2), 8.93 * shock * piston,
                1e-13);
  }
}

static void test_limits(void **state) {
  (void)state;
  Material limited = MATERIAL_OF(linear_polynomial, 2, 0, 3);  // P = 3 mu
  limited.rho0 = 2, limited.compression_min = 0.5, limited.compression_max = 1.5;
  const double densities[][3] = {{0.2, 1, -1.5}, {1.5, 1.5, -0.75}, {2.5, 2.5, 0.75}, {9, 3, 1.5}};
  for (int k = 0; k < 4; k++) {
    const Response response = response_of(&limited, limited.eos_constants, (SolidState){.density = densities[k][0]});
    assert_near(response.density, densities[k][1], 1e-15);
    assert_near(response.pressure, densities[k][2], 1e-15);
    assert_near(material_pressure(&limited, densities[k][0], 0), densities[k][2], 1e-15);
  }
  limited.pressure_min = -0.5;
  assert_near(material_pressure(&limited, 1.5, 0), -0.5, 0);
  assert_near(material_pressure(&limited, 1.8, 0), -0.3, 1e-15);
}

static void test_energy_from_pressure(void **state) {
  (void)state;
  for (size_t k = 0; k < sizeof references / sizeof *references; k++) {
    const Material *material = references[k].material;
    const double density = references[k].density, pressure = references[k].pressure;
    const double energy = material_energy(material, density, pressure);
    assert_near(material_pressure(material, density, energy), pressure, 1e-12 * fabs(pressure));
  }
}

// On an adiabat the energy changes by P / rho^2 times the change of density.
static double adiabatic_slope(const Material *material, double density, double energy) {
  const double step = 1e-6 * density, heat = step * material_pressure(material, density, energy) / (density * density);
  return (material_pressure(material, density + step, energy + heat) -
          material_pressure(material, density - step, energy - heat)) /
         (2 * step);
}

static void test_sound_speed_is_the_slope_of_the_pressure(void **state) {
  (void)state;
  const Material materials[] = {MATERIAL_OF(gamma_law, 1.4),
                                MATERIAL_OF(isothermal, 1.3),
                                MATERIAL_OF(polytropic, 0.7, 1.5),
                                MATERIAL_OF(stiffened_gas, 4.4, 0.006),
                                MATERIAL_OF(murnaghan, 1.1, 0.022, 7),
                                copper,
                                aluminium,
                                water,
                                basalt,
                                uneven,
                                cubic};
  unsigned tested = 0;
  uint64_t seed = 1;
  for (const Material *material = materials; material < materials + sizeof materials / sizeof *materials; material++) {
    const double *constant = material->eos_constants;
    const double least = material->eos == EOS_tillotson ? 1e-4 * constant[3] / constant[0] : 0;
    int stable_states = 0;
    for (int trial = 0; trial < 1000; trial++) {
      const double density = constant[0] * (0.4 + 1.2 * uniform(&seed)), energy = 0.3 * uniform(&seed);
      const double slope = adiabatic_slope(material, density, energy);
      const double speed_squared = equation_of_state(material, constant, density, energy).sound_speed_squared;
      if (!(fabs(speed_squared - fmax(slope, least)) <= 1e-7 * (1 + fabs(slope))))
        fail_msg("%s: c^2 is %.10g and the slope %.10g at %g, %g", eos_names[material->eos], speed_squared, slope,
                 density, energy);
      stable_states += slope > least;
    }
    assert_true(stable_states > 300);
    tested |= 1U << material->eos;
  }
  assert_int_equal(tested | 1U << EOS_table, (1U << EOS_COUNT) - 1);  // a table states its own speeds
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_regime),
                                     cmocka_unit_test(test_gruneisen_holds_its_hugoniot), cmocka_unit_test(test_limits),
                                     cmocka_unit_test(test_energy_from_pressure),
                                     cmocka_unit_test(test_sound_speed_is_the_slope_of_the_pressure)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
