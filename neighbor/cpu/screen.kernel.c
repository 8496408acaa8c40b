#define SPH_SINGLE
#include "neighbor/cpu/screen.h"

#include "neighbor/points.h"

enum { ROWS = INTERLEAVED_CPU_ROWS, OCTET = 8 };
typedef uint16_t Octet __attribute__((vector_size(OCTET * sizeof(uint16_t)), aligned(2), may_alias));
typedef uint16_t __attribute__((may_alias)) SpanBits;

typedef struct {
  Vec x;
  real minus_radius_squared;
} Batch;

// The box round some nodes, with their largest radius.
typedef struct {
  Vec centre, half_width;
  real minus_radius_squared;
} Reach;

void BACKEND_SYMBOL(screen_prepare)(Screen *screen) {
  for (unsigned byte = 0; byte < 256; byte++) {
    uint8_t *pick = screen->picks[byte];
    for (unsigned bits = byte; bits; bits &= bits - 1) {
      *pick++ = 2 * lowest_bit(bits);
      *pick++ = 2 * lowest_bit(bits) + 1;
    }
  }
}

// Appends those of eight slots that have a bit, and may write eight.
KERNEL_FN uint16_t *append_slots(const Screen *screen, uint16_t *to, unsigned bits, Octet slots) {
#if LANES > 1 && defined(__AVX2__)
  *(Octet *)to = (Octet)_mm_shuffle_epi8((__m128i)slots, (__m128i)(*(const Octet *)screen->picks[bits]));
  return to + __builtin_popcount(bits);
#else
  (void)screen;
  for (; bits; bits &= bits - 1) *to++ = slots[lowest_bit(bits)];
  return to;
#endif
}

KERNEL_FN Batch load_batch(const Candidates *from, int at) {
  const Batch batch = {vec(load_lanes(from->of[0] + at), load_lanes(from->of[1] + at), load_lanes(from->of[2] + at)),
                       load_lanes(from->of[CANDIDATE_MINUS_RADIUS_SQUARED] + at)};
  return batch;
}

KERNEL_FN real sum_of_squares(real start, Vec v) { return start + v.x * v.x + v.y * v.y + v.z * v.z; }

KERNEL_FN mask is_near(Batch batch, Reach reach) {
  const Vec gap = vec_sub(vec_abs(vec_sub(batch.x, reach.centre)), reach.half_width);
  const Vec apart = vec(real_max(zero(), gap.x), real_max(zero(), gap.y), real_max(zero(), gap.z));
  return less(sum_of_squares(real_min(batch.minus_radius_squared, reach.minus_radius_squared), apart), zero());
}

KERNEL_FN void append(Candidates *to, Batch batch, mask chosen) {
  const real member[] = {batch.x.x, batch.x.y, batch.x.z, batch.minus_radius_squared};
  UNROLL for (int m = 0; m < CANDIDATE_FLOATS; m++) store_lanes(to->of[m] + to->count, compress(chosen, member[m]));
  to->count += __builtin_popcount(mask_bits(chosen));
}

KERNEL_FN void pad_out_of_reach(const Candidates *candidates) {
  for (int k = 0; k < SCREEN_SPAN; k += LANES) {
    UNROLL for (int m = 0; m < CANDIDATE_FLOATS; m++)
        store_lanes(candidates->of[m] + candidates->count + k, broadcast(m ? 0 : INFINITY));
  }
}

// The most that rounding changes a squared distance near this radius, if positions are off by `error`. The square
// bounds the radius from above without a root.
KERNEL_FN real rounding_at(real radius_squared, double error) {
  return broadcast(2 * error * (1 + 2 * error)) + broadcast(2 * error + 1e-6) * radius_squared;
}

KERNEL_FN real scaled(View points, int component, int first, double scale, double origin) {
  return CONVERT(load_wide(points, component, first) * scale - origin, real);
}

KERNEL_FN float least_of(float a, float b) { return a < b ? a : b; }

KERNEL_FN void find_own(const Patch *patch, Screen *screen) {
  const unsigned nodes = patch->end_node - patch->first_node;
  memset(screen->own, 0, sizeof screen->own);
  for (int k = 0; k < screen->all.count; k++) {
    if ((unsigned)(screen->node[k] - patch->first_node) < nodes) screen->own[screen->node[k] % CLUSTER_NODES] = k;
  }
}

