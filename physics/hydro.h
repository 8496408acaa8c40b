// What every physics kernel is given, and the kernels that there are.
#pragma once
#include "kernels/access.h"
#include "kernels/launch.h"
#include "kernels/math/kernel_table.h"
#include "memory/pairwise_field.h"
#include "physics/features.h"
#include "physics/fields.h"
#include "physics/settings.h"

// The inverse of Wsum (smoothing.h), at equal steps in the fourth root of the moment.
enum { WSUM_TABLE_SIZE = 8192 };
typedef struct {
  View nodes_per_h;
  double steps_per_root;
} WsumTableView;

typedef struct {
  double linear, quadratic;
  KernelTable kernel;
} ViscosityView;

typedef struct {
  FieldListView field;
  Features features;
  int dimension;
  KernelTable kernel;
  ViscosityView viscosity;
  WsumTableView wsum;
  View materials, tables;
  int material_count;
  bool grad_h, tempered_repulsion;
  double nodes_per_h, h_ratio_min, conduction, gravity[3];
  double tensile_correction, inverse_w_at_spacing;
  double inverse_h_min, inverse_h_max, density_min, density_max;  // least and greatest values of those fields
} HydroView;

// The directions in which matter has a size.
KERNEL_FN int volume_axes(const HydroView *hydro) { return hydro->features & RINGS ? 3 : hydro->dimension; }

KERNEL_FN const Material *material_of_node(const HydroView *hydro, int i) {
  return &READ(Material, hydro->materials, (int)READ(double, hydro->field.of[MATERIAL], i));
}

KERNEL_FN const double *eos_constants(const HydroView *hydro, const Material *material) {
  return material->table_size ? READ_SPAN(double, hydro->tables, material->table_start, material->table_size)
                              : material->eos_constants;
}

KERNEL_FN mask has_trait(const HydroView *hydro, Nodes n, Trait trait) {
  real has = zero();
  for (int l = 0; l < n.count; l++) LANE(has, l) = (material_of_node(hydro, n.first + l)->traits & trait) != 0;
  return positive(has);
}

// 0 for a node that keeps its velocity, else 1.
KERNEL_FN real freedom(const HydroView *hydro, Nodes n) {
  return hydro->features & GRIPS ? 1 - load(hydro->field.of[FIXED_VELOCITY], n) : broadcast(1);
}

KERNEL_FN Vec gravity_at(const HydroView *hydro, Nodes n) {
  const Vec uniform = vec_broadcast(hydro->gravity);
  return hydro->features & GRAVITATION ? vec_add(uniform, load_vec(hydro->field.of[GRAVITY], n)) : uniform;
}

KERNEL_FN Vec applied_acceleration(const HydroView *hydro, Nodes n) {
  return vec_scale(freedom(hydro, n), vec_add(load_vec(hydro->field.of[ACCELERATION], n), gravity_at(hydro, n)));
}

typedef struct {
  HydroView hydro;
  PairwiseView pair_force;  // written by the force pass and read by the energy pass
  View start_velocity;      // for the energy pass: before an advance by tau
  double tau;
} PassArgs;

typedef const PairPass *PassOn(BackendKind backend, bool single);
#define DECLARE_IN_BOTH_PRECISIONS(name)                                                                 \
  DECLARE_PAIR_PASS(name)                                                                                \
  DECLARE_PAIR_PASS(name##_mixed) static inline const PairPass *name(BackendKind backend, bool single) { \
    return single ? name##_mixed_on(backend) : name##_on(backend);                                       \
  }
DECLARE_IN_BOTH_PRECISIONS(density_pass)
DECLARE_IN_BOTH_PRECISIONS(cullen_dehnen_pass)
DECLARE_IN_BOTH_PRECISIONS(gradient_pass)
DECLARE_PAIR_PASS(omega_pass)
// It serves only where the force is not kept, which mixed precision always does.
static inline const PairPass *omega_pass(BackendKind backend, bool single) {
  (void)single;
  return omega_pass_on(backend);
}
DECLARE_IN_BOTH_PRECISIONS(force_pass)
DECLARE_IN_BOTH_PRECISIONS(energy_pass)
DECLARE_IN_BOTH_PRECISIONS(kick_pass)

