// contact = free. Solids of different regions are no neighbours: each has a free surface there, and where those meet, a
// spring and a dashpot along their normal push them apart. A fluid stays the neighbour of any body, which keeps its
// pressure smooth; but such a pair has no tension or shear stress, and its viscosity sees only the normal's speed.
#pragma once
#include "physics/terms/rings.h"

// In node widths. The layers of a close-packed lattice are this near, and must not start under stress.
#define TOUCHING 0.79
// A pair's share of the surface falls to 0 at this many widths along it.
#define PATCH_RADIUS 1.6

// Negative in a fluid, and where the density is a sum, which needs all neighbours.
KERNEL_FN real signed_body(const HydroView *hydro, Nodes n) {
  const real body = load(hydro->field.of[BODY], n);
  return choose(has_trait(hydro, n, TRAIT_FLUID) | has_trait(hydro, n, TRAIT_SUMMED), -body, body);
}

KERNEL_FN mask are_two_bodies(real a, real b) { return positive(real_abs(real_abs(a) - real_abs(b))); }
KERNEL_FN mask are_apart(real a, real b) { return are_two_bodies(a, b) & positive(real_min(a, b)); }
KERNEL_FN mask are_neighbors(real a, real b) { return equal(a, b) | less(real_min(a, b), zero()); }

// Over a node's own body, without the kernel's units.
typedef struct {
  Vec outward;
  real cover, nearest;  // the greatest 1 / r
} SurfaceSums;

KERNEL_FN void add_to_surface(Pair pair, Sample k, Vec direction, real volume, mask own_body, SurfaceSums *sums) {
  sums->outward = vec_add_scaled(sums->outward, keep(own_body, volume * k.gradient), direction);
  sums->cover += keep(own_body, volume * k.w);
  sums->nearest = real_max(keep(own_body, pair.s.inverse_r), sums->nearest);
}

#define SURFACE_FIELDS SURFACE_NORMAL, SURFACE_FLATNESS, SURFACE_WIDTH
KERNEL_FN void store_surface(const HydroView *hydro, Form form, Nodes n, const SurfaceSums *sums, Scale scale) {
  const View *field = hydro->field.of;
  const real volume = section_mass(hydro, n) / load(field[DENSITY], n), width = side_of(volume, hydro->dimension);
  const real cover = w_norm(hydro, scale) * (sums->cover + volume * central_shape(&hydro->kernel));
  store_vec(field[SURFACE_NORMAL], n, vec_scale(gradient_norm(hydro, form, scale) / scale.inverse_h, sums->outward));
  // A face is about three quarters covered, a corner less and the inside more. A fluid's is rougher than any solid's.
  store(field[SURFACE_FLATNESS], n,
        real_min(cover, broadcast(1.6) - cover) - keep(has_trait(hydro, n, TRAIT_FLUID), freedom(hydro, n)));
  store(field[SURFACE_WIDTH], n, width / clamp(width * sums->nearest, 1, 1.5));
}

typedef struct {
  Vec normal;  // outward, and shorter below the surface
  real body, flatness, width, sound_speed;
} Surface;

KERNEL_FN void record_surface_scalars(Record *r, Surface *surface) {
  record_real(r, &surface->body), record_real(r, &surface->flatness);
  record_real(r, &surface->width), record_real(r, &surface->sound_speed);
}

KERNEL_FN Surface load_surface(const HydroView *hydro, Nodes n) {
  const View *field = hydro->field.of;
  const Surface surface = {load_vec(field[SURFACE_NORMAL], n), signed_body(hydro, n), load(field[SURFACE_FLATNESS], n),
                           load(field[SURFACE_WIDTH], n), load(field[SOUND_SPEED], n)};
  return surface;
}

// From b to a. The flatter surface decides, so that a corner slides; then the coarser; then the line between them.
KERNEL_FN Vec contact_normal(Pair pair, const Surface *a, const Surface *b) {
  const real lead =
      clamp(25 * (a->flatness - b->flatness) + 2 * (a->width - b->width) / (a->width + b->width), -0.5, 0.5);
  const Vec blend = vec_sub(vec_scale(0.5f - lead, b->normal), vec_scale(0.5f + lead, a->normal));
  const Vec normal = vec_add_scaled(blend, broadcast(1e-3) * pair.s.inverse_r, pair.s.x);
  return vec_scale(rsqrt_or_zero(vec_dot(normal, normal)), normal);
}

// 1 for surfaces that face each other, or if either node has none; 0 for a body's side against a floor.
KERNEL_FN real facing(const Surface *a, const Surface *b) {
  const real slack = broadcast(1e-3), sizes = real_sqrt(vec_dot(a->normal, a->normal) * vec_dot(b->normal, b->normal));
  return clamp(4 * (slack - vec_dot(a->normal, b->normal)) / (slack + sizes) - 1, 0, 1);
}

// A kernel over the surface, at this square of the distance along it.
KERNEL_FN real patch_kernel(real along_squared, real radius, int dimension) {
  if (dimension == 1) return broadcast(1);
  const real norm = dimension == 2 ? broadcast(15.0 / 16) / radius : broadcast(3 / M_PI) / square(radius);
  return norm * square(positive_part(1 - along_squared / square(radius)));
}

// Equation 32: the force on a, over both masses.
KERNEL_FN Vec contact_push(Pair pair, Vec normal, Vec v, const Surface *a, const Surface *b, real density_a,
                           real density_b, int dimension) {
  const real gap = vec_dot(pair.s.x, normal), touching = broadcast(TOUCHING / 2) * (a->width + b->width);
  const real overlap = positive_part(real_min(touching - gap, 2 * (touching + gap)));
  const real stiff_a = density_a * square(a->sound_speed) / a->width,
             stiff_b = density_b * square(b->sound_speed) / b->width;
  const real closing = -vec_dot(v, normal), shock = 1.5f * positive_part(closing);
  const real z_a = density_a * (a->sound_speed + shock), z_b = density_b * (b->sound_speed + shock);
  const real pressure = stiff_a * divide_or_zero(stiff_b, stiff_a + stiff_b) * overlap +
                        z_a * divide_or_zero(z_b, z_a + z_b) * closing * clamp(100 * overlap / touching, 0, 1);
  const real share = facing(a, b) * patch_kernel(square(pair.s.r) - square(gap),
                                                 broadcast(PATCH_RADIUS) * real_max(a->width, b->width), dimension);
  return vec_scale(positive_part(pressure) / (density_a * a->width) * (share / (density_b * b->width)), normal);
}
