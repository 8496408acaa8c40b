#define SPH_SINGLE
#include "neighbor/cpu/screen.h"

#include "neighbor/tree.h"

typedef struct {
  Vec lo, hi;
  real minus_radius_squared;
} Reach;

KERNEL_FN Vec vec_from(float *const *of, int at) {
  return vec(load_lanes(of[0] + at), load_lanes(of[1] + at), load_lanes(of[2] + at));
}

KERNEL_FN Vec in_every_lane(const float *x) { return vec(broadcast(x[0]), broadcast(x[1]), broadcast(x[2])); }

KERNEL_FN real sum_of_squares(real start, Vec v) { return start + v.x * v.x + v.y * v.y + v.z * v.z; }

// Negative for the boxes within reach.
KERNEL_FN real excess_of_boxes(const Boxes *boxes, int at, Reach reach) {
  const Vec lo = vec_from(boxes->of, at), hi = vec_from(boxes->of + SCREEN_HI, at);
  const Vec apart = vec(gap(lo.x, hi.x, reach.lo.x, reach.hi.x), gap(lo.y, hi.y, reach.lo.y, reach.hi.y),
                        gap(lo.z, hi.z, reach.lo.z, reach.hi.z));
  return sum_of_squares(real_min(load_lanes(boxes->of[SCREEN_MINUS_RADIUS_SQUARED] + at), reach.minus_radius_squared),
                        apart);
}

KERNEL_FN void pad_out_of_reach(const Boxes *boxes) {
  UNROLL for (int m = 0; m < SCREEN_BOX_FLOATS; m++)
      store_lanes(boxes->of[m] + boxes->count, broadcast(m == 0 ? INFINITY : 0));
}

// The most that rounding changes a squared distance near this radius. The radius is at most (1 + its square) / 2.
KERNEL_FN double rounding_at(const Screen *screen, double radius_squared) {
  return 2 * screen->error * (1 + 2 * screen->error) + (2 * screen->error + 1e-6) * radius_squared;
}

// A component of a point or a box becomes a float as x * factor - origin.
typedef struct {
  double factor[SCREEN_POINT_FLOATS], origin[SCREEN_POINT_FLOATS];
} Conversion;

KERNEL_FN Conversion conversion_of(const Screen *screen) {
  const double scale = screen->scale, least = rounding_at(screen, 0),
               widening = 1 + 2 * (rounding_at(screen, 1) - least);
  const Conversion conversion = {{scale, scale, scale, -widening * scale * scale},
                                 {screen->centre[0], screen->centre[1], screen->centre[2], 2 * least}};
  return conversion;
}

KERNEL_FN float converted(const Conversion *to, int c, double x) { return (float)(x * to->factor[c] - to->origin[c]); }

KERNEL_FN float least_of(float a, float b) { return a < b ? a : b; }

void BACKEND_SYMBOL(screen_begin_patch)(Screen *screen, View points, View boxes, const Patch *patch,
                                        const int *leaves) {
  // A power of two, so that scaling rounds nothing.
  screen->scale = power_of_two(-1 - ilogb(sqrt(patch->radius_squared)));
  // In a float, no node of the patch is further than `error` from its true place, nor any point within 2 units of one.
  screen->error = 0x1p-24 * 4;
  for (int axis = 0; axis < 3; axis++) {
    screen->centre[axis] = 0.5 * (patch->lo[axis] + patch->hi[axis]) * screen->scale;
    screen->error += 0x1p-24 * (patch->hi[axis] - patch->lo[axis]) * screen->scale;
  }
  const Conversion to = conversion_of(screen);
  const Boxes all = screen->all;
  float widest = 0;
  for (int k = 0; k < patch->leaf_count; k++) {
    const int leaf = leaves[patch->first_leaf + k];
    UNROLL for (int c = 0; c < SCREEN_POINT_FLOATS; c++) {
      UNROLL for (int l = 0; l < BRANCH; l += LANES) {
        const wide x = load_wide(points, c, leaf * BRANCH + l) * to.factor[c] - to.origin[c];
        store_lanes(screen->points[k][c] + l, CONVERT(x, real));
      }
      all.of[c][k] = converted(&to, c, point_get(boxes, c < 3 ? BOX_LO + c : BOX_RADIUS_SQUARED, leaf));
      if (c < 3) all.of[SCREEN_HI + c][k] = converted(&to, c, point_get(boxes, BOX_HI + c, leaf));
    }
    memcpy(&all.of[SCREEN_LEAF][k], &k, sizeof k);
    widest = least_of(all.of[SCREEN_MINUS_RADIUS_SQUARED][k], widest);
  }
  screen->own_leaf = 0;
  screen->all.count = patch->leaf_count;
  pad_out_of_reach(&screen->all);
  screen->rounding = (float)(3 * rounding_at(screen, -widest));
}

