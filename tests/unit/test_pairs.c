// Seeded property tests: ghosts, order, search and pair sums together, against brute force over every image.
#include "neighbor/points.h"
#include "tests/unit/probes/probes.h"
#include "tests/unit/support.h"

enum { CLOUD_H_TENSOR = CLOUD_FIELDS };
static const int symmetric_index[3][3] = {{0, 1, 2}, {1, 3, 4}, {2, 4, 5}};

static Domain unit_box(int dimension, const Face *lo, const Face *hi) {
  Domain domain = {.dimension = dimension};
  for (int axis = 0; axis < dimension; axis++) {
    domain.hi[axis] = 1, domain.lo_face[axis] = lo[axis], domain.hi_face[axis] = hi[axis];
  }
  return domain;
}

// The images of one coordinate in the unit box, made by mirroring or shifting again and again.
typedef struct {
  int count;
  double x[9], sign[9];
} Images;

static Images images_of(const Domain *domain, int axis, double x, double reach) {
  Images images = {1, {x}, {1}};
  for (int side = 0; side < 2; side++) {
    const Face face = side ? domain->hi_face[axis] : domain->lo_face[axis];
    const bool both = domain->lo_face[axis] != FACE_OPEN && domain->hi_face[axis] != FACE_OPEN;
    double y = x, sign = 1;
    for (int k = 0; face != FACE_OPEN && k < (both ? 4 : 1); k++) {
      const double wall = side ? k + 1 : -k;
      y = face == FACE_PERIODIC ? y + (side ? 1 : -1) : 2 * wall - y;
      if (face == FACE_REFLECT) sign = -sign;
      if (y > -reach && y < 1 + reach) images.x[images.count] = y, images.sign[images.count++] = sign;
    }
  }
  return images;
}

static void add_partner(const double *d, const double *from_centre, double weight, double *sums) {
  sums[PROBE_COUNT]++;
  sums[PROBE_MOST_WEIGHT] = fmax(sums[PROBE_MOST_WEIGHT], weight);
  double *most = sums + PROBE_MOST_TENSOR;
  for (int row = 0; row < 3; row++) {
    sums[PROBE_VECTOR + row] += weight * d[row];
    sums[PROBE_MOST_VECTOR + row] = fmax(sums[PROBE_MOST_VECTOR + row], d[row]);
    for (int column = 0; column < 3; column++) sums[PROBE_TENSOR + 3 * row + column] += d[row] * from_centre[column];
    for (int column = row; column < 3; column++, most++) *most = fmax(*most, d[row] * d[column]);
  }
}

// |H d| squared for node i, or for its image that is mirrored along the axes whose sign is -1.
static double eta_squared(const double *h_tensor, size_t stride, int i, const double *sign, const double *d) {
  double sum = 0;
  for (int row = 0; row < 3; row++) {
    double eta = 0;
    for (int column = 0; column < 3; column++)
      eta += sign[row] * h_tensor[symmetric_index[row][column] * stride + i] * sign[column] * d[column];
    sum += eta * eta;
  }
  return sum;
}

// Gives every node an H. If `flat`, it is turned at random and up to 8 times thinner, and the search follows it.
static void set_h_tensors(Cloud *cloud, Executor *executor, const Domain *domain, bool flat) {
  static const FieldSpec spec = {"h_tensor", SHAPE_SYMMETRIC, ROLE_STATE};
  FieldList *fields = &cloud->fields;
  field_list_add(fields, &executor->memory, CLOUD_H_TENSOR, &spec);
  const double *inverse_h = field_on_host(fields, CLOUD_INVERSE_H, ACCESS_READ);
  double *h_tensor = field_on_host(fields, CLOUD_H_TENSOR, ACCESS_WRITE);
  uint64_t seed = 5;
  for (int i = 0; i < fields->nodes; i++) {
    double normal[3] = {0}, length_squared = 0;
    for (int axis = 0; axis < domain->dimension; axis++)
      normal[axis] = uniform(&seed) - 0.5, length_squared += normal[axis] * normal[axis];
    const double squeeze = flat ? 7 * uniform(&seed) / length_squared : 0;
    for (int row = 0; row < 3; row++) {
      for (int column = row; column < 3; column++) {
        h_tensor[(size_t)symmetric_index[row][column] * fields->stride + i] =
            inverse_h[i] * ((row == column && row < domain->dimension) + squeeze * normal[row] * normal[column]);
      }
    }
  }
  NodeSet set = cloud->neighbors.set;
  set.ellipsoids = flat, set.h_tensor = CLOUD_H_TENSOR;
  neighbors_free(&cloud->neighbors);
  neighbors_create(&cloud->neighbors, executor, domain, set);
}

