#define SPH_SINGLE
#include "neighbor/cpu/screen.h"

#include "neighbor/tree.h"

typedef struct {
  Vec centre, half_width;
  real minus_radius_squared;
} Reach;

typedef int __attribute__((may_alias)) Index;  // kept among floats

KERNEL_FN Vec vec_from(float *const *of, int at) {
  return vec(load_lanes(of[0] + at), load_lanes(of[1] + at), load_lanes(of[2] + at));
}

KERNEL_FN Vec in_every_lane(const float *x) { return vec(broadcast(x[0]), broadcast(x[1]), broadcast(x[2])); }

KERNEL_FN real sum_of_squares(real start, Vec v) { return start + v.x * v.x + v.y * v.y + v.z * v.z; }

// Negative for the boxes within reach.
KERNEL_FN real excess_of_boxes(const Boxes *boxes, int at, Reach reach) {
  const Vec half_widths = vec_add(vec_from(boxes->of + SCREEN_HALF_WIDTH, at), reach.half_width);
  const Vec gap = vec_sub(vec_abs(vec_sub(vec_from(boxes->of, at), reach.centre)), half_widths);
  const real widest = real_min(load_lanes(boxes->of[SCREEN_MINUS_RADIUS_SQUARED] + at), reach.minus_radius_squared);
  return sum_of_squares(widest, vec(real_max(zero(), gap.x), real_max(zero(), gap.y), real_max(zero(), gap.z)));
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

KERNEL_FN real converted_lanes(const Conversion *to, int c, wide x) {
  return CONVERT(x * to->factor[c] - to->origin[c], real);
}

KERNEL_FN wide gathered(View view, int component, const int *index) {
  wide x;
  UNROLL FOR_EACH_LANE (l) LANE(x, l) = point_get(view, component, index[l]);
  return x;
}

// With room for its own rounding, and the centre's.
KERNEL_FN real half_width(real lo, real hi) { return 0.5f * (hi - lo) + 0x1p-22f * (real_abs(lo) + real_abs(hi)); }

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
  for (int k = 0; k < patch->leaf_count; k++) {
    const int leaf = leaves[patch->first_leaf + k];
    UNROLL for (int c = 0; c < SCREEN_POINT_FLOATS; c++) {
      UNROLL for (int l = 0; l < BRANCH; l += LANES)
          store_lanes(screen->points[k][c] + l, converted_lanes(&to, c, load_wide(points, c, leaf * BRANCH + l)));
    }
  }
  real widest = zero();
  for (int at = 0; at < patch->leaf_count; at += LANES) {
    int leaf[LANES];
    UNROLL FOR_EACH_LANE (l) leaf[l] = leaves[patch->first_leaf + (at + l < patch->leaf_count ? at + l : at)];
    UNROLL for (int axis = 0; axis < 3; axis++) {
      const real lo = converted_lanes(&to, axis, gathered(boxes, BOX_LO + axis, leaf));
      const real hi = converted_lanes(&to, axis, gathered(boxes, BOX_HI + axis, leaf));
      store_lanes(all.of[axis] + at, 0.5f * (lo + hi));
      store_lanes(all.of[SCREEN_HALF_WIDTH + axis] + at, half_width(lo, hi));
    }
    const real radius = converted_lanes(&to, SCREEN_MINUS_RADIUS_SQUARED, gathered(boxes, BOX_RADIUS_SQUARED, leaf));
    store_lanes(all.of[SCREEN_MINUS_RADIUS_SQUARED] + at, radius);
    store_lanes(all.of[SCREEN_LEAF] + at, from_bits((word)(CONVERT(lane_numbers(), ints) + at)));
    widest = real_min(radius, widest);
  }
  float least = 0;
  UNROLL FOR_EACH_LANE (l) least = least_of(LANE(widest, l), least);
  screen->all.count = patch->leaf_count;
  pad_out_of_reach(&screen->all);
  screen->rounding = (float)(3 * rounding_at(screen, -least));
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
    const real excess = sum_of_squares(widest, vec_sub(own.centre, x));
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
  const Vec low = in_every_lane(lo), high = in_every_lane(hi);
  const Reach of_all = {vec_scale(broadcast(0.5), vec_add(low, high)),
                        vec(half_width(low.x, high.x), half_width(low.y, high.y), half_width(low.z, high.z)),
                        broadcast(lo[SCREEN_MINUS_RADIUS_SQUARED])};
  const Boxes nearer = boxes_near(screen, of_all);

  const float(*const leaf_points)[SCREEN_POINT_FLOATS][BRANCH] = (const void *)screen->points;
  const int first_leaf = patch->first_leaf;
  uint16_t *const paired_points = screen->paired;
  size_t found = starts[0];
  unsigned unsure = 0;
  const Index *const leaf_of_box = (const Index *)nearer.of[SCREEN_LEAF];
  for (int r = 0, own_box = 0; r < nodes; r++) {
    const Reach reach = {in_every_lane(own[r]), vec_of(zero()), broadcast(own[r][SCREEN_MINUS_RADIUS_SQUARED])};
    while (own_box < nearer.count - 1 && leaves[first_leaf + leaf_of_box[own_box]] < point_of_node[r] / BRANCH)
      own_box++;
    real closest = broadcast(INFINITY);
    for (int first = 0; first < nearer.count; first += 64) {
      const int count = nearer.count - first < 64 ? nearer.count - first : 64;
      uint64_t reached = 0;
      for (int at = 0; at < count; at += LANES)
        reached |= (uint64_t)sign_bits(excess_of_boxes(&nearer, first + at, reach)) << at;
      reached &= ~(uint64_t)0 >> (64 - count);
      const uint64_t own_bit = own_box / 64 == first / 64 ? reached & (uint64_t)1 << own_box % 64 : 0;
      const size_t own_hit = found + __builtin_popcountll(reached & (own_bit - 1));
      for (; reached; reached &= reached - 1) {
        const size_t k = (unsigned)(leaf_of_box + first)[__builtin_ctzll(reached)];
        const unsigned paired = test_leaf(leaf_points[k], reach, &closest);
        hits[found++] = (Hit){first_leaf + (int)k, paired};
        paired_points[k] |= paired;
      }
      if (own_bit && leaves[hits[own_hit].leaf] == point_of_node[r] / BRANCH)  // a sleeper's may not be listed
        hits[own_hit].points &= ~(1u << point_of_node[r] % BRANCH);
    }
    starts[r + 1] = found;
    unsure |= (unsigned)any_lane(less(closest, broadcast(screen->rounding))) << r;
  }
  return unsure;
}
