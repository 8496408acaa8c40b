// A [source]: energy shared by mass among the nodes within a radius.
#pragma once
#include "app/deck/deck.h"
#include "kernels/domain.h"
#include "kernels/ranks.h"

typedef struct {
  Section *section;
  double energy, center[3], radius;
  __int128 *mantissa_sums;  // of the masses inside, one sum for each exponent: exact, so order does not matter
  double specific_energy;
} Source;

// Errors go to the deck's status, here and below.
Source source_read(Section *section, int dimension);

// Distances are to the nearest periodic image.
bool source_covers(const Source *source, const Domain *domain, const double position[3]);

// Give the mass, a normal positive number, of every node covered, each on one rank. Then all ranks settle the source,
// which sets specific_energy.
void source_add_mass(Source *source, double mass);
bool source_settle(Source *source, Ranks *ranks);