// Adds every image of node j to the sums of every node that it pairs with.
static void add_images(const Domain *domain, FieldList *fields, int j, double reach, double *sums) {
  const double *x = field_on_host(fields, CLOUD_POSITION, ACCESS_READ);
  const double *inverse_h = field_on_host(fields, CLOUD_INVERSE_H, ACCESS_READ);
  const double *h_tensor = field_on_host(fields, CLOUD_H_TENSOR, ACCESS_READ), unmirrored[3] = {1, 1, 1};
  const size_t stride = fields->stride;
  Images images[3];
  for (int axis = 0; axis < 3; axis++) images[axis] = images_of(domain, axis, x[axis * stride + j], reach);
  for (int k = 0; k < images[0].count * images[1].count * images[2].count; k++) {
    double y[3], sign[3], from_centre[3];
    for (int axis = 0, rest = k; axis < 3; rest /= images[axis++].count) {
      y[axis] = images[axis].x[rest % images[axis].count];
      sign[axis] = images[axis].sign[rest % images[axis].count];
      from_centre[axis] = sign[axis] * (x[axis * stride + j] - 0.5);
    }
    for (int i = 0; i < fields->nodes; i++) {
      const double d[3] = {x[i] - y[0], x[stride + i] - y[1], x[2 * stride + i] - y[2]};
      const double radius = 2 / (inverse_h[i] < inverse_h[j] ? inverse_h[i] : inverse_h[j]);
      if ((i == j && k == 0) || d[0] * d[0] + d[1] * d[1] + d[2] * d[2] > radius * radius) continue;
      if (fmin(eta_squared(h_tensor, stride, i, unmirrored, d), eta_squared(h_tensor, stride, j, sign, d)) > 4)
        continue;
      add_partner(d, from_centre, inverse_h[j], sums + (size_t)PROBE_SUMS * i);
    }
  }
}

static void check_supports(Executor *executor, Domain domain, int nodes, PlaceNode *place, double reach, bool flat) {
  Cloud cloud;
  cloud_create(&cloud, executor, &domain, nodes, place, nodes);
  set_h_tensors(&cloud, executor, &domain, flat);
  cloud_rebuild(&cloud);
  FieldList *fields = &cloud.fields;
  const Space space = executor->memory.kernel_space;
  Buffer out = buffer_create(&executor->memory, "sums");
  PairProbeArgs args = {field_view(fields, CLOUD_POSITION, space, ACCESS_READ),
                        field_view(fields, CLOUD_INVERSE_H, space, ACCESS_READ),
                        fresh_components(&out, nodes, PROBE_SUMS)};
  neighbors_pass(&cloud.neighbors, probe_pass_on(executor->options.backend), all_groups(nodes), &args, NULL);
  assert_ok(executor);

  double *expected = calloc((size_t)nodes * PROBE_SUMS, sizeof(double));
  for (int j = 0; j < nodes; j++) add_images(&domain, fields, j, reach, expected);
  const double *sums = buffer_view(&out, SPACE_HOST, ACCESS_READ).data;
  for (int i = 0; i < nodes; i++) {
    const double *wanted = expected + (size_t)i * PROBE_SUMS;
    for (int c = 0; c < PROBE_SUMS; c++) {
      assert_near(sums[c * fields->stride + i], wanted[c], c == PROBE_COUNT ? 0 : 1e-10 * (1 + fabs(wanted[c])));
    }
  }
  free(expected), buffer_free(&out), cloud_free(&cloud);
}