void BACKEND_SYMBOL(screen_collect)(View points, const Patch *patch, Screen *screen) {
  // A power of two, so that scaling rounds nothing.
  const double scale = power_of_two(-1 - ilogb(sqrt(patch->radius_squared)));
  // In a float, no node of the patch is further than `error` from its true place, nor any point within 2 units of one.
  double half[3], centre[3], error = 0x1p-24 * 4;
  for (int axis = 0; axis < 3; axis++) {
    const double lo = patch->lo[axis] * scale, hi = patch->hi[axis] * scale;
    centre[axis] = 0.5 * (lo + hi);
    half[axis] = 1.00001 * fmax(hi - centre[axis], centre[axis] - lo);
    error += 0x1p-24 * (hi - lo);
  }
  const real own_radius = broadcast(patch->radius_squared * scale * scale);
  const Reach reach = {vec_of(zero()), vec_broadcast(half), -own_radius - 2 * rounding_at(own_radius, error)};
  Candidates found = screen->all;
  found.count = 0;
  real widest = zero();
  for (int k = 0; k < patch->leaf_count * BRANCH; k += LANES) {
    const int first = patch->leaves[k / BRANCH] * BRANCH + k % BRANCH;
    const real radius_squared = scaled(points, POINT_RADIUS_SQUARED, first, scale * scale, 0);
    const Batch batch = {vec(scaled(points, 0, first, scale, centre[0]), scaled(points, 1, first, scale, centre[1]),
                             scaled(points, 2, first, scale, centre[2])),
                         -radius_squared - 2 * rounding_at(radius_squared, error)};
    const mask near = is_near(batch, reach);
    const ints node = CONVERT(load_wide(points, POINT_NODE, first), ints),
               point = CONVERT(lane_numbers(), ints) + first;
    store_ints(screen->node + found.count, (ints)bits_of(compress(near, from_bits((word)node))));
    store_ints(screen->point + found.count, (ints)bits_of(compress(near, from_bits((word)point))));
    widest = real_max(keep(near, radius_squared), widest);
    append(&found, batch, near);
  }
  pad_out_of_reach(&found);
  screen->all = found;
  real rounding = 3 * rounding_at(widest, error);
  screen->rounding = 0;
  UNROLL FOR_EACH_LANE (l) screen->rounding = -least_of(-LANE(rounding, l), -screen->rounding);
  find_own(patch, screen);
}

KERNEL_FN Reach reach_of(const Screen *screen, int first_node, int end_node) {
  float lo[CANDIDATE_FLOATS] = {INFINITY, INFINITY, INFINITY}, minus_hi[3] = {INFINITY, INFINITY, INFINITY};
  for (int node = first_node; node < end_node; node++) {
    UNROLL for (int c = 0; c < CANDIDATE_FLOATS; c++) {
      const float value = screen->all.of[c][screen->own[node % CLUSTER_NODES]];
      lo[c] = least_of(value, lo[c]);
      if (c < 3) minus_hi[c] = least_of(-value, minus_hi[c]);
    }
  }
  double centre[3], half[3];
  UNROLL for (int axis = 0; axis < 3; axis++) {
    centre[axis] = 0.5 * ((double)lo[axis] - minus_hi[axis]);
    half[axis] = -0.5 * ((double)lo[axis] + minus_hi[axis]) * 1.00001 + 0x1p-22 * fabs(centre[axis]);
  }
  const Reach reach = {vec_broadcast(centre), vec_broadcast(half), broadcast(lo[CANDIDATE_MINUS_RADIUS_SQUARED])};
  return reach;
}

KERNEL_FN Candidates select_nearer(const Screen *screen, Reach reach) {
  const Candidates all = screen->all;
  Candidates nearer = screen->nearer;
  uint16_t *const before = screen->nearer_before, *const nearer_slot = screen->nearer_slot;
  SpanBits *const is_nearer = (SpanBits *)screen->is_nearer;
  Octet slots = (Octet){0, 1, 2, 3, 4, 5, 6, 7} + (uint16_t)screen->first_slot;
  for (int at = 0; at < all.count; at += SCREEN_SPAN) {
    uint16_t *slot = nearer_slot + nearer.count;
    before[at / SCREEN_SPAN] = nearer.count;
    Batch batch[SCREEN_SPAN / LANES];
    mask near[SCREEN_SPAN / LANES];
    unsigned bits = 0;
    UNROLL for (int k = 0; k < SCREEN_SPAN / LANES; k++) {
      batch[k] = load_batch(&all, at + k * LANES);
      near[k] = is_near(batch[k], reach);
      bits |= mask_bits(near[k]) << k * LANES;
    }
    is_nearer[at / SCREEN_SPAN] = bits;
    if (bits) {
      UNROLL for (int k = 0; k < SCREEN_SPAN / LANES; k++) append(&nearer, batch[k], near[k]);
      append_slots(screen, append_slots(screen, slot, bits & 255, slots), bits >> OCTET, slots + OCTET);
    }
    slots += SCREEN_SPAN;
  }
  pad_out_of_reach(&nearer);
  memset(nearer_slot + nearer.count, 0, sizeof(uint16_t) * SCREEN_SPAN);
  return nearer;
}

