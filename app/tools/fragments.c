// `sph fragments SNAPSHOT`: a row of CSV for each piece. See docs/output.md.
#include <stdlib.h>
#include <string.h>

#include "app/commands.h"
#include "app/snapshot/datasets.h"
#include "app/tools/snapshot_file.h"
#include "app/verify/joining.h"

static const FieldName fields_read[] = {POSITION, VELOCITY, MASS, DENSITY, MATERIAL, BODY, DAMAGE};

typedef struct {
  Domain domain;  // only its dimension and geometry
  int count;
  Table of[FIELD_COUNT];  // zeros for a dataset that the file lacks
  char *material_names;   // one a line, or NULL
} Body;

typedef struct {
  double x;
  int row;
} Place;

typedef struct {
  double mass, moment[3], momentum[3], material;
  int nodes, first_row;
} Fragment;

static double number_at(const Body *body, FieldName field, int row, int component) {
  const Table *table = &body->of[field];
  const size_t at = row * table->columns + component;
  if (!table->values) return 0;
  if (table->kind == NUMBER_REAL) return ((double *)table->values)[at];
  return table->kind == NUMBER_SIGNED ? (double)((int64_t *)table->values)[at]
                                      : (double)((uint64_t *)table->values)[at];
}

static void check_numbers(const Body *body, FieldName field, Hdf5File *file) {
  const bool is_positive = field == MASS || field == DENSITY;
  for (int row = 0; row < body->count && is_ok(file->status); row++) {
    for (int c = 0; c < (int)field_specs[field].shape; c++) {
      const double number = number_at(body, field, row, c);
      if (isfinite(number) && (number > 0 || !is_positive)) continue;
      fail(file->status, STATUS_BAD_INPUT, "%s in %s: row %d holds %g, and must be a %s number", dataset_name(field),
           file->path, row, number, is_positive ? "positive" : "finite");
    }
  }
}

static bool read_body(Body *body, const char *path, Status *status) {
  double time;
  Hdf5File file = snapshot_open(path, &time, &body->domain.dimension, status);
  double rings = 0;
  body->domain.rings = hdf5_read_attribute(&file, "/Header", "Axisymmetric", 1, &rings) && rings != 0;
  for (size_t k = 0; k < sizeof fields_read / sizeof *fields_read && is_ok(status); k++) {
    const FieldName field = fields_read[k];
    if ((field == DAMAGE || field == MATERIAL || field == BODY) && !hdf5_has(&file, NODE_PATH(dataset_name(field))))
      continue;
    if (!snapshot_read_field(&file, field, &body->of[field], &body->of[POSITION])) break;
    if (body->of[field].rows > INT_MAX) fail(status, STATUS_BAD_INPUT, "%s has over %d nodes", path, INT_MAX);
    body->count = (int)body->of[field].rows;
    check_numbers(body, field, &file);
  }
  if (is_ok(status) && hdf5_has(&file, "/RunInfo/Materials"))
    body->material_names = hdf5_read_text(&file, "/RunInfo/Materials");
  hdf5_close(&file);
  return is_ok(status);
}

static int along_x(const void *first, const void *second) {
  const Place *a = first, *b = second;
  return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : a->row - b->row;
}

// Leaves out the nodes that have failed, and returns the count of the rest.
static int join_nodes(const Body *body, Place *places, BodyNode *nodes) {
  for (int row = 0; row < body->count; row++) places[row] = (Place){number_at(body, POSITION, row, 0), row};
  qsort(places, body->count, sizeof *places, along_x);
  int whole = 0;
  for (int k = 0; k < body->count; k++) {
    const int row = places[k].row;
    nodes[whole] = (BodyNode){.mass = number_at(body, MASS, row, 0),
                              .density = number_at(body, DENSITY, row, 0),
                              .material = number_at(body, MATERIAL, row, 0),
                              .body = number_at(body, BODY, row, 0),
                              .damage = number_at(body, DAMAGE, row, 0)};
    for (int axis = 0; axis < 3; axis++) nodes[whole].x[axis] = number_at(body, POSITION, row, axis);
    if (start_piece(&nodes[whole], whole, &body->domain)) places[whole++] = places[k];
  }
  for (int i = 0; i < whole; i++) join_ahead(nodes, i, i + 1, whole);
  return whole;
}