KERNEL_FN Boxes boxes_near(const Screen *screen, Reach reach) {
  const Boxes all = screen->all;
  Boxes nearer = screen->nearer;
  for (int at = 0; at < all.count; at += LANES) {
    const mask near = less(excess_of_boxes(&all, at, reach), zero());
    if (!any_lane(near)) continue;
    UNROLL for (int m = 0; m < SCREEN_BOX_FLOATS; m++)
        store_lanes(nearer.of[m] + nearer.count, compress(near, load_lanes(all.of[m] + at)));
    nearer.count += __builtin_popcount(mask_bits(near));
  }
  pad_out_of_reach(&nearer);
  return nearer;
}

// Also keeps the test that came closest to 0.
KERNEL_FN unsigned test_leaf(const float (*leaf)[BRANCH], Reach own, real *closest) {
  unsigned points = 0;
  real least = broadcast(INFINITY);
  UNROLL for (int l = 0; l < BRANCH; l += LANES) {
    const Vec x = vec(load_lanes(leaf[0] + l), load_lanes(leaf[1] + l), load_lanes(leaf[2] + l));
    const real widest = real_min(own.minus_radius_squared, load_lanes(leaf[SCREEN_MINUS_RADIUS_SQUARED] + l));
    const real excess = sum_of_squares(widest, vec_sub(own.lo, x));
    least = l ? real_min(least, real_abs(excess)) : real_abs(excess);
    points |= sign_bits(excess) << l;
  }
  *closest = real_min(*closest, least);
  return points;
}

unsigned BACKEND_SYMBOL(screen_nodes)(Screen *screen, View points, const Patch *patch, const int *leaves,
                                      const int *point_of_node, int nodes, Hit *hits, size_t *starts) {
  const Conversion to = conversion_of(screen);
  float own[INTERLEAVED_CPU_ROWS][SCREEN_POINT_FLOATS];
  float lo[SCREEN_POINT_FLOATS] = {INFINITY, INFINITY, INFINITY}, hi[3] = {-INFINITY, -INFINITY, -INFINITY};
  for (int r = 0; r < nodes; r++) {
    UNROLL for (int c = 0; c < SCREEN_POINT_FLOATS; c++) {
      own[r][c] = converted(&to, c, point_get(points, c, point_of_node[r]));
      lo[c] = least_of(own[r][c], lo[c]);
      if (c < 3) hi[c] = own[r][c] > hi[c] ? own[r][c] : hi[c];
    }
  }
  const Boxes nearer =
      boxes_near(screen, (Reach){in_every_lane(lo), in_every_lane(hi), broadcast(lo[SCREEN_MINUS_RADIUS_SQUARED])});

  const float(*const leaf_points)[SCREEN_POINT_FLOATS][BRANCH] = (const void *)screen->points;
  const int first_leaf = patch->first_leaf;
  size_t found = starts[0];
  unsigned unsure = 0;
  for (int r = 0; r < nodes; r++) {
    const Reach reach = {in_every_lane(own[r]), in_every_lane(own[r]), broadcast(own[r][SCREEN_MINUS_RADIUS_SQUARED])};
    // A node is no partner of its own, so for its turn it is out of reach.
    while (screen->own_leaf < patch->leaf_count - 1 &&
           leaves[first_leaf + screen->own_leaf] < point_of_node[r] / BRANCH)
      screen->own_leaf++;
    float *self = &screen->points[screen->own_leaf][0][point_of_node[r] % BRANCH];
    const float place = *self;
    *self = INFINITY;
    real closest = broadcast(INFINITY);
    for (int first = 0; first < nearer.count; first += 64) {
      const int count = nearer.count - first < 64 ? nearer.count - first : 64;
      uint64_t reached = 0;
      for (int at = 0; at < count; at += LANES)
        reached |= (uint64_t)sign_bits(excess_of_boxes(&nearer, first + at, reach)) << at;
      for (reached &= ~(uint64_t)0 >> (64 - count); reached; reached &= reached - 1) {
        int k;
        memcpy(&k, &nearer.of[SCREEN_LEAF][first + __builtin_ctzll(reached)], sizeof k);
        const unsigned paired = test_leaf(leaf_points[k], reach, &closest);
        hits[found] = (Hit){first_leaf + k, paired};
        found += paired != 0;
      }
    }
    *self = place;
    starts[r + 1] = found;
    unsure |= (unsigned)any_lane(less(closest, broadcast(screen->rounding))) << r;
  }
  return unsure;
}
