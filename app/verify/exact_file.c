// The exact solution as numbers, so that scripts/plot need not solve the problems a second time.
#include <string.h>

#include "app/files/json_file.h"
#include "app/files/rows.h"
#include "app/verify/norms.h"
#include "app/verify/verify.h"

enum { POINTS = 2000 };
#define GOLDEN_RATIO 1.618033988749895

// What the file needs to know of the nodes of all ranks.
typedef struct {
  double first, last;  // of the named solution's distance
  int count;
  double positions[POINTS][3];
} Survey;

static json_t *numbers(const double *values, int count) {
  json_t *array = json_array();
  for (int i = 0; i < count; i++) json_array_append_new(array, number_or_null(values[i]));
  return array;
}

static void append(json_t *columns, const char *name, json_t *value) {
  if (!json_object_get(columns, name)) json_object_set_new(columns, name, json_array());
  json_array_append_new(json_object_get(columns, name), value);
}

static bool survey_distances(const Exact *exact, Simulation *simulation, const double *positions, Survey *survey) {
  const FieldList *fields = &simulation->fields;
  const bool radial = exact->solution->radial;
  double first = radial ? 0 : INFINITY, last = -INFINITY;
  for (int i = 0; i < fields->nodes; i++) {
    double distance = 0;
    for (int axis = exact->first_axis; axis < exact->first_axis + exact->geometry; axis++) {
      double offset = positions[(size_t)axis * fields->stride + i] - exact->center[axis];
      if (exact->period[axis] > 0) offset = remainder(offset, exact->period[axis]);
      distance = radial ? hypot(distance, offset) : offset;
    }
    first = fmin(first, distance);
    last = fmax(last, distance);
  }
  double maxima[] = {-first, last};
  if (!ranks_reduce(simulation->executor->ranks, maxima, 0, 2)) return false;
  survey->first = -maxima[0], survey->last = maxima[1];
  return true;
}

// One node from each run of IDs, at a place in it that varies so that the samples do not line up on a lattice.
static bool survey_positions(Simulation *simulation, const double *positions, Survey *survey) {
  FieldList *fields = &simulation->fields;
  Ranks *ranks = simulation->executor->ranks;
  Rows rows = rows_plan(ranks, identity_on_host(fields, ID, ACCESS_READ), fields->nodes, 3);
  const double *sorted = rows_collect(&rows, positions, 3, fields->stride);
  survey->count = simulation->nodes < POINTS ? (int)simulation->nodes : POINTS;
  for (int point = 0; sorted && point < survey->count; point++) {
    const int64_t start = simulation->nodes * point / survey->count,
                  end = simulation->nodes * (point + 1) / survey->count;
    const int64_t row = start + (int64_t)(fmod(point * GOLDEN_RATIO, 1) * (double)(end - start)) - rows.first;
    if (row >= 0 && row < rows.count) memcpy(survey->positions[point], &sorted[3 * row], sizeof(double[3]));
  }
  rows_free(&rows);
  return ranks_reduce(ranks, (double *)survey->positions, 3 * survey->count, 0);
}

// The named solution along its distance, as far as the nodes reach.
static json_t *curve(const Exact *exact, const Survey *survey, double time) {
  const bool radial = exact->solution->radial;
  json_t *columns = json_pack("{si si so}", "radial_axes", radial ? exact->geometry : 0, "first_axis",
                              exact->first_axis, "center", numbers(exact->center, 3));
  for (int point = 0; point < POINTS; point++) {
    const double distance = survey->first + (survey->last - survey->first) * point / (POINTS - 1);
    const ExactState state = exact->solution->state(exact->problem, distance, time);
    append(columns, "distance", number_or_null(distance));
    append(columns, quantity_names[QUANTITY_DENSITY], number_or_null(state.density));
    append(columns, quantity_names[QUANTITY_PRESSURE], number_or_null(state.pressure));
    append(columns, quantity_names[QUANTITY_VELOCITY], number_or_null(state.velocity));
    append(columns, quantity_names[QUANTITY_ENERGY], number_or_null(state.energy));
  }
  return columns;
}

// The expressions at some of the nodes that `where` keeps.
static json_t *samples(const Reference *reference, const Survey *survey, double time) {
  json_t *columns = json_object();
  for (int point = 0; point < survey->count; point++) {
    const double *position = survey->positions[point];
    if (reference->where && expression_evaluate(reference->where, position, time)[0] == 0) continue;
    append(columns, "position", numbers(position, 3));
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
      Expression *expression = reference->expressions[quantity];
      if (!expression) continue;
      const double *values = expression_evaluate(expression, position, time);
      append(columns, quantity_names[quantity],
             quantity == QUANTITY_VELOCITY ? numbers(values, expression_count(expression)) : number_or_null(values[0]));
    }
  }
  return columns;
}

static void save(const char *folder, const Reference *reference, const Survey *survey, double time, Status *status) {
  json_t *root = json_pack("{so}", "time", number_or_null(time));
  if (reference->exact.solution) json_object_set_new(root, "curve", curve(&reference->exact, survey, time));
  if (survey->count) json_object_set_new(root, "samples", samples(reference, survey, time));
  json_file_write(folder, EXACT_FILE, root, JSON_COMPACT, status);
}

bool exact_file_write(const Reference *reference, Simulation *simulation, const char *folder, Status *status) {
  bool any_expression = false;
  for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
    any_expression = any_expression || reference->expressions[quantity];
  if (!any_expression && !reference->exact.solution) return true;
  Survey survey = {0};
  const double *positions = field_on_host(&simulation->fields, POSITION, ACCESS_READ);
  if (!positions) return false;
  if (reference->exact.solution && !survey_distances(&reference->exact, simulation, positions, &survey)) return false;
  if (any_expression && !survey_positions(simulation, positions, &survey)) return false;
  Ranks *ranks = simulation->executor->ranks;
  if (ranks->rank == 0) save(folder, reference, &survey, simulation->time, status);
  return ranks_agree(ranks);
}