static void check_cloud(Executor *executor, Domain domain, int nodes, PlaceNode *place, double reach) {
  check_supports(executor, domain, nodes, place, reach, false);
  if (nodes < 1000) check_supports(executor, domain, nodes, place, reach, true);
}

// A third of the nodes fill the box, and the rest lie in two tight clumps, one in a corner. Some coincide.
static void place_clustered(int i, uint64_t *seed, double *x, double *radius) {
  const double size = i % 3 == 0 ? 1 : i % 3 == 1 ? 0.03 : 1e-9;
  for (int axis = 0; axis < 3; axis++) x[axis] = (i % 3 == 2 ? 0.4 : 0) + size * (i % 50 == 2 ? 0 : uniform(seed));
  *radius = size * (0.02 + 0.25 * uniform(seed));
}

static void check_clustered(Executor *executor) {
  static const Face lo[][3] = {{FACE_OPEN},
                               {FACE_PERIODIC, FACE_PERIODIC, FACE_PERIODIC},
                               {FACE_REFLECT, FACE_PERIODIC, FACE_OPEN},
                               {FACE_REFLECT, FACE_REFLECT, FACE_REFLECT}};
  static const Face hi[][3] = {{FACE_OPEN},
                               {FACE_PERIODIC, FACE_PERIODIC, FACE_PERIODIC},
                               {FACE_OPEN, FACE_PERIODIC, FACE_REFLECT},
                               {FACE_REFLECT, FACE_REFLECT, FACE_REFLECT}};
  static const int counts[] = {1, 2, 17, 259, 1031};
  for (int dimension = 1; dimension <= 3; dimension++) {
    for (int faces = 0; faces < 4; faces++) {
      for (int k = 0; k < (dimension == 3 ? 5 : 4); k++) {
        check_cloud(executor, unit_box(dimension, lo[faces], hi[faces]), counts[k], place_clustered, 0.3);
      }
    }
  }
}

static void place_one_giant(int i, uint64_t *seed, double *x, double *radius) {
  for (int axis = 0; axis < 3; axis++) x[axis] = uniform(seed);
  *radius = i ? 1e-9 : 2;
}

// Its cluster has more partners than 16 bits can number. With `gather`, every other group of rows is then left out.
static void check_giant_support(Executor *executor) {
  enum { NODES = 70000, GROUPS = NODES / GROUP_SIZE / 2 };
  const Domain domain = {3, {0, 0, 0}, {1, 1, 1}};
  Cloud cloud;
  cloud_create(&cloud, executor, &domain, NODES, place_one_giant, 1);
  set_h_tensors(&cloud, executor, &domain, false);
  cloud_rebuild(&cloud);
  const Space space = executor->memory.kernel_space;
  Buffer out = buffer_create(&executor->memory, "sums"), groups = buffer_create(&executor->memory, "groups");
  int chosen[GROUPS];
  for (int k = 0; k < GROUPS; k++) chosen[k] = 2 * k + 1;
  buffer_assign(&groups, chosen, sizeof chosen);
  const GroupSet sets[] = {all_groups(NODES), some_groups(NODES, kernel_view(&groups, ACCESS_READ), GROUPS)};
  for (int partial = 0; partial <= (executor->options.accumulate == ACCUMULATE_GATHER); partial++) {
    fresh_components(&out, NODES, PROBE_SUMS);
    memset(buffer_view(&out, SPACE_HOST, ACCESS_WRITE).data, 0, out.bytes);
    PairProbeArgs args = {field_view(&cloud.fields, CLOUD_POSITION, space, ACCESS_READ),
                          field_view(&cloud.fields, CLOUD_INVERSE_H, space, ACCESS_READ),
                          kernel_view(&out, ACCESS_UPDATE)};
    args.out.stride = field_stride(NODES);
    neighbors_pass(&cloud.neighbors, probe_pass_on(executor->options.backend), sets[partial], &args, NULL);
    assert_ok(executor);
    const double *count = buffer_view(&out, SPACE_HOST, ACCESS_READ).data;
    const double *inverse_h = field_on_host(&cloud.fields, CLOUD_INVERSE_H, ACCESS_READ);
    for (int i = 0; i < NODES; i++) {
      const bool covered = !partial || (i / GROUP_SIZE % 2 && i / GROUP_SIZE < 2 * GROUPS);
      assert_near(count[PROBE_COUNT * args.out.stride + i], !covered ? 0 : inverse_h[i] < 2 ? NODES - 1 : 1, 0);
    }
  }
  buffer_free(&out), buffer_free(&groups), cloud_free(&cloud);
}