static void add_node(Fragment *fragment, const BodyNode *node, const Body *body, int row) {
  if (!fragment->nodes++ || row < fragment->first_row) fragment->first_row = row;
  fragment->material = node->material;
  fragment->mass += node->mass;
  for (int axis = 0; axis < 3; axis++) {
    fragment->moment[axis] += node->mass * node->x[axis];
    fragment->momentum[axis] += node->mass * number_at(body, VELOCITY, row, axis);
  }
}

static int heaviest_first(const void *first, const void *second) {
  const Fragment *a = first, *b = second;
  return a->mass != b->mass ? (a->mass < b->mass) - (a->mass > b->mass) : a->first_row - b->first_row;
}

// Its name, which a spreadsheet must take as text; or its number, if the file has no name for it.
static void print_material(const char *names, double material) {
  for (int line = 0; names && line < material; line++) names = strchr(names, '\n') ? strchr(names, '\n') + 1 : NULL;
  const size_t length = names && material >= 0 ? strcspn(names, "\n") : 0;
  if (!length) {
    printf("%.17g", material);
    return;
  }
  const bool quoted = strcspn(names, ",\"\r") < length;
  if (quoted) putchar('"');
  if (strchr("=+-@\t\r", *names)) putchar('\'');
  for (size_t k = 0; k < length; k++) printf(names[k] == '"' ? "\"%c" : "%c", names[k]);
  if (quoted) putchar('"');
}

static void print_fragments(const Body *body, const Fragment *fragments) {
  puts("mass,nodes,x,y,z,velocity_x,velocity_y,velocity_z,material");
  for (const Fragment *fragment = fragments; fragment->nodes; fragment++) {
    printf("%.17g,%d,", fragment->mass, fragment->nodes);
    for (int axis = 0; axis < 3; axis++) printf("%.17g,", fragment->moment[axis] / fragment->mass);
    for (int axis = 0; axis < 3; axis++) printf("%.17g,", fragment->momentum[axis] / fragment->mass);
    print_material(body->material_names, fragment->material);
    putchar('\n');
  }
}

static void list_fragments(const Body *body, Status *status) {
  const size_t room = (size_t)body->count + 1;
  Place *places = calloc(room, sizeof *places);
  BodyNode *nodes = calloc(room, sizeof *nodes);
  Fragment *fragments = calloc(room, sizeof *fragments);
  if (places && nodes && fragments) {
    const int whole = join_nodes(body, places, nodes);
    for (int i = 0; i < whole; i++) add_node(&fragments[piece_of(nodes, i)], &nodes[i], body, places[i].row);
    qsort(fragments, whole, sizeof *fragments, heaviest_first);
    print_fragments(body, fragments);
    if (finish_printing(status) && whole < body->count)
      fprintf(stderr, "%d of the %d nodes have failed, and are in no fragment\n", body->count - whole, body->count);
  } else {
    fail(status, STATUS_RUN_FAILED, "out of memory while finding the fragments");
  }
  free(places), free(nodes), free(fragments);
}

bool fragments_command(int argc, char **argv, Status *status) {
  if (argc != 2 || argv[1][0] == '-') return fail(status, STATUS_BAD_INPUT, "usage: sph fragments SNAPSHOT > FILE");
  Body body = {0};
  if (read_body(&body, argv[1], status)) list_fragments(&body, status);
  for (FieldName field = 0; field < FIELD_COUNT; field++) free(body.of[field].values);
  free(body.material_names);
  return is_ok(status);
}
