// Node loops, reductions, the sort and the scan, against plain loops.
#include "kernels/backend.h"
#include "tests/unit/probes/probes.h"
#include "tests/unit/support.h"

// None fills its last register, and some fill no register at all.
static const int counts[] = {1, 3, 7, 13, 1025, 20011};
enum { COUNTS = sizeof counts / sizeof *counts };

static double input(int i) { return fmod(i * 0.731, 25); }

static View inputs(Buffer *buffer, int count) {
  buffer_resize(buffer, sizeof(double) * field_stride(count));
  double *x = buffer_view(buffer, SPACE_HOST, ACCESS_WRITE).data;
  for (int i = 0; i < field_stride(count); i++) x[i] = i < count ? input(i) : NAN;
  return kernel_view(buffer, ACCESS_READ);
}

static void check_functions(Executor *executor) {
  Buffer in = buffer_create(&executor->memory, "in"), out = buffer_create(&executor->memory, "out");
  for (int k = 0; k < COUNTS; k++) {
    const int count = counts[k], stride = field_stride(count);
    probe_functions(executor, count, &(ProbeArgs){inputs(&in, count), fresh_components(&out, count, PROBE_FUNCTIONS)});
    const double *result = buffer_view(&out, SPACE_HOST, ACCESS_READ).data;
    for (int i = 0; i < count; i++) {
      const double x = input(i);
      assert_near(result[PROBE_SQRT * stride + i], sqrt(x), 0);
      assert_near(result[PROBE_RSQRT * stride + i] * (x > 0 ? sqrt(x) : 1), x > 0, 7e-16);
      assert_near(result[PROBE_FLOOR * stride + i], floor(x), 0);
      assert_near(result[PROBE_DECAY * stride + i] / exp(-x), 1, 1e-13);
      assert_near(result[PROBE_CLAMP * stride + i], fmin(fmax(x, 3), 7), 0);
      assert_near(result[PROBE_LANE_LOOP * stride + i], sin(x), 1e-15);
    }
  }
  buffer_free(&in), buffer_free(&out);
}

static void check_reduction(Executor *executor) {
  Buffer in = buffer_create(&executor->memory, "in");
  for (int k = 0; k < COUNTS; k++) {
    double result[3] = {0}, again[3] = {0}, sum = 0;
    const ProbeArgs args = {inputs(&in, counts[k])};
    probe_reduction(executor, counts[k], &args, result);
    for (int i = 0; i < counts[k]; i++) sum += input(i);
    assert_near(result[0], sum, 1e-13 * sum);
    assert_near(result[1], counts[k], 0);
    assert_near(result[2], 0, 0);

    executor->options.threads = executor->options.threads % 3 + 1;
    probe_reduction(executor, counts[k], &args, again);
    assert_near(again[0], result[0], 0);
  }
  buffer_free(&in);
}

// The last of them is cut short by the end.
static void check_some_groups(Executor *executor) {
  enum { COUNT = 2500, GROUPS = COUNT / GROUP_SIZE / 2 + 1 };
  int chosen[GROUPS];
  for (int k = 0; k < GROUPS; k++) chosen[k] = 2 * k;
  Buffer in = buffer_create(&executor->memory, "in"), out = buffer_create(&executor->memory, "out");
  Buffer groups = buffer_create(&executor->memory, "groups");
  buffer_assign(&groups, chosen, sizeof chosen);
  const GroupSet set = some_groups(COUNT, kernel_view(&groups, ACCESS_READ), GROUPS);
  ProbeArgs args = {inputs(&in, COUNT), fresh_components(&out, COUNT, PROBE_FUNCTIONS)};
  memset(buffer_view(&out, SPACE_HOST, ACCESS_WRITE).data, 0, out.bytes);
  args.out = kernel_view(&out, ACCESS_UPDATE);
  args.out.stride = field_stride(COUNT);
  double result[3] = {0}, sum = 0;
  probe_functions_over(executor, set, &args);
  probe_reduction_over(executor, set, &args, result);
  const double *clamped =
      (double *)buffer_view(&out, SPACE_HOST, ACCESS_READ).data + (size_t)PROBE_CLAMP * args.out.stride;
  for (int i = 0; i < COUNT; i++) {
    const bool covered = i / GROUP_SIZE % 2 == 0;
    assert_near(clamped[i], covered ? fmin(fmax(input(i), 3), 7) : 0, 0);
    sum += covered ? input(i) : 0;
  }
  assert_near(result[0], sum, 1e-13 * sum);
  buffer_free(&in), buffer_free(&out), buffer_free(&groups);
}

static void check_sort(Executor *executor) {
  enum { COUNT = 20011 };
  static uint64_t given[COUNT];
  static int place[COUNT];
  Buffer keys = buffer_create(&executor->memory, "keys"), values = buffer_create(&executor->memory, "values");
  const int widths[] = {52, 63, 64};
  for (int w = 0; w < 3; w++) {
    uint64_t seed = w;
    for (int i = 0; i < COUNT; i++) {
      uniform(&seed);
      given[i] = i % 3 == 2 ? given[i / 2] : seed >> (64 - widths[w]), place[i] = i;
    }
    buffer_assign(&keys, given, sizeof given), buffer_assign(&values, place, sizeof place);
    executor_sort(executor, &keys, &values, COUNT, widths[w]);
    const uint64_t *key = buffer_view(&keys, SPACE_HOST, ACCESS_READ).data;
    const int *from = buffer_view(&values, SPACE_HOST, ACCESS_READ).data;
    for (int i = 0; i < COUNT; i++) {
      assert_true(key[i] == given[from[i]]);
      assert_true(i == 0 || key[i - 1] < key[i] || (key[i - 1] == key[i] && from[i - 1] < from[i]));
    }
  }
  buffer_free(&keys), buffer_free(&values);
}

static void check_scan_past_32_bits(Executor *executor) {
  enum { ROWS = 30001, LENGTH = 300000 };
  static int lengths[ROWS];
  for (int i = 0; i < ROWS; i++) lengths[i] = LENGTH + i;
  Buffer in = buffer_create(&executor->memory, "lengths"), out = buffer_create(&executor->memory, "offsets");
  buffer_assign(&in, lengths, sizeof lengths);
  executor_scan(executor, &in, &out, ROWS);
  const int64_t total = scan_total(&out);
  const int64_t *offset = buffer_view(&out, SPACE_HOST, ACCESS_READ).data;
  for (int64_t i = 0; i <= ROWS; i++) assert_true(offset[i] == i * LENGTH + i * (i - 1) / 2);
  assert_true(total == offset[ROWS] && total > (int64_t)1 << 33);
  buffer_free(&in), buffer_free(&out);
}

TEST_ON(on_each_backend, functions)
TEST_ON(on_each_backend, reduction)
TEST_ON(on_each_backend, some_groups)
TEST_ON(on_each_backend, sort)
TEST_ON(on_each_backend, scan_past_32_bits)

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_functions), cmocka_unit_test(test_reduction),
                                     cmocka_unit_test(test_some_groups), cmocka_unit_test(test_sort),
                                     cmocka_unit_test(test_scan_past_32_bits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