static void place_wide(int i, uint64_t *seed, double *x, double *radius) {
  for (int axis = 0; axis < 3; axis++) x[axis] = uniform(seed);
  *radius = 0.6 + 0.5 * i;
}

static void check_support_wider_than_box(Executor *executor) {
  const Face faces[3] = {FACE_REFLECT, FACE_PERIODIC, FACE_REFLECT};
  for (int dimension = 1; dimension <= 3; dimension++)
    check_cloud(executor, unit_box(dimension, faces, faces), 5, place_wide, 3);
}

// A coarse lattice of 125 nodes, with 3,000 more inside the support of its middle one.
static void place_crowd(int i, uint64_t *seed, double *x, double *radius) {
  for (int axis = 0, rest = i; axis < 3; axis++, rest /= 5)
    x[axis] = i < 125 ? 0.1 + 0.2 * (rest % 5) : 0.52 + 0.01 * uniform(seed);
  *radius = i < 125 ? 0.45 : 0.001;
}

static void check_crowded_row(Executor *executor) {
  const Face open[3] = {FACE_OPEN};
  check_cloud(executor, unit_box(3, open, open), 3125, place_crowd, 0);
}

static void place_stray(int i, uint64_t *seed, double *x, double *radius) {
  for (int axis = 0; axis < 3; axis++) x[axis] = i ? uniform(seed) : 1e30;
  *radius = 0.3;
}

static void check_stray_node(Executor *executor) {
  check_supports(executor, (Domain){.dimension = 3}, 70, place_stray, 0, false);
}

// A 16^3 lattice in shuffled order, and one node so far away that the lattice is a speck in the nodes' bounds.
static void place_speck(int i, uint64_t *seed, double *x, double *radius) {
  (void)seed;
  for (int axis = 0, rest = i * 1237 % 4096; axis < 3; axis++, rest /= 16) x[axis] = i == 4096 ? 0x1p34 : rest % 16;
  *radius = 1.5;
}

static void check_order_stays_local(Executor *executor) {
  Cloud cloud;
  cloud_create(&cloud, executor, &(Domain){.dimension = 3}, 4097, place_speck, 0);
  cloud_rebuild(&cloud);
  const double *x = field_on_host(&cloud.fields, CLOUD_POSITION, ACCESS_READ);
  const uint64_t *id = identity_on_host(&cloud.fields, CLOUD_ID, ACCESS_READ);
  double path = 0;
  for (int i = 0; i < 4096; i++) {
    double placed[3], radius;
    place_speck((int)id[i] - 1, NULL, placed, &radius);
    for (int axis = 0; axis < 3; axis++) {
      const double *own = x + (size_t)axis * cloud.fields.stride + i;
      assert_near(*own, placed[axis], 0);
      if (i > 0) path += fabs(own[0] - own[-1]);
    }
  }
  assert_true(path < 1.3 * 4096);  // a Hilbert curve steps to adjacent cells; the order given takes about 16 a step
  cloud_free(&cloud);
}

TEST_ON(in_each_mode, clustered)
TEST_ON(in_each_mode, support_wider_than_box)
TEST_ON(in_each_mode, crowded_row)
TEST_ON(in_each_mode, giant_support)
TEST_ON(in_each_mode, stray_node)
TEST_ON(on_each_backend, order_stays_local)

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_clustered),   cmocka_unit_test(test_support_wider_than_box),
                                     cmocka_unit_test(test_crowded_row), cmocka_unit_test(test_giant_support),
                                     cmocka_unit_test(test_stray_node),  cmocka_unit_test(test_order_stays_local)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
