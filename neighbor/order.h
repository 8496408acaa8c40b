// Nodes and ghosts are ordered together along a Hilbert curve, and by ID where they share a place on it.
#pragma once
#include "kernels/launch.h"
#include "neighbor/points.h"
#include "neighbor/workspace.h"

enum { FOUND_TIES, FOUND_SLEEPERS, FOUND_COUNT };  // among the coarse keys

// The first four buffers hold ints.
typedef struct {
  Workspace *work;
  int dimension;
  Buffer old_point;                    // for each place on the curve
  Buffer old_index, point_of_node;     // for each node, by its new index
  Buffer new_index;                    // for each node, by its old index
  double found[FOUND_COUNT];           // a rebuild that guesses takes it that there are no ties
  Buffer spares[FIELD_LIST_CAPACITY];  // on a device: the storage that each field last left
} Order;

void order_create(Order *order, Workspace *work, int dimension);

// Sets old_point alone, from the positions alone, and leaves their sorted keys in `storage`.
void order_by_key(Order *order, Points points, Box window, Buffer *storage);

// The same, with ties broken as a rebuild breaks them.
void order_by_place(Order *order, Points points, Box window, Buffer *keys);

// Returns the sorted points, in `storage`. Nodes take new indices in curve order, and ghosts keep theirs.
Points order_rebuild(Order *order, Points points, Box window, Buffer *storage);

// Moves every field that outlives a step to the new indices. A CPU does so by way of `storage`. A device swaps each
// field's storage for other storage, which it takes from `idle` if that list, which may be NULL, has the field too.
void order_permute(Order *order, FieldList *fields, FieldList *idle, Buffer *storage);

// After a rebuild over some of the nodes of `all`, whose indices there are in `sources`. The first gives `part` their
// fields in the new order, and the second takes the chosen fields of its first `count` nodes back.
void order_gather(Order *order, Buffer *sources, FieldList *all, FieldList *part);
void order_scatter(Order *order, FieldList *part, FieldList *all, const bool chosen[FIELD_LIST_CAPACITY], int count);

// The sort keys, from the least significant. The first two matter only where the third ties.
typedef enum { KEY_ID, KEY_FINE, KEY_COARSE } KeyKind;

// Bits of a curve key for each axis.
#define CURVE_BITS(dimension) ((dimension) == 3 ? 21 : 52 / (dimension))

// Each level of the curve waits for the one above, so this many batches of lanes go down it together.
enum { KEY_BATCHES = 6 };

typedef struct {
  int dimension, count, apart;  // points, from one of those batches to the next
  KeyKind kind;
  bool first_sort;    // the order is yet to be set
  bool padded;        // points that are NaN go last
  bool has_sleepers;  // and so do these; there are never both
  double origin[3], cells_per_length;
  View points, keys, old_point;
} KeyArgs;
DECLARE_KERNEL(order_make_curve_keys, KeyArgs)
DECLARE_KERNEL(order_make_plain_keys, KeyArgs)  // IDs, or places on a line

typedef struct {
  Points from;
  View keys, old_point, counts, nodes_before;  // the last two for each batch of lanes
  View to, old_index, new_index, point_of_node;
} ArrangeArgs;
DECLARE_REDUCTION(order_count_nodes, ArrangeArgs)
DECLARE_KERNEL(order_arrange_points, ArrangeArgs)

// A launch writes one component back from its slot aside, in the new order, and copies the next to the other slot. The
// first job waits on the cache and the second on memory, so together they take little longer than either.
typedef struct {
  View old_index, aside, field, next;  // the first launch has no field, and the last no next
  int slot, component, next_component;
} PermuteArgs;
DECLARE_KERNEL(order_permute_component, PermuteArgs)

// Between consecutive nodes of one field, and those of another that are listed from `first_listed` on.
typedef struct {
  View list, listed, consecutive;
  int first_listed, components;
} CopyArgs;
DECLARE_KERNEL(order_copy_from_listed, CopyArgs)
DECLARE_KERNEL(order_copy_to_listed, CopyArgs)

typedef struct {
  View nodes, new_index;
} RenameArgs;
DECLARE_KERNEL(rename_nodes, RenameArgs)

// A device moves all the fields at once.
enum { MOST_MOVES = 64 };
typedef struct {
  View old_index, from[MOST_MOVES], to[MOST_MOVES];
  unsigned char components[MOST_MOVES];
  int count;
  bool back;  // to the old indices
} MoveArgs;
DECLARE_KERNEL(order_move_fields, MoveArgs)
