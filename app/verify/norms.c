#include "app/verify/norms.h"

#include <stdlib.h>

#include "app/files/rows.h"

const char *const quantity_names[] = {"density", "pressure", "velocity", "energy", "h", "stress", NULL};
static const char *const weights_names[] = {"equal", "cells", NULL};
static const FieldName quantity_fields[] = {DENSITY, PRESSURE, VELOCITY, ENERGY, INVERSE_H, STRESS};

typedef struct {
  int count, stride;
  double time;
  const double *ring_masses;                        // NULL in other geometries
  const double *position, *values[QUANTITY_COUNT];  // the stress is the deviatoric one, and NULL without solids
} Nodes;

Reference reference_read(Section *section, const Settings *settings) {
  int dimension = settings->domain.dimension;
  Reference reference = {.exact = exact_read(section, settings), .range = {-INFINITY, INFINITY}};
  for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
    reference.expressions[quantity] = deck_expression(
        section, quantity_names[quantity], quantity == QUANTITY_VELOCITY ? dimension : 1, VARIABLES_SPACE_TIME);
  reference.where = deck_expression(section, "where", 1, VARIABLES_SPACE_TIME);
  if (deck_use(section, "range", NULL)) deck_vector(section, "range", 2, NULL, reference.range);
  if (reference.range[0] >= reference.range[1]) deck_fail(section, "range", "needs a low x and then a higher one");
  reference.weights = deck_keyword(section, "weights", weights_names, WEIGHTS_EQUAL);
  if (reference.weights == WEIGHTS_CELLS && dimension != 1) deck_fail(section, "weights", "cells needs dimension = 1");
  return reference;
}

bool reference_gives(const Reference *reference, Quantity quantity) {
  const ExactSolution *solution = reference->exact.solution;
  if (reference->expressions[quantity]) return true;
  return solution && (quantity == QUANTITY_STRESS ? solution->gives_stress : quantity != QUANTITY_H);
}

static double normal_stress(const Nodes *nodes, int i) {
  const double *deviatoric = nodes->values[QUANTITY_STRESS];
  return (deviatoric ? deviatoric[i] : 0) - nodes->values[QUANTITY_PRESSURE][i];
}

// The nearest x before this rank's rows and after them. The first and last nodes of all are their own neighbours.
static bool find_neighbors(const Rows *rows, const double *x, double *before, double *after) {
  Ranks *ranks = rows->ranks;
  double own[2] = {rows->count ? x[0] : NAN, rows->count ? x[rows->count - 1] : NAN}, ends[ranks->count][2];
  if (!ranks_gather(ranks, own, ends, sizeof own)) return false;
  *before = own[0], *after = own[1];
  for (int k = 0; k < ranks->rank; k++) *before = isnan(ends[k][1]) ? *before : ends[k][1];
  for (int k = ranks->count - 1; k > ranks->rank; k--) *after = isnan(ends[k][0]) ? *after : ends[k][0];
  return true;
}

// The length inside the range of each node's cell, which runs between the midpoints to its neighbours.
static bool find_cell_lengths(Ranks *ranks, const Nodes *nodes, const double range[2], double *lengths) {
  Rows rows = rows_plan_by_number(ranks, nodes->position, nodes->count, 1);
  double *sorted = rows_collect(&rows, nodes->position, 1, 0), before, beyond;
  if (sorted && find_neighbors(&rows, sorted, &before, &beyond)) {
    for (int row = 0; row < rows.count; row++) {
      const double x = sorted[row], after = row + 1 < rows.count ? sorted[row + 1] : beyond;
      sorted[row] = fmax(0, fmin(range[1], (x + after) / 2) - fmax(range[0], (x + before) / 2));
      before = x;
    }
    rows_return(&rows, sorted, lengths);
  }
  rows_free(&rows);
  return is_ok(ranks->status);
}

static void named_solution_errors(const Exact *exact, const Nodes *nodes, int i, const double position[3],
                                  double errors[QUANTITY_COUNT]) {
  double direction[3], velocity = 0;
  ExactState state = exact_at(exact, position, nodes->time, direction);
  for (int axis = 0; axis < 3; axis++)
    velocity += direction[axis] * nodes->values[QUANTITY_VELOCITY][(size_t)axis * nodes->stride + i];
  errors[QUANTITY_DENSITY] = fabs(nodes->values[QUANTITY_DENSITY][i] - state.density);
  errors[QUANTITY_PRESSURE] = fabs(nodes->values[QUANTITY_PRESSURE][i] - state.pressure);
  errors[QUANTITY_VELOCITY] = fabs(velocity - state.velocity);
  errors[QUANTITY_ENERGY] = fabs(nodes->values[QUANTITY_ENERGY][i] - state.energy);
  errors[QUANTITY_STRESS] = fabs(normal_stress(nodes, i) - state.stress);
}

