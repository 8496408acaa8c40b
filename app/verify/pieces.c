// Each rank joins the nodes of a slice along x. The nodes at a slice's far edge then pass to the next rank, in turn.
#include <stdlib.h>

#include "app/files/rows.h"
#include "app/verify/joining.h"
#include "app/verify/measures.h"

// The nodes that have not failed: this rank's own in order of x, and then the edge of the earlier slices.
typedef struct {
  BodyNode *nodes;
  int own, count;
  int64_t pieces;
} Slice;

static bool resize(Slice *slice, int count, Status *status) {
  BodyNode *nodes = reallocarray(slice->nodes, (size_t)count + 1, sizeof *nodes);
  if (!nodes) {
    fail(status, STATUS_RUN_FAILED, "out of memory while counting the pieces");
    return false;
  }
  slice->nodes = nodes, slice->count = count;
  return true;
}

static void collect(Rows *rows, FieldList *fields, FieldName field, BodyNode *nodes, size_t offset) {
  const int width = field_specs[field].shape;
  const double *values = rows_collect(rows, field_on_host(fields, field, ACCESS_READ), width, fields->stride);
  for (int row = 0; values && row < rows->count; row++) {
    for (int c = 0; c < width; c++) ((double *)((char *)&nodes[row] + offset))[c] = values[(size_t)row * width + c];
  }
}

static bool gather_slice(Simulation *simulation, Slice *slice, Status *status) {
  FieldList *fields = &simulation->fields;
  const double *x = field_on_host(fields, POSITION, ACCESS_READ);
  Rows rows = rows_plan_by_number(simulation->executor->ranks, x, fields->nodes, 3);
  if (resize(slice, rows.count, status)) {
    BodyNode *nodes = slice->nodes;
    for (int row = 0; row < rows.count; row++) nodes[row] = (BodyNode){0};
    collect(&rows, fields, POSITION, nodes, offsetof(BodyNode, x));
    collect(&rows, fields, MASS, nodes, offsetof(BodyNode, mass));
    collect(&rows, fields, DENSITY, nodes, offsetof(BodyNode, density));
    collect(&rows, fields, MATERIAL, nodes, offsetof(BodyNode, material));
    if (field_exists(fields, BODY)) collect(&rows, fields, BODY, nodes, offsetof(BodyNode, body));
    if (field_exists(fields, DAMAGE)) collect(&rows, fields, DAMAGE, nodes, offsetof(BodyNode, damage));
    for (int row = 0; row < rows.count; row++) {
      BodyNode node = nodes[row];
      if (start_piece(&node, slice->own, &simulation->settings.domain)) nodes[slice->own++] = node;
    }
    slice->pieces = slice->count = slice->own;
  }
  rows_free(&rows);
  return slice->nodes && is_ok(status);
}

static bool is_at_edge(const Slice *slice, int i) {
  return !slice->own || slice->nodes[slice->own - 1].x[0] - slice->nodes[i].x[0] < slice->nodes[i].reach;
}

// The nodes that may reach a later slice, joined among themselves as they are here.
static Slice far_edge(Slice *slice, Status *status) {
  Slice edge = {0};
  BodyNode *nodes = slice->nodes;
  int count = 0;
  for (int i = 0; i < slice->count; i++) count += is_at_edge(slice, i);
  int *place = calloc((size_t)slice->count + 1, sizeof *place);  // from 1, of each piece's first node in the edge
  if (!place) fail(status, STATUS_RUN_FAILED, "out of memory while counting the pieces");
  if (place && resize(&edge, count, status)) {
    for (int i = 0, k = 0; i < slice->count; i++) {
      if (!is_at_edge(slice, i)) continue;
      const int piece = piece_of(nodes, i);
      if (!place[piece]) place[piece] = k + 1;
      edge.nodes[k] = nodes[i], edge.nodes[k++].joined_to = place[piece] - 1;
    }
  }
  free(place);
  return edge;
}

static void pass_edge(Ranks *ranks, Slice *slice, int sender) {
  const bool sends = ranks->rank == sender, receives = ranks->rank == sender + 1;
  const Slice edge = sends ? far_edge(slice, ranks->status) : (Slice){0};
  int64_t count = edge.count;
  if (ranks_sum_integers(ranks, &count, 1) && receives) resize(slice, slice->own + (int)count, ranks->status);
  Leg leg = {sends ? sender + 1 : sender, edge.count, receives ? (int)count : 0};
  if (ranks_exchange(ranks, (Route){&leg, 1}, sizeof(BodyNode), edge.nodes, slice->nodes + slice->own) && receives) {
    for (int i = slice->own; i < slice->count; i++) slice->nodes[i].joined_to += slice->own;
    for (int i = slice->own; i < slice->count; i++) slice->pieces -= join_ahead(slice->nodes, i, 0, slice->own);
  }
  free(edge.nodes);
}

bool measure_pieces(Simulation *simulation, double *pieces, Status *status) {
  Ranks *ranks = simulation->executor->ranks;
  Slice slice = {0};
  if (gather_slice(simulation, &slice, status)) {
    for (int i = 0; i < slice.own; i++) slice.pieces -= join_ahead(slice.nodes, i, i + 1, slice.own);
    for (int sender = 0; sender + 1 < ranks->count && is_ok(status); sender++) pass_edge(ranks, &slice, sender);
  }
  free(slice.nodes);
  *pieces = (double)slice.pieces;
  return ranks_reduce(ranks, pieces, 1, 0);
}
