// Each cell sums over this rank's nodes and their images whose own support covers its centre.
#include "kernels/node_loop.h"
#include "physics/grid/grid_kernel.h"
#include "physics/terms/rings.h"

// With V = m / rho: the sums of m W, of V W, and of V W times each field.
typedef struct {
  double density, weight, field[MAX_GRID_FIELDS][3];
} CellSums;

// W of a node's image, at this offset from its point; for a ring, over its length.
KERNEL_FN double kernel_weight(const GridArgs *args, Ghost image, int point, Vec offset) {
  const HydroView *hydro = &args->hydro;
  const real inverse_h = broadcast(point_get(hydro->field.of[INVERSE_H], 0, image.source));
  const real q = args->tree.ellipsoids
                     ? hydro->kernel.extent * SUPPORT_SLACK *
                           real_sqrt(sym_quadratic(sym_at(args->tree.points, POINT_METRIC, point), offset))
                     : vec_norm(offset) * inverse_h;
  real w = det_h(inverse_h, hydro->dimension) * kernel_value(&hydro->kernel, q).w;
  const real y = broadcast(point_get(args->tree.points, 1, point));
  if (hydro->features & RINGS) w = over_circumference(w, radius_at(hydro, y, inverse_h));
  return LANE(w, 0);
}

// A node is its own image in cell 0. The fields have not followed the points into curve order.
KERNEL_FN Ghost image_at(const GridArgs *args, int point) {
  Ghost image = {(int)point_get(args->tree.points, POINT_NODE, point), {0, 0, 0}};
  if (image.source >= args->nodes) image = READ(Ghost, args->ghosts, image.source - args->nodes);
  image.source = READ(int, args->old_index, image.source);
  return image;
}

KERNEL_FN void add_point(const GridArgs *args, Vec center, int point, CellSums *sums) {
  const View *field = args->hydro.field.of;
  const Ghost image = image_at(args, point);
  const double w = kernel_weight(args, image, point, vec_sub(center, vec_at(args->tree.points, 0, point)));
  const double density = point_get(field[MASS], 0, image.source) * w;
  const double weight = density / point_get(field[DENSITY], 0, image.source);
  sums->density += density, sums->weight += weight;
  for (int k = 0; k < args->grid.field_count; k++) {
    for (int c = 0; c < args->components[k]; c++) {
      const bool odd = args->components[k] == SHAPE_VECTOR && is_mirrored(&args->domain, c, image.cell[c]);
      sums->field[k][c] += (odd ? -weight : weight) * point_get(field[args->grid.fields[k]], c, image.source);
    }
  }
}

KERNEL_FN CellSums sums_at(const GridArgs *args, Vec center) {
  const Bounds query = {center, center, zero(), vec_of(zero())};
  CellSums sums = {0};
  Walk walk;
  walk_begin(&args->tree, query, &walk);
  for (int leaf; (leaf = walk_next(&args->tree, query, &walk)) >= 0;) {
    for (int first = leaf * BRANCH; first < (leaf + 1) * BRANCH; first += LANES) {
      const Bounds points = bounds_of_points(&args->tree, batch_at(first));
      unsigned reached = mask_bits(is_pair(vec_sub(center, points.lo), zero(), points.radius_squared));
      for (; reached; reached &= reached - 1) add_point(args, center, first + lowest_bit(reached), &sums);
    }
  }
  return sums;
}

KERNEL_FN void sample_cell(const GridArgs *args, const int64_t *cell) {
  const Domain *domain = &args->domain;
  double center[3] = {0, 0, 0};
  const Slab *slab = &args->slab;
  int64_t at = 0;
  for (int axis = 2, k = 0; axis >= 0; axis--) {
    if (axis >= domain->dimension) continue;
    const double share = ((double)(slab->first[axis] + cell[k]) + 0.5) / (double)args->grid.cells[axis];
    center[axis] = domain->lo[axis] + (domain->hi[axis] - domain->lo[axis]) * share;
    at = at * slab->cells[axis] + cell[k++];
  }
  const CellSums sums = sums_at(args, vec_broadcast(center));
  const int64_t cells = slab->cells[0] * slab->cells[1] * slab->cells[2];
  WRITE(double, args->sums, at) = sums.weight;
  int64_t start = cells;
  for (int k = 0; k < args->grid.field_count; k++) {
    for (int c = 0; c < args->components[k]; c++) {
      WRITE(double, args->sums, start + at * args->components[k] + c) =
          args->grid.fields[k] == DENSITY ? sums.density : sums.field[k][c];
    }
    start += cells * args->components[k];
  }
}
MESH_KERNEL(sample_grid, GridArgs, sample_cell)
