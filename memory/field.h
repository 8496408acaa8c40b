// Fields hold one value a node, a component at a time. A field list holds those that move and are sorted together.
#pragma once
#include "memory/buffer.h"

// The value is the number of components. A symmetric tensor's are xx, xy, xz, yy, yz, zz; a tensor's go row by row.
typedef enum { SHAPE_SCALAR = 1, SHAPE_VECTOR = 3, SHAPE_SYMMETRIC = 6, SHAPE_TENSOR = 9 } Shape;

// The components, as bits, that change sign in a mirror across this axis.
unsigned shape_odd_components(Shape shape, int axis);

typedef enum {
  ROLE_IDENTITY = 1,  // 64-bit integers, fixed for life; every other role holds doubles
  ROLE_CONSTANT = 2,  // the integrator leaves it alone
  ROLE_STATE = 4,     // advanced by the integrator
  ROLE_RATE = 8,      // a derivative that outlives its step
  ROLE_SCRATCH = 16,  // written and used within one step, so it does not follow its node
} Role;

// The exponents of a unit. A volume is a length to the power of the dimension.
typedef struct {
  int mass, length, time, volume;
} Dimensions;

typedef struct {
  const char *name;
  Shape shape;
  Role role;
  uint64_t needs;  // the field exists if this is 0, or shares a bit with the features of the run
  Dimensions unit;
  const char *dataset;  // its name in snapshots; NULL leaves it out
  bool optional;        // a checkpoint may lack it
  double fallback;      // each value is then this
  uint64_t kept_with;   // scratch is kept, as a rate, in a run with one of these features
} FieldSpec;

typedef struct {
  const FieldSpec *spec;  // NULL where the run has no such field
  Buffer buffer;
} Field;

enum { FIELD_LIST_CAPACITY = 93 };

typedef struct {
  int nodes, stride;
  Field field[FIELD_LIST_CAPACITY];
} FieldList;

typedef struct {
  View of[FIELD_LIST_CAPACITY];
} FieldListView;

// Values from one component to the next, for this many nodes: a whole batch of lanes may be read from any node.
int field_stride(int nodes);

// A list starts as zeros. Resizing loses the contents of each field whose storage does not have the new size already.
void field_list_resize(FieldList *list, int nodes);
void field_list_add(FieldList *list, Memory *memory, int index, const FieldSpec *spec);
void field_list_remove(FieldList *list, int index);
void field_list_free(FieldList *list);

static inline bool field_exists(const FieldList *list, int index) { return list->field[index].spec != NULL; }

View field_view(FieldList *list, int index, Space space, Access access);

// Sets, in `view`, the kernel-space view of each field that the list has: for update if its role is among
// `changed_roles`, else for reading.
void field_list_view(FieldList *list, unsigned changed_roles, FieldListView *view);

// For host code: component c of node i is at [c * list->stride + i]. NULL after a failure.
static inline double *field_on_host(FieldList *list, int index, Access access) {
  return (double *)field_view(list, index, SPACE_HOST, access).data;
}
static inline uint64_t *identity_on_host(FieldList *list, int index, Access access) {
  return (uint64_t *)field_view(list, index, SPACE_HOST, access).data;
}

// For working storage that is laid out as a field of doubles.
static inline View fresh_components(Buffer *buffer, int nodes, int components) {
  View view = fresh_view(buffer, sizeof(double) * components * field_stride(nodes));
  view.stride = field_stride(nodes);
  return view;
}
