// What a simulation carries from one step to the next, for a checkpoint.
#pragma once
#include "physics/simulation.h"

// How the ranks hold a number. A checkpoint has one value, whatever their count.
typedef enum {
  HELD_ALIKE,
  HELD_IN_PARTS,  // the sum is kept, and the first rank continues with it
  HELD_APART,     // the mean is kept, and each rank continues with it
} Holding;

typedef struct {
  const char *name;
  double *values;
  int count;
  Holding holding;
  bool optional;    // a checkpoint may lack it
  double fallback;  // each value is then this
} Carried;

typedef void CarriedVisitor(void *context, Carried carried);

// Visits every number that outlives a step, but for the count of steps and the fields.
void simulation_visit_carried(Simulation *simulation, CarriedVisitor *visit, void *context);

static inline bool field_is_carried(const FieldList *fields, int index) {
  return field_exists(fields, index) && fields->field[index].spec->role != ROLE_SCRATCH;
}

// In place of simulation_start, once the step, those numbers and those fields are written.
bool simulation_resume(Simulation *simulation);
