// The face between two nodes, and what crosses it.
#pragma once
#include "physics/smoothing/kernel_sample.h"

// What a face reads of a node.
typedef struct {
  Vec x, v;
  Scale scale;
  real volume, density, energy, pressure, sound_speed, material;
  real weight;         // of a unit volume
  Sym inverse_moment;  // C, times the volume, the kernel's norm and h^2, which leaves a number that lasts
  Tensor flow_gradient;
  Vec pressure_gradient, closure;
} Side;

typedef struct {
  Vec area;             // A, from i to j
  real size, raw_size;  // of A, and of it before the closure
  real swept;           // A . dv
  real share;           // theta
  real pressure, viscous_pressure;
  real paid;        // the part of that pressure whose work i pays for
  real slip, heat;  // the volume and the heat that i takes from j
} PairFace;

// J: what is left of a difference at the midpoint, given each end's estimate of it.
KERNEL_FN real jump_left(real difference, real p, real q) {
  const real left = difference - keep(positive(p * q), 2 * p * q / (p + q));
  return real_max(real_min(left, positive_part(difference)), real_min(difference, zero()));
}

// Z.
KERNEL_FN real impedance(const Side *side, double alpha, real shock) {
  return side->density * (broadcast(alpha) * side->sound_speed + shock);
}

// Equations 22 and 23.
KERNEL_FN PairFace face_between(const HydroView *hydro, Form form, Pair pair, const Side *i, const Side *j) {
  const Vec y = vec_sub(vec_of(zero()), pair.s.x), dv = vec_sub(j->v, i->v);
  const real w_i = j->volume * square(i->scale.inverse_h) * sample(&hydro->kernel, form, pair, i->scale).w;
  const real w_j = i->volume * square(j->scale.inverse_h) * sample(&hydro->kernel, form, pair, j->scale).w;
  const Vec raw = sym_times(sym_add_scaled(sym_scale(w_i, i->inverse_moment), w_j, j->inverse_moment), y);
  PairFace face;
  face.raw_size = root_of(vec_dot(raw, raw)).root;
  face.area = vec_add_scaled(raw, face.raw_size, vec_sub(j->closure, i->closure));
  const Root size = root_of(vec_dot(face.area, face.area));
  const Vec e = vec_scale(size.inverse, face.area);
  const real parting = vec_dot(e, dv);
  face.size = size.root, face.swept = size.root * parting;

  const real u =
      jump_left(parting, vec_dot(e, tensor_times(i->flow_gradient, y)), vec_dot(e, tensor_times(j->flow_gradient, y)));
  const real pi =
      jump_left(j->pressure - i->pressure, vec_dot(i->pressure_gradient, y), vec_dot(j->pressure_gradient, y));
  const real w = positive_part(-u), shock = 1.5f * w, lifted = shock + broadcast(0.01) * real_abs(parting);
  const real z_i = impedance(i, 1, lifted), z_j = impedance(j, 1, lifted);
  const real soft_i = impedance(i, 0.2, shock), soft_j = impedance(j, 0.2, shock);
  face.share = choose(positive(z_i + z_j), z_j / (z_i + z_j), broadcast(0.5));
  face.viscous_pressure = -u * divide_or_zero(soft_i * soft_j, soft_i + soft_j);
  face.pressure = face.share * i->pressure + (1 - face.share) * j->pressure + face.viscous_pressure;
  // As they part, neither pays for over twice its own pressure, which would take cold gas below no energy at all.
  const real most_i = 2 * positive_part(i->pressure), most_j = 2 * positive_part(j->pressure),
             fair = face.share * face.pressure;
  face.paid = choose(positive(parting), real_min(real_max(fair, face.pressure - most_j), most_i), fair);
  // A difference that gravity could hold drives no slip, which would drain a star's core or the foot of a column.
  const real held = 0.5f * pair.s.r * (i->weight + j->weight);
  face.slip = -face.size * divide_or_zero(pi - real_max(real_min(pi, held), -held),
                                          impedance(i, 1.5, shock) + impedance(j, 1.5, shock));
  const real conducted =
      face.size * w * (j->energy - i->energy) * (i->density * j->density / (i->density + j->density));
  face.heat = keep(equal(i->material, j->material), conducted) - face.pressure * face.slip;
  return face;
}