static double expression_error(Expression *expression, Quantity quantity, const Nodes *nodes, int i,
                               const double position[3]) {
  const double *exact = expression_evaluate(expression, position, nodes->time);
  if (quantity == QUANTITY_STRESS) return fabs(normal_stress(nodes, i) - exact[0]);
  double error = 0;
  for (int component = 0; component < expression_count(expression); component++) {
    double value = nodes->values[quantity][(size_t)component * nodes->stride + i];
    error = hypot(error, (quantity == QUANTITY_H ? 1 / value : value) - exact[component]);
  }
  return error;
}

// Returns false if `where` leaves the node out.
static bool node_errors(const Reference *reference, const Nodes *nodes, int i, double errors[QUANTITY_COUNT]) {
  double position[3];
  for (int axis = 0; axis < 3; axis++) position[axis] = nodes->position[(size_t)axis * nodes->stride + i];
  double kept = reference->where ? expression_evaluate(reference->where, position, nodes->time)[0] : 1;
  if (kept == 0) return false;
  for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) errors[quantity] = NAN;
  if (isnan(kept)) return true;
  if (reference->exact.solution) named_solution_errors(&reference->exact, nodes, i, position, errors);
  for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
    if (reference->expressions[quantity])
      errors[quantity] = expression_error(reference->expressions[quantity], quantity, nodes, i, position);
  return true;
}

// Sums and then maxima, as ranks_reduce takes them. MPI's maximum may drop a NaN, so those are counted.
typedef struct {
  double weight, in_range, l1[QUANTITY_COUNT], l2[QUANTITY_COUNT], nans_in_range[QUANTITY_COUNT];
  double largest[QUANTITY_COUNT];
} ErrorSums;

// The weight is squared in L2, as in Spheral. With equal weights that is the usual root mean square.
static ErrorSums sum_errors(const Reference *reference, const Nodes *nodes, const double *lengths) {
  ErrorSums sums = {0};
  for (int i = 0; i < nodes->count; i++) {
    bool in_range = nodes->position[i] >= reference->range[0] && nodes->position[i] <= reference->range[1];
    double weight = lengths ? lengths[i] : in_range, errors[QUANTITY_COUNT];
    if ((weight == 0 && !in_range) || !node_errors(reference, nodes, i, errors)) continue;
    const double share = nodes->ring_masses ? nodes->ring_masses[i] : 1;
    sums.weight += share * weight, sums.in_range += in_range;
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
      const double error = errors[quantity];
      sums.l1[quantity] += share * weight * error;
      sums.l2[quantity] += share * weight * error * weight * error;
      sums.nans_in_range[quantity] += in_range && isnan(error);
      if (in_range) sums.largest[quantity] = fmax(sums.largest[quantity], error);
    }
  }
  return sums;
}

static bool combine_sums(Ranks *ranks, ErrorSums sums, double norms[QUANTITY_COUNT][NORM_COUNT]) {
  if (!ranks_reduce(ranks, (double *)&sums, offsetof(ErrorSums, largest) / sizeof(double), QUANTITY_COUNT))
    return false;
  for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
    norms[quantity][NORM_L1] = sums.l1[quantity] / sums.weight;
    norms[quantity][NORM_L2] = sqrt(sums.l2[quantity] / sums.weight);
    norms[quantity][NORM_LINF] = sums.in_range > 0 && sums.nans_in_range[quantity] == 0 ? sums.largest[quantity] : NAN;
  }
  return true;
}

bool measure_norms(const Reference *reference, Simulation *simulation, double norms[QUANTITY_COUNT][NORM_COUNT],
                   Status *status) {
  FieldList *fields = &simulation->fields;
  Nodes nodes = {.count = fields->nodes, .stride = fields->stride, .time = simulation->time};
  nodes.position = field_on_host(fields, POSITION, ACCESS_READ);
  if (simulation->settings.domain.rings) nodes.ring_masses = field_on_host(fields, MASS, ACCESS_READ);
  if (!nodes.position) return false;
  for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
    if (!field_exists(fields, quantity_fields[quantity])) continue;
    nodes.values[quantity] = field_on_host(fields, quantity_fields[quantity], ACCESS_READ);
    if (!nodes.values[quantity]) return false;
  }
  Ranks *ranks = simulation->executor->ranks;
  double *lengths = NULL;
  if (reference->weights == WEIGHTS_CELLS) {
    lengths = calloc((size_t)nodes.count + 1, sizeof *lengths);
    if (!lengths) return fail(status, STATUS_RUN_FAILED, "out of memory while measuring the error norms");
  }
  const bool measured = (!lengths || find_cell_lengths(ranks, &nodes, reference->range, lengths)) &&
                        combine_sums(ranks, sum_errors(reference, &nodes, lengths), norms);
  free(lengths);
  return measured;
}
