// Writing the initial nodes into a simulation's fields.
#include <inttypes.h>

#include "app/files/rows.h"
#include "app/setup/setup.h"
#include "physics/start.h"

typedef struct {
  const Setup *setup;
  const Region *region;
  int64_t stored, region_start, stride;
  uint64_t *ids;
  double *given_density, *given_region;
  double *values[NODE_VALUE_COUNT], *given_pressure;  // NULL where the run has no such field
  int64_t dropped[NODE_VALUE_COUNT];                  // numbers other than 0, in this region
} Filling;

static double *column(FieldList *fields, int index) {
  return field_exists(fields, index) ? field_on_host(fields, index, ACCESS_WRITE) : NULL;
}

static bool lacks_model(const Material *material, FieldName field) {
  if (field == DAMAGE) return material->damage == DAMAGE_NONE;
  if (field == FAILURE_FRACTION) return material->damage != DAMAGE_JOHNSON_COOK;
  return (field == STRESS || field == PLASTIC_STRAIN) && material->strength == STRENGTH_NONE;
}

// A file may hold stress or damage for a node whose material has no such model.
static void drop_unmodelled(Filling *filling, Node *node) {
  const Material *material = &filling->setup->settings->materials[(int)node->material];
  for (int v = 0; filling->region->file && v < NODE_VALUE_COUNT; v++) {
    const FieldName field = node_values[v].field;
    const bool dropped = lacks_model(material, field);
    double *value = node_value(node, &node_values[v]);
    for (int c = 0; dropped && c < (int)field_specs[field].shape; c++) {
      filling->dropped[v] += value[c] != 0;
      value[c] = 0;
    }
  }
}

static void warn_of_dropped(Filling *filling) {
  if (!ranks_sum_integers(filling->setup->ranks, filling->dropped, NODE_VALUE_COUNT)) return;
  for (int v = 0; v < NODE_VALUE_COUNT; filling->dropped[v++] = 0) {
    if (!filling->dropped[v]) continue;
    warn(&filling->setup->deck->warnings, "%s: %s is left out where the material has no %s model",
         filling->region->file->path, field_specs[node_values[v].field].dataset,
         node_values[v].field == DAMAGE             ? "damage"
         : node_values[v].field == FAILURE_FRACTION ? "failure"
                                                    : "strength");
  }
}

static void store_node(Filling *to, Node *node) {
  const Region *region = to->region;
  const int64_t i = to->stored++;
  const uint64_t number = region->own_nodes.first + to->stored - to->region_start;
  to->ids[i] = region->id_offset + (region->file ? node->id : number);
  to->given_density[i] = node->density;
  to->given_region[i] = region->index;
  if (to->given_pressure) to->given_pressure[i] = node->pressure;
  const double ring = ring_length(region->domain, (double[3]){0, fmax(node->position[1], region->spacing / 2)});
  if (node->density == 0) node->density = node->mass / (ring * pow(region->spacing, region->domain->dimension));
  for (int v = 0; v < NODE_VALUE_COUNT; v++) {
    const double *value = node_value(node, &node_values[v]);
    const int width = to->values[v] ? (int)field_specs[node_values[v].field].shape : 0;
    for (int c = 0; c < width; c++) to->values[v][c * to->stride + i] = value[c];
  }
}

static bool fill_node(void *context, int64_t site, Node *node) {
  Filling *filling = context;
  const Setup *setup = filling->setup;
  const Domain *domain = &setup->settings->domain;
  if (!region_evaluate(filling->region, setup->settings, node)) return false;
  for (const Source *source = setup->sources; source < setup->sources + setup->source_count; source++) {
    if (source_covers(source, domain, node->position)) node->energy += source->specific_energy;
  }
  region_jitter(filling->region, domain, site, node);
  drop_unmodelled(filling, node);
  store_node(filling, node);
  return true;
}

// Different files, and places, have different ranges of IDs. Of the regions that read the one at fault, the last is
// named.
static void refuse_id(const Setup *setup, uint64_t id) {
  for (int index = setup->region_count - 1; index >= 0; index--) {
    const Region *region = &setup->regions[index];
    if (!region->file || id < region->id_offset + region->file->least_id ||
        id > region->id_offset + region_greatest_id(region))
      continue;
    deck_fail(region->section, "file",
              "ParticleIDs in %s: duplicate ID %" PRIu64
              "; the file repeats it, or two regions take that node with no shift between them",
              region->file->path,
              region->file->least_id + (id - region->id_offset - region->file->least_id) % region_ids_apart(region));
  }
}

// Sorting brings equal IDs together, on one rank.
static bool refuse_repeated_ids(const Setup *setup, const uint64_t *ids) {
  Rows rows = rows_plan(setup->ranks, ids, (int)setup->own_nodes, 1);
  const uint64_t *sorted = rows_collect(&rows, ids, 1, 0);
  for (int i = 1; sorted && i < rows.count && is_ok(setup->deck->status); i++) {
    if (sorted[i] == sorted[i - 1]) refuse_id(setup, sorted[i]);
  }
  rows_free(&rows);
  return ranks_agree(setup->ranks);
}

static bool fill(const Setup *setup, Simulation *simulation) {
  FieldList *fields = &simulation->fields;
  Filling filling = {.setup = setup,
                     .stride = fields->stride,
                     .ids = identity_on_host(fields, ID, ACCESS_WRITE),
                     .given_density = column(fields, GIVEN_DENSITY),
                     .given_region = column(fields, GIVEN_REGION),
                     .given_pressure = column(fields, GIVEN_PRESSURE)};
  for (int v = 0; v < NODE_VALUE_COUNT; v++) filling.values[v] = column(fields, node_values[v].field);
  if (!is_ok(simulation->executor->status)) return false;

  for (const Region *region = setup->regions; region < setup->regions + setup->region_count; region++) {
    filling.region = region, filling.region_start = filling.stored;
    if (!setup_visit(setup, region, fill_node, &filling)) return false;
    if (filling.stored - filling.region_start < region->own_nodes.end - region->own_nodes.first)
      return deck_fail(region->section, "file", "it changed while it was being read");
    if (region->file) warn_of_dropped(&filling);
  }
  return !setup->has_file || refuse_repeated_ids(setup, filling.ids);  // only a file can repeat one
}

bool setup_start(const Setup *setup, Simulation *simulation) {
  simulation->greatest_id = (double)setup->greatest_id;
  simulation_add_given_fields(simulation, setup->has_file);
  if (!fill(setup, simulation) || !simulation_start(simulation)) return false;
  warn_of_unfit_densities(setup, simulation);
  simulation_remove_given_fields(simulation);
  return ranks_agree(setup->ranks);
}
