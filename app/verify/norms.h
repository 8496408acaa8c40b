// Norms of the nodes' errors against an exact solution.
#pragma once
#include "app/deck/expression.h"
#include "app/verify/exact.h"
#include "physics/simulation.h"

typedef enum {
  QUANTITY_DENSITY,
  QUANTITY_PRESSURE,
  QUANTITY_VELOCITY,
  QUANTITY_ENERGY,
  QUANTITY_H,
  QUANTITY_STRESS,
  QUANTITY_COUNT
} Quantity;
typedef enum { NORM_L1, NORM_L2, NORM_LINF, NORM_COUNT } Norm;
typedef enum { WEIGHTS_EQUAL, WEIGHTS_CELLS } Weights;

extern const char *const quantity_names[];

// What the nodes are measured against, and which of them count.
typedef struct {
  Exact exact;
  Expression *expressions[QUANTITY_COUNT];  // these win over the named solution
  Expression *where;
  double range[2];  // along x
  Weights weights;
} Reference;

Reference reference_read(Section *section, const Settings *settings);
bool reference_gives(const Reference *reference, Quantity quantity);

// A norm is NaN if any error in it is, or if no node counts.
bool measure_norms(const Reference *reference, Simulation *simulation, double norms[QUANTITY_COUNT][NORM_COUNT],
                   Status *status);

// Writes the solution at the simulation's time to FOLDER/EXACT_FILE, as JSON. Writes nothing if the deck gives none.
bool exact_file_write(const Reference *reference, Simulation *simulation, const char *folder, Status *status);
