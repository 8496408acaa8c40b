// A sum is off by nature at a free surface, at a jump and among jittered nodes. So no node is judged alone: a region is
// at fault if a large share of its nodes are off in the same direction.
#include <inttypes.h>

#include "app/setup/setup.h"
#include "physics/start.h"

// The kinds of node that a rule may judge.
enum {
  SUMMED = 1,
  SUMMED_FROM_FILE = 2,
  INTEGRATED_FROM_FILE = 4,  // a lattice's masses fit by construction
  PRESSURE_AT_KEY = 8,       // summed, from a file, with an energy from both `pressure` and `density`
  OWN_DENSITY = 16,          // from a file without `density`; its starting density is held against rho0
  STRETCHED = 32,            // summed, in cells that are over twice as long as they are wide
};

typedef struct {
  unsigned kinds;
  double factor;  // on the expected density; below 1 for one that falls short
  double share;   // of the region's nodes
} Rule;

// A region gets the warning of the first rule that it breaks.
static const Rule rules[] = {
    {OWN_DENSITY, 2, 0.9},
    {OWN_DENSITY, 0.5, 0.9},
    {SUMMED, 1.1, 0.7},
    {SUMMED, 1.05, 0.9},
    {STRETCHED, 1.15, 0.5},
    {INTEGRATED_FROM_FILE, 1.25, 0.5},
    {SUMMED | INTEGRATED_FROM_FILE, 0.6, 0.9},
    {SUMMED_FROM_FILE, 0.95, 0.9},
    {PRESSURE_AT_KEY, 1.1, 0.1},
    {PRESSURE_AT_KEY, 0.9, 0.1},
};
enum { RULE_COUNT = sizeof rules / sizeof *rules };

static bool is_stretched(const Region *region, int dimension) {
  double shortest = INFINITY, longest = 0;
  for (int axis = 0; axis < dimension; axis++)
    shortest = fmin(shortest, region->cell_size[axis]), longest = fmax(longest, region->cell_size[axis]);
  return longest > 2 * shortest;
}

static unsigned kinds_of(const Region *region, const Material *material, int dimension) {
  const bool summed = material->density_update != DENSITY_INTEGRATE;
  if (!region->file && !summed) return 0;
  if (!region->file) return is_stretched(region, dimension) ? SUMMED | STRETCHED : SUMMED;
  unsigned kinds = summed ? SUMMED | SUMMED_FROM_FILE : INTEGRATED_FROM_FILE;
  if (summed && region->density && region->pressure) kinds |= PRESSURE_AT_KEY;
  return region->density ? kinds : kinds | OWN_DENSITY;
}

// The nodes that break a rule: how many, and the worst, whose ratio to the expected value is farthest from 1.
typedef struct {
  int64_t count;
  uint64_t id;
  double value, expected, grade;
} Tally;

// Ratios within about half a percent tie, and the least ID wins, so that round-off does not choose the node.
#define GRADES_PER_E_FOLD 200

static void merge(Tally *tally, Tally other) {
  if (other.count == 0) return;
  const int64_t count = tally->count + other.count;
  if (tally->count == 0 || other.grade > tally->grade || (other.grade == tally->grade && other.id < tally->id))
    *tally = other;
  tally->count = count;
}

// It does not depend on how the ranks share the nodes.
static Tally tally_combine(Tally own, Ranks *ranks) {
  Tally all[ranks->count];
  if (!ranks_gather(ranks, &own, all, sizeof own)) return (Tally){0};
  for (int rank = 1; rank < ranks->count; rank++) merge(&all[0], all[rank]);
  return all[0];
}

static void judge(const Rule *rule, Tally *tally, uint64_t id, double density, double expected) {
  const double bound = rule->factor * expected;
  if (expected > 0 && (rule->factor > 1 ? density > bound : density < bound))
    merge(tally, (Tally){1, id, density, expected, rint(GRADES_PER_E_FOLD * fabs(log(density / expected)))});
}

static const char *consequence(const Setup *setup, const Region *region, const Rule *rule) {
  const bool integrated =
      region->material >= 0 && setup->settings->materials[region->material].density_update == DENSITY_INTEGRATE;
  if (rule->kinds == OWN_DENSITY) return "the material starts far from rest";
  if (integrated || rule->kinds == INTEGRATED_FROM_FILE) return "the forces will be off";
  return region->pressure ? "it starts at the sum, and so not at the stated pressure" : "it starts at the sum";
}

static const char *remedy(const Region *region, const Rule *rule) {
  if (rule->kinds == OWN_DENSITY) return "give the material in the file's units, or rescale the file";
  if (region->file && region->density) return "leave density out, or rescale the file's Masses";
  if (region->file) return "check the file's Masses, units and dimension";
  if (rule->factor < 1) return "make the region more nodes thick, or set density_update = integrate";
  if (region->jitter > 0) return "lower jitter, choose nodes so that the cells are near cubes, or raise nodes_per_h";
  return "choose nodes so that the cells are near cubes and like their neighbours in mass, or raise nodes_per_h";
}

static void warn_of_region(const Setup *setup, const Region *region, const Tally own[RULE_COUNT]) {
  for (const Rule *rule = rules; rule < rules + RULE_COUNT; rule++) {
    const Tally off = tally_combine(own[rule - rules], setup->ranks);
    if ((double)off.count <= rule->share * (double)region->nodes) continue;
    const bool of_rho0 = rule->kinds == OWN_DENSITY;
    warn(&setup->deck->warnings,
         "%s: the %s is %s %g times %s at %" PRId64 " of %" PRId64 " nodes, at worst %.3g for %.3g at ID %" PRIu64
         "; %s; %s",
         region->section->title, of_rho0 ? "density" : "summed density", rule->factor > 1 ? "over" : "under",
         rule->factor, of_rho0 ? "rho0" : "the stated one", off.count, region->nodes, off.value, off.expected, off.id,
         consequence(setup, region, rule), remedy(region, rule));
    return;
  }
}

void warn_of_unfit_densities(const Setup *setup, Simulation *simulation) {
  FieldList *fields = &simulation->fields;
  const uint64_t *ids = identity_on_host(fields, ID, ACCESS_READ);
  const double *densities = field_on_host(fields, DENSITY, ACCESS_READ);
  const double *sums = setup->has_file ? field_on_host(fields, SUMMED_DENSITY, ACCESS_READ) : densities;
  const double *stated = field_on_host(fields, GIVEN_DENSITY, ACCESS_READ);
  const double *regions = field_on_host(fields, GIVEN_REGION, ACCESS_READ);
  const double *materials = field_on_host(fields, MATERIAL, ACCESS_READ);
  Tally(*tallies)[RULE_COUNT] = deck_allocate(setup->deck, setup->region_count * sizeof *tallies);
  if (!is_ok(setup->deck->status)) return;
  for (int i = 0; i < fields->nodes; i++) {
    const int r = (int)regions[i];
    const Material *material = &setup->settings->materials[(int)materials[i]];
    const unsigned kinds = kinds_of(&setup->regions[r], material, setup->settings->domain.dimension);
    for (int k = 0; k < RULE_COUNT; k++) {
      if (!(rules[k].kinds & kinds)) continue;
      const bool of_rho0 = rules[k].kinds == OWN_DENSITY;
      judge(&rules[k], &tallies[r][k], ids[i], of_rho0 ? densities[i] : sums[i], of_rho0 ? material->rho0 : stated[i]);
    }
  }
  for (int r = 0; r < setup->region_count; r++) warn_of_region(setup, &setup->regions[r], tallies[r]);
}
