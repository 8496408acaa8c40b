// The options that decide which fields exist and which form each pair pass takes.
#pragma once
#include "kernels/executor.h"
#include "physics/settings.h"

typedef uint64_t Features;
enum {
  SEVERAL_MATERIALS = 1 << 0,
  SUM_OWN = 1 << 1,      // some material has density_update = sum
  SUM_SCATTER = 1 << 2,  // some material has sum_scatter
  CORRECTED_GRADIENT = 1 << 3,
  XSPH = 1 << 4,
  ASPH = 1 << 5,
  FIXED_H = 1 << 6,
  LIMITED_VISCOSITY = 1 << 7,
  TENSOR_VISCOSITY = 1 << 8,
  VISCOSITY_KERNEL = 1 << 9,  // the viscosity's kernel is not the pressure's
  BALSARA = 1 << 10,
  MORRIS_MONAGHAN = 1 << 11,
  CULLEN_DEHNEN = 1 << 12,
  CONDUCTION = 1 << 13,
  COMPATIBLE = 1 << 14,
  COMPATIBLE_WEIGHTED = 1 << 15,
  GRIPS = 1 << 16,  // some nodes keep their velocity
  TENSILE_CORRECTION = 1 << 17,
  STRENGTH = 1 << 18,          // some material has
  DAMAGEABLE = 1 << 19,        // some material has a damage model
  PAIRS_ONCE = 1 << 20,        // a listed pair may add to both ends
  CUBIC_KERNELS = 1 << 21,     // both are the cubic, which has code of its own
  KEEPS_PAIR_FORCE = 1 << 22,  // for the energy pass, which otherwise works the force out again
  BLENDED_MASSES = 1 << 23,    // see interface.h
  QUINTIC_KERNELS = 1 << 24,   // and so has the quintic
  CONJUGATE = 1 << 25,         // some material integrates its density, and strain rates are conjugate to forces
  LIQUIDS = 1 << 26,           // one of those is a liquid; see liquid.h
  WETTED_GRIPS = 1 << 27,      // liquids and grips
  CONJUGATE_STRESS = 1 << 28,  // that, and strength; see strain.h
  LATE_GRADIENT = 1 << 29,     // the energy pass sums the velocity gradient
  TRACE_ONLY = 1 << 30,        // nothing reads the rest of that gradient
  INDIVIDUAL = 1ULL << 31,     // the run may take individual steps
  TICKING = 1ULL << 32,        // and this kernel is part of one
  LAGGED = 1ULL << 33,         // in which some nodes' states are those of an earlier time than their motion
  GRAVITATION = 1ULL << 34,    // the deck has [gravity]
  SELF_GRAVITY = 1ULL << 35,
  TABLES = 1ULL << 36,   // some material's equation of state is a table
  FACES = 1ULL << 37,    // the accurate scheme
  DUCTILE = 1ULL << 38,  // some material has a failure strain
  RINGS = 1ULL << 39,    // geometry = rz
  FREE_CONTACT = 1ULL << 40,
  FLOWS = 1ULL << 41,  // some face is inflow or outflow

  // Groups: any of these.
  ANY_COMPATIBLE = COMPATIBLE | COMPATIBLE_WEIGHTED,
  ANY_SWITCH = MORRIS_MONAGHAN | CULLEN_DEHNEN,
  VISCOSITY_READS_GRADIENT = LIMITED_VISCOSITY | TENSOR_VISCOSITY,
  KEEPS_GRADIENT = VISCOSITY_READS_GRADIENT | CULLEN_DEHNEN | DAMAGEABLE,
  ANY_VISCOSITY = VISCOSITY_READS_GRADIENT | ANY_SWITCH | BALSARA | VISCOSITY_KERNEL,
  KNOWN_KERNELS = CUBIC_KERNELS | QUINTIC_KERNELS,
  MIXTURE = SEVERAL_MATERIALS | BLENDED_MASSES,
  PLAIN_FORCE = KNOWN_KERNELS | BALSARA,  // all that a force may have if the energy pass is to work it out again
  // A pair's force need not lie along the line between its ends.
  OBLIQUE_FORCE = ASPH | TENSOR_VISCOSITY | STRENGTH | FREE_CONTACT,
};

// A material that no node can have, and a viscosity whose coefficients are 0, add none.
Features features_of(const Settings *settings, const ExecutionOptions *options);

// Those that a tick adds.
Features features_of_ticks(const Settings *settings);

// Those that the materials bring, in use or not.
Features features_declared(const Settings *settings);
