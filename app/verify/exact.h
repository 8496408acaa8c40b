// Exact solutions that a deck may name. Each depends on one distance and the time.
#pragma once
#include "app/deck/deck.h"
#include "physics/settings.h"

typedef struct {
  double density, velocity, pressure, energy;  // the velocity is along the distance
  double stress;                               // the normal stress along x, positive in tension
} ExactState;

typedef struct {
  // Reads the solution's own keys. The deck owns the result, which is usable if the deck's status is OK.
  const void *(*read)(Section *section, const Settings *settings, int geometry);
  ExactState (*state)(const void *problem, double distance, double time);
  bool radial;  // the distance is from a plane, a line or a point; otherwise it is signed, along x
  bool gives_stress;
} ExactSolution;

// A solution with its parameters and its place in the domain.
typedef struct {
  const ExactSolution *solution;  // NULL if the deck names none
  const void *problem;
  int geometry, first_axis;  // the distance is measured over this many axes, from that one on
  double center[3], period[3];
} Exact;

Exact exact_read(Section *section, const Settings *settings);

// Also gives the unit vector along which the distance grows, or zeros at the centre.
ExactState exact_at(const Exact *exact, const double position[3], double time, double direction[3]);

// The value that all materials have for a key of their equation of state, or REQUIRED if they differ. One without
// that key counts as `absent`.
double exact_shared_constant(const Settings *settings, const char *name, double absent);

// Reads a ratio of specific heats. The default is the materials' own, if they all have the same.
double exact_read_gamma(Section *section, const char *key, const Settings *settings);

static inline ExactState gas_state(double gamma, double density, double velocity, double pressure) {
  return (ExactState){density, velocity, pressure, pressure > 0 ? pressure / ((gamma - 1) * density) : 0, -pressure};
}