// Sets is_partner, and returns whether any test was too close to call.
KERNEL_FN bool test_row(const Screen *screen, const Candidates *nearer, int own) {
  const Batch a = {
      vec(broadcast(screen->all.of[0][own]), broadcast(screen->all.of[1][own]), broadcast(screen->all.of[2][own])),
      broadcast(screen->all.of[CANDIDATE_MINUS_RADIUS_SQUARED][own])};
  SpanBits *const is_partner = (SpanBits *)screen->is_partner;
  real closest = broadcast(INFINITY);
  for (int at = 0; at < nearer->count; at += SCREEN_SPAN) {
    unsigned bits = 0;
    UNROLL for (int k = 0; k < SCREEN_SPAN; k += LANES) {
      const Batch b = load_batch(nearer, at + k);
      const real excess = sum_of_squares(real_min(a.minus_radius_squared, b.minus_radius_squared), vec_sub(a.x, b.x));
      closest = real_min(closest, real_abs(excess));
      bits |= sign_bits(excess) << k;
    }
    is_partner[at / SCREEN_SPAN] = bits;
  }
  const unsigned earlier = ((const SpanBits *)screen->is_nearer)[own / SCREEN_SPAN] & ((1u << own % SCREEN_SPAN) - 1);
  const int self = screen->nearer_before[own / SCREEN_SPAN] + __builtin_popcount(earlier);
  is_partner[self / SCREEN_SPAN] &= ~(1u << self % SCREEN_SPAN);
  return any_lane(less(closest, broadcast(screen->rounding)));
}

unsigned BACKEND_SYMBOL(screen_rows)(Screen *screen, int first_node, int end_node, FoundRows *rows) {
  const Candidates nearer = select_nearer(screen, reach_of(screen, first_node, end_node));
  const SpanBits *const is_partner = (const SpanBits *)screen->is_partner;
  const Octet *const slots = (const Octet *)screen->nearer_slot;
  unsigned unsure = 0;
  for (int node = first_node; node < end_node; node++) {
    const int r = node % ROWS, own = screen->own[node % CLUSTER_NODES];
    unsure |= (unsigned)test_row(screen, &nearer, own) << r;
    uint16_t *end = rows->slots[r];
    for (int span = 0; span * SCREEN_SPAN < nearer.count; span++) {
      const unsigned bits = is_partner[span];
      end = append_slots(screen, end, bits & 255, slots[2 * span]);
      end = append_slots(screen, end, bits >> OCTET, slots[2 * span + 1]);
    }
    rows->length[r] = (int)(end - rows->slots[r]);
    rows->own[r] = screen->first_slot + own;
  }
  return unsure;
}

// Three perfect shuffles transpose eight rows of eight.
KERNEL_FN void transpose(Octet *block) {
  UNROLL for (int round = 0; round < 3; round++) {
    Octet next[OCTET];
    UNROLL for (int k = 0; k < OCTET / 2; k++) {
      next[2 * k] = __builtin_shufflevector(block[k], block[k + OCTET / 2], 0, 8, 1, 9, 2, 10, 3, 11);
      next[2 * k + 1] = __builtin_shufflevector(block[k], block[k + OCTET / 2], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    UNROLL for (int k = 0; k < OCTET; k++) block[k] = next[k];
  }
}

void BACKEND_SYMBOL(screen_interleave)(FoundRows *rows, int steps, uint16_t *entries) {
  for (int r = 0; r < ROWS; r++) {
    const Octet own = (Octet){0} + rows->own[r];
    uint16_t *row = rows->slots[r];
    *(Octet *)(row + rows->length[r]) = own;
    for (int k = rows->length[r] + OCTET; k < steps; k += OCTET) *(Octet *)(row + k) = own;
  }
  for (int k = 0; k < steps; k += OCTET) {
    UNROLL for (int r = 0; r < ROWS; r += OCTET) {
      Octet block[OCTET];
      UNROLL for (int l = 0; l < OCTET; l++) block[l] = *(const Octet *)(rows->slots[r + l] + k);
      transpose(block);
      UNROLL for (int l = 0; l < OCTET; l++) * (Octet *)(entries + (size_t)(k + l) * ROWS + r) = block[l];
    }
  }
}
