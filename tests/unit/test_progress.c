// The estimate of the steps left, against flows whose count of steps is known.
#include "app/run/progress.h"
#include "tests/unit/support.h"

static void test_even_steps_stay_even(void **state) {
  (void)state;
  assert_near(steps_to_reach(10, 1, 100, 0.01), 900, 1e-9);
}

static void test_steps_that_have_shrunk_stay_as_short(void **state) {
  (void)state;
  assert_near(steps_to_reach(10, 1, 100, 0.001), 9000, 1e-9);
}

// The step is h over the shock's speed, which falls as t^-0.6. So step k of 100 ends at (k/100)^2.5.
static void test_the_steps_of_a_blast_grow_on(void **state) {
  (void)state;
  for (int step = 10; step < 100; step += 10) {
    const double time = pow(step / 100.0, 2.5), dt = time - pow((step - 1) / 100.0, 2.5);
    assert_near(steps_to_reach(1, time, step, dt) / (100 - step), 1, 0.25);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_even_steps_stay_even),
                                     cmocka_unit_test(test_steps_that_have_shrunk_stay_as_short),
                                     cmocka_unit_test(test_the_steps_of_a_blast_grow_on)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
