// The table against the kernels' formulas, and against what any kernel must do.
#include "kernels/math/kernel_table.h"
#include "tests/unit/support.h"

static double power(double u, int n) { return u > 0 ? pow(u, n) : 0; }

static double shape(KernelKind kind, int dimension, double q) {
  const double u = 1 - q;
  const bool line = dimension == 1;
  switch (kind) {
    case KERNEL_CUBIC: return q < 1 ? 1 - 1.5 * q * q + 0.75 * q * q * q : power(2 - q, 3) / 4;
    case KERNEL_QUINTIC: return power(3 - q, 5) - 6 * power(2 - q, 5) + 15 * power(u, 5);
    case KERNEL_WENDLAND_C2: return line ? power(u, 3) * (1 + 3 * q) : power(u, 4) * (1 + 4 * q);
    case KERNEL_WENDLAND_C4:
      return line ? power(u, 5) * (1 + 5 * q + 8 * q * q) : power(u, 6) * (1 + 6 * q + 35 * q * q / 3);
    default:
      return line ? power(u, 7) * (1 + q * (7 + q * (19 + 21 * q))) : power(u, 8) * (1 + q * (8 + q * (25 + 32 * q)));
  }
}

static void check_table(KernelKind kind, int dimension, double extent) {
  enum { STEPS = 6000 };
  const KernelTable table = kernel_table(kind, dimension, extent);
  const double stretch = extent / kernel_extent(kind), dq = extent / STEPS, peak = kernel_value(&table, 0).w;
  double integral = 0;
  for (int k = 0; k < STEPS + 10; k++) {
    const double q = (k + 0.5) * dq, shell = dimension == 1 ? 2 : dimension == 2 ? 2 * M_PI * q : 4 * M_PI * q * q;
    const KernelValue value = kernel_value(&table, q);
    integral += shell * dq * value.w;
    assert_near(value.w / peak, shape(kind, dimension, q / stretch) / shape(kind, dimension, 0), 1e-13);
    const double slope = (kernel_value(&table, q + 1e-6).w - kernel_value(&table, q - 1e-6).w) / 2e-6;
    assert_near(value.slope, -slope, 1e-8 * peak);
  }
  assert_near(integral, 1, 1e-7);
}

static void test_every_kernel_at_its_own_and_another_extent(void **state) {
  (void)state;
  for (KernelKind kind = 0; kernel_names[kind]; kind++) {
    for (int dimension = 1; dimension <= 3; dimension++) {
      check_table(kind, dimension, kernel_extent(kind));
      check_table(kind, dimension, 2.5);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_every_kernel_at_its_own_and_another_extent)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
