// The order on its own: a Hilbert curve steps from each cell of a grid to one beside it.
#include "neighbor/order.h"
#include "tests/unit/support.h"

enum { SIDE = 16, COPIES = 3 };

// Several points share each cell's centre, so that their IDs must decide. The IDs fall as the indices rise.
static Points fill_grid(Buffer *buffer, int dimension) {
  const int cells = (int)pow(SIDE, dimension), count = COPIES * cells;
  fresh_components(buffer, count, point_components(false));
  View view = buffer_view(buffer, SPACE_HOST, ACCESS_WRITE);
  view.stride = field_stride(count);
  for (int i = 0; i < count; i++) {
    for (int axis = 0, rest = i % cells; axis < 3; axis++, rest /= SIDE) point_set(view, axis, i, rest % SIDE + 0.5);
    point_set(view, POINT_RADIUS_SQUARED, i, i);
    point_set_bits(view, POINT_NODE, i, UINT64_MAX - i);
  }
  view = kernel_view(buffer, ACCESS_READ);
  view.stride = field_stride(count);
  return (Points){.view = view, .nodes = count, .count = count};
}

static void check_dimension(Executor *executor, int dimension) {
  Workspace work;
  Order order;
  workspace_create(&work, executor);
  order_create(&order, &work, dimension);
  Buffer given = buffer_create(&executor->memory, "given"), sorted = buffer_create(&executor->memory, "sorted");
  const Box window = {.hi = {SIDE, SIDE, SIDE}};
  const Points points = order_rebuild(&order, fill_grid(&given, dimension), window, &sorted);
  assert_ok(executor);

  View view = buffer_view(&sorted, SPACE_HOST, ACCESS_READ);
  view.stride = points.view.stride;
  const int *old_index = buffer_view(&order.old_index, SPACE_HOST, ACCESS_READ).data;
  for (int i = 1; i < points.count; i++) {
    double step = 0;
    for (int axis = 0; axis < 3; axis++) step += fabs(point_get(view, axis, i) - point_get(view, axis, i - 1));
    assert_near(step, i % COPIES == 0, 0);
    assert_true(step > 0 || old_index[i] < old_index[i - 1]);
    assert_near(point_get(view, POINT_RADIUS_SQUARED, i), old_index[i], 0);
    assert_near(point_get(view, POINT_NODE, i), i, 0);
  }
  buffer_free(&given);
  buffer_free(&sorted);
  workspace_free(&work);
}

static void check_curve(Executor *executor) {
  for (int dimension = 1; dimension <= 3; dimension++) check_dimension(executor, dimension);
}

TEST_ON(on_each_backend, curve)

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_curve)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
