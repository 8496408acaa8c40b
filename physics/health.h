// Signs that a run's answer is going wrong, though its numbers are finite and its energy is conserved.
#pragma once

typedef enum {
  SYMPTOM_NEGATIVE_GAS,    // the worst is the least specific energy of a gas
  SYMPTOM_COLLAPSED_STEP,  // the shortest step that a node asks for
  SYMPTOM_DEBT,            // the least specific energy, once the negative energies outweigh all that the run was given
  SYMPTOM_OFF_TABLE,       // the least density
  SYMPTOM_COUNT
} Symptom;

// A step has collapsed when it is this many times shorter than the longest that the nodes have allowed.
#define COLLAPSE 1000.0

// The nodes of all ranks that show a symptom. Among equals, the ID is the least.
typedef struct {
  long long count;
  double worst;
  unsigned long long id;
} Census;

typedef struct {
  double reserve;  // more than the kinetic energy that the first state could ever yield
  double longest_step;
  double seen[SYMPTOM_COUNT];  // 1 or 0
  Census news[SYMPTOM_COUNT];  // of what the last step was the first to show
} Health;
