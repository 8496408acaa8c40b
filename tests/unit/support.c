#include "tests/unit/support.h"

double uniform(uint64_t *seed) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return (double)(*seed >> 11) * 0x1p-53;
}

void assert_ok(const Executor *executor) {
  if (!is_ok(executor->status)) fail_msg("%s: %s", backend_names[executor->options.backend], executor->status->message);
}

void assert_failed_with(Executor *executor, const char *text) {
  assert_int_equal(executor->status->code, STATUS_RUN_FAILED);
  if (!strstr(executor->status->message, text)) fail_msg("\"%s\" lacks \"%s\"", executor->status->message, text);
  *executor->status = (Status){0};
}

static void run_if_usable(ExecutionOptions options, void (*check)(Executor *)) {
  Status status = {0};
  Executor executor;
  if (executor_open(&executor, options, &status)) {
    check(&executor);
    assert_ok(&executor);
  } else {
    assert_true(options.backend > BACKEND_OPENMP);
  }
  executor_close(&executor);
}

void on_each_backend(void (*check)(Executor *)) {
  for (BackendKind backend = 0; backend < BACKEND_COUNT; backend++) {
    run_if_usable((ExecutionOptions){.backend = backend, .accumulate = ACCUMULATE_DEFAULT, .threads = 3}, check);
  }
}

void in_each_mode(void (*check)(Executor *)) {
  for (BackendKind backend = 0; backend < BACKEND_COUNT; backend++) {
    for (Accumulate mode = 0; accumulate_names[mode]; mode++) {
      run_if_usable((ExecutionOptions){.backend = backend, .accumulate = mode, .threads = 3, .tile_size = 37}, check);
    }
  }
}

void cloud_create(Cloud *cloud, Executor *executor, const Domain *domain, int nodes, PlaceNode *place, uint64_t seed) {
  static const FieldSpec specs[CLOUD_FIELDS] = {{"id", SHAPE_SCALAR, ROLE_IDENTITY},
                                                {"position", SHAPE_VECTOR, ROLE_STATE},
                                                {"inverse_h", SHAPE_SCALAR, ROLE_STATE}};
  FieldList *fields = &cloud->fields;
  *fields = (FieldList){0};
  field_list_resize(fields, nodes);
  for (int index = 0; index < CLOUD_FIELDS; index++) field_list_add(fields, &executor->memory, index, &specs[index]);
  uint64_t *id = identity_on_host(fields, CLOUD_ID, ACCESS_WRITE);
  double *position = field_on_host(fields, CLOUD_POSITION, ACCESS_WRITE);
  double *inverse_h = field_on_host(fields, CLOUD_INVERSE_H, ACCESS_WRITE);
  for (int i = 0; i < nodes; i++) {
    double x[3], radius;
    place(i, &seed, x, &radius);
    id[i] = i + 1, inverse_h[i] = 2 / radius;
    for (int axis = 0; axis < 3; axis++) position[axis * fields->stride + i] = axis < domain->dimension ? x[axis] : 0;
  }
  const NodeSet set = {
      .fields = fields, .id = CLOUD_ID, .position = CLOUD_POSITION, .inverse_h = CLOUD_INVERSE_H, .kernel_extent = 2};
  neighbors_create(&cloud->neighbors, executor, domain, set);
}

void cloud_rebuild(Cloud *cloud) {
  neighbors_decompose(&cloud->neighbors);
  neighbors_make_ghosts(&cloud->neighbors);
  neighbors_sort(&cloud->neighbors);
  neighbors_search(&cloud->neighbors);
  assert_ok(cloud->neighbors.executor);
}

void cloud_free(Cloud *cloud) {
  neighbors_free(&cloud->neighbors);
  field_list_free(&cloud->fields);
}
