// One initial node, and the table that ties its values to fields and to the datasets of files.
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "physics/fields.h"

typedef struct {
  uint64_t id;         // as its file has it; 0 in a lattice
  double position[3];  // before jitter
  double cell[3];      // in a lattice, the position before move_to
  double swelling;     // the factor by which that changed the spacing
  double velocity[3];
  double mass, energy, material, fixed_velocity;
  double first_section, body, entering, inflow_step[3];
  double stress[6], plastic_strain, damage, failure_fraction;
  double density, inverse_h;  // 0 where unknown
  double pressure;            // one that cannot give the energy until the density is summed, or NAN
} Node;

enum { NODE_VALUE_COUNT = 16 };

typedef struct {
  FieldName field;
  size_t offset;      // in a Node
  const char *alias;  // other codes' name for the field's dataset, or NULL
} NodeValue;

// The position is first.
extern const NodeValue node_values[NODE_VALUE_COUNT];

static inline double *node_value(Node *node, const NodeValue *value) {
  return (double *)((char *)node + value->offset);
}

// Gets a node and the number of its cell or row. Returns false, after a failure, to stop the visit.
typedef bool (*NodeVisitor)(void *context, int64_t site, Node *node);