// The numbers that the force pass keeps for each entry of the pair list.
KERNEL_FN int pair_force_components(Features features) {
  if (!(features & KEEPS_PAIR_FORCE)) return 0;
  return ((features & COMPATIBLE) && (features & PAIRS_ONCE) ? 2 : 1) * (features & OBLIQUE_FORCE ? 3 : 1);
}

typedef struct {
  double tau;
  double drift;               // the time over which positions move
  bool drifts_with_velocity;  // the one before the advance, in place of the evaluated dx/dt
  bool predicting;            // energy and smoothing scale follow their rates
} Advance;

// Advances the state of hydro.field into `to`, which may be the same fields.
enum { ADVANCE_NOT_FINITE, ADVANCE_WORK, ADVANCE_RESULTS };
typedef struct {
  HydroView hydro;
  View to[STATE_END];
  Advance how;
} AdvanceArgs;
DECLARE_REDUCTION(advance_nodes, AdvanceArgs)
DECLARE_KERNEL(apply_equations_of_state, HydroView)

// For nodes whose steps have just ended with a step or tick of this length. It gives the change of kinetic energy.
typedef struct {
  HydroView hydro;
  double length, damping_time;
} DampArgs;
DECLARE_REDUCTION(damp_nodes, DampArgs)

typedef struct {
  HydroView hydro;
  int material;
  double finest;  // the greatest inverse volume of that material's nodes
} FlawArgs;
DECLARE_REDUCTION(find_finest_node, FlawArgs)
DECLARE_KERNEL(seed_flaws, FlawArgs)
DECLARE_KERNEL(start_damage, HydroView)

DECLARE_KERNEL(guess_h_tensor, HydroView)
// Adopts the ideal smoothing scale where it has not settled, and counts the nodes that still have not.
enum { SETTLING_NODES, SETTLING_GROWTH, SETTLING_SHRINKAGE, SETTLING_COUNT };  // a sum, and two greatest ratios of h
DECLARE_REDUCTION(adopt_ideal_h, HydroView)

typedef struct {
  View field;
  int components;
  double value;
} FillArgs;
DECLARE_KERNEL(fill_field, FillArgs)

// Sums, then maxima.
enum {
  TOTAL_KINETIC,
  TOTAL_INTERNAL,
  TOTAL_ABSOLUTE_INTERNAL,
  TOTAL_MOMENTUM,
  TOTAL_ABSOLUTE_MOMENTUM = TOTAL_MOMENTUM + 3,
  TOTAL_MASS,
  TOTAL_AT_H_MAX,
  TOTAL_OFF_TABLE,
  TOTAL_POTENTIAL,
  TOTAL_WORK,  // the host fills this in
  TOTAL_SUMS,
  TOTAL_MOST_VELOCITY = TOTAL_SUMS,
  TOTAL_MOST_MINUS_VELOCITY = TOTAL_MOST_VELOCITY + 3,
  TOTAL_MOST_MINUS_GAS_ENERGY = TOTAL_MOST_MINUS_VELOCITY + 3,
  TOTAL_COUNT
};
#define TOTALS_READ \
  MATERIAL, MASS, FIXED_VELOCITY, VELOCITY, DENSITY, ENERGY, POTENTIAL_ENERGY, INVERSE_H, IMPULSE, HEAT, FALL_WORK
DECLARE_REDUCTION(sum_totals, HydroView)

enum { RESERVE_STRAIN, RESERVE_ALL, RESERVE_COUNT };
DECLARE_REDUCTION(sum_reserves, HydroView)

// The greatest of each. The speed is the sum of that of sound, that of a fall by h, and the velocity's components.
enum { RANGE_H, RANGE_INVERSE_H, RANGE_DENSITY, RANGE_MINUS_DENSITY, RANGE_SPEED, RANGE_COUNT };
#define RANGES_READ VELOCITY, INVERSE_H, LARGEST_INVERSE_H, DENSITY, SOUND_SPEED, FALL_RATE
DECLARE_REDUCTION(find_ranges, HydroView)
