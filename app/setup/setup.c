#include "app/setup/setup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS_OF_RANK = 64 };

// Smoothing lengths that fit claim about one mean cell a node, however the nodes cluster. The first search costs in
// proportion, so a file's lengths are capped if they claim more than this.
enum { MOST_CELLS_CLAIMED = 32 };

Setup setup_read(Deck *deck, Settings *settings, Ranks *ranks, bool makes_nodes) {
  Setup setup = {deck, settings, ranks, .region_count = deck_count(deck, "region"),
                 .source_count = deck_count(deck, "source")};
  if (!setup.region_count)
    fail(deck->status, STATUS_BAD_INPUT, "%s: the deck needs a [region NAME] section", deck->path);
  setup.regions = deck_allocate(deck, (size_t)setup.region_count * sizeof *setup.regions);
  setup.sources = deck_allocate(deck, (size_t)setup.source_count * sizeof *setup.sources);

  for (int m = 0; m < settings->material_count; m++) settings->is_spare[m] = true;
  Section *section = NULL;
  int64_t sites = 0;
  for (int i = 0; (section = deck_next(deck, "region", section)); i++) {
    setup.regions[i] = region_read(section, i, settings, ranks, makes_nodes);
    settings->has_fixed_velocity |= setup.regions[i].fixed_velocity;
    for (int m = 0; m < settings->material_count; m++)
      settings->is_spare[m] &= deck_entry(section, "material") && setup.regions[i].material != m;
    if (setup.regions[i].file) {
      setup.has_file = true;
      settings->file_mean_h = fmax(settings->file_mean_h, region_mean_h(&setup.regions[i], settings));
    }
    sites += setup.regions[i].sites;
    if (sites > site_limit(ranks))
      deck_fail(section, setup.regions[i].file ? "file" : "nodes", "together the regions pass " SITE_LIMIT_TEXT,
                MAX_NODES);
  }
  for (int i = 0; (section = deck_next(deck, "source", section)); i++) {
    setup.sources[i] = source_read(section, settings->domain.dimension);
  }
  if (is_ok(deck->status)) warn_of_unfit_files(&setup);
  return setup;
}

static bool is_filtered(const Region *region) { return region->where || (region->file && region->takes_space); }

typedef struct {
  const Setup *setup;
  const Region *region;
  NodeVisitor visitor;
  void *context;
  Share wanted;
  int64_t nodes;  // of the region, before the next site
} Visit;

static bool is_removed(const Setup *setup, const Region *region, const double position[3]) {
  for (const Region *later = region + 1; region->overlapped && later < setup->regions + setup->region_count; later++) {
    if (later->takes_space && region_fills(later, &setup->settings->domain, position)) return true;
  }
  return false;
}

static bool visit_if_kept(void *context, int64_t site, Node *node) {
  Visit *visit = context;
  const Setup *setup = visit->setup;
  const Region *region = visit->region;
  const Domain *domain = &setup->settings->domain;
  bool kept = !is_removed(setup, region, node->position);
  kept = kept && (!is_filtered(region) || region_fills(region, domain, node->position));
  // After the filter, so that a box cut from a larger file takes in no nodes from around it.
  if (kept && region_wrap(region, setup->settings, node)) kept = !is_removed(setup, region, node->position);
  const bool wanted = kept && visit->nodes >= visit->wanted.first && visit->nodes < visit->wanted.end;
  visit->nodes += kept;
  return is_ok(setup->deck->status) && (!wanted || visit->visitor(visit->context, site, node));
}

bool setup_visit(const Setup *setup, const Region *region, NodeVisitor visitor, void *context) {
  Visit visit = {setup, region, visitor, context, region->own_nodes, region->nodes_before};
  return region_visit(region, region->own_sites.first, region->own_sites.end, visit_if_kept, &visit);
}

static bool is_overlapped(const Setup *setup, const Region *region) {
  for (int later = region->index + 1; later < setup->region_count; later++) {
    const Region *other = &setup->regions[later];
    bool apart = !other->takes_space;
    for (int axis = 0; axis < setup->settings->domain.dimension; axis++) {
      apart |= other->lo[axis] >= region->hi[axis] || other->hi[axis] <= region->lo[axis];
    }
    if (!apart) return true;
  }
  return false;
}

static int64_t count_nodes(const Setup *setup, const Region *region, Share sites) {
  Visit visit = {setup, region};
  region_visit(region, sites.first, sites.end, visit_if_kept, &visit);
  return visit.nodes;
}

// The nodes may all lie in one rank's share of the sites. So they are counted in blocks of sites, and each rank then
// takes the blocks that hold its even share of the nodes.
static bool count_and_share(const Setup *setup, Region *region) {
  Ranks *ranks = setup->ranks;
  const int own_blocks = ranks->count > 1 ? BLOCKS_OF_RANK : 1, blocks = own_blocks * ranks->count;
  int64_t *counts = calloc(blocks, sizeof *counts);
  if (!counts) return fail(ranks->status, STATUS_RUN_FAILED, "out of memory");
  for (int block = ranks->rank * own_blocks; block < (ranks->rank + 1) * own_blocks; block++)
    counts[block] = count_nodes(setup, region, share_of(region->sites, block, blocks));
  ranks_sum_integers(ranks, counts, blocks);
  for (int block = 0; block < blocks; block++) region->nodes += counts[block];

  const Share own = region->own_nodes = share_of(region->nodes, ranks->rank, ranks->count);
  int64_t before = 0;
  for (int block = 0; block < blocks && before < own.end && own.first < own.end; before += counts[block++]) {
    const Share sites = share_of(region->sites, block, blocks);
    if (before <= own.first) region->own_sites.first = sites.first, region->nodes_before = before;
    region->own_sites.end = sites.end;
  }
  free(counts);
  return is_ok(ranks->status);
}

static uint64_t file_id_offset(const Setup *setup, const Region *region, uint64_t greatest_so_far) {
  const NodeFile *file = region->file;
  for (const Region *earlier = setup->regions; earlier < region; earlier++) {
    bool same_nodes = earlier->file && strcmp(earlier->file->part_paths[0], file->part_paths[0]) == 0;
    for (int axis = 0; axis < 3; axis++)
      same_nodes &= earlier->shift[axis] == region->shift[axis] && earlier->copies[axis] == region->copies[axis];
    if (same_nodes) return earlier->id_offset;
  }
  return file->least_id > greatest_so_far ? 0 : greatest_so_far + 1 - file->least_id;
}

// Files come first, so that they can keep their IDs.
static bool assign_ids(Setup *setup) {
  uint64_t greatest = 0;
  for (int lattices = 0; lattices < 2; lattices++) {
    for (Region *region = setup->regions; region < setup->regions + setup->region_count; region++) {
      if ((region->file == NULL) != lattices) continue;
      region->id_offset = lattices ? greatest : file_id_offset(setup, region, greatest);
      const uint64_t last = lattices ? (uint64_t)region->nodes : region_greatest_id(region);
      if (greatest == UINT64_MAX || last > UINT64_MAX - region->id_offset)
        return deck_fail(region->section, NULL, "a file's ParticleIDs leave no room in 64 bits for this region's");
      if (region->id_offset + last > greatest) greatest = region->id_offset + last;
    }
  }
  setup->greatest_id = greatest;
  return true;
}

bool setup_count(Setup *setup) {
  for (Region *region = setup->regions + 1; region < setup->regions + setup->region_count; region++) {
    if (region->move_to && !placing_find_moved_box(region, setup->ranks)) return false;
  }
  for (Region *region = setup->regions; region < setup->regions + setup->region_count; region++) {
    region->overlapped = is_overlapped(setup, region);
    if (!is_filtered(region) && !region->overlapped) {
      region->nodes = region->sites;
      region->own_nodes = region->own_sites = share_of(region->sites, setup->ranks->rank, setup->ranks->count);
      region->nodes_before = region->own_sites.first;
    } else if (!count_and_share(setup, region)) {
      return false;
    }
    if (region->nodes == 0) {
      return deck_fail(region->section, region->where ? "where" : NULL, "the region has no nodes%s",
                       region->overlapped ? " outside the later regions" : "");
    }
    setup->nodes += region->nodes;
    setup->own_nodes += region->own_nodes.end - region->own_nodes.first;
  }
  return assign_ids(setup);
}

typedef struct {
  Setup *setup;
  const Region *region;
  double cells_claimed;  // a sum of whole numbers, which is the same in any order
  double *streams;       // for each face, the rows that flow in through it
} Survey;

static bool survey_node(void *context, int64_t site, Node *node) {
  (void)site;
  Survey *survey = context;
  Setup *setup = survey->setup;
  if (!region_evaluate(survey->region, setup->settings, node)) return false;
  for (int axis = 0; axis < 3; axis++)
    survey->streams[2 * axis + (node->inflow_step[axis] > 0)] += node->inflow_step[axis] * node->velocity[axis] < 0;
  if (survey->region->file) {
    const double h_over_mean = 1 / (node->inverse_h * region_mean_h(survey->region, setup->settings));
    survey->cells_claimed += rint(pow(h_over_mean, setup->settings->domain.dimension));
  }
  for (Source *source = setup->sources; source < setup->sources + setup->source_count; source++) {
    if (!source_covers(source, &setup->settings->domain, node->position)) continue;
    if (node->inflow_step[0] != 0 || node->inflow_step[1] != 0 || node->inflow_step[2] != 0)
      return deck_fail(source->section, "radius", "it reaches an inflow face, where its energy would keep coming");
    source_add_mass(source, node->mass);
  }
  return true;
}

static void check_inflow(const Setup *setup, double streams[6]) {
  const Domain *domain = &setup->settings->domain;
  Section *section = deck_section(setup->deck, "domain");
  if (!has_any_flow(domain) || !ranks_reduce(setup->ranks, streams, 6, 0)) return;
  for (int face = 0; face < 6; face++) {
    const int axis = face / 2;
    const char *key = deck_entry(section, boundary_keys[axis]) ? boundary_keys[axis] : "boundary";
    if ((face % 2 ? domain->hi_flow : domain->lo_flow)[axis] != FLOW_IN) continue;
    if (streams[face] == 0)
      deck_fail(section, key,
                "nothing flows in at the %s face of %c; a lattice without move_to must touch it, and move away from it",
                face % 2 ? "high" : "low", "xyz"[axis]);
    if (setup->greatest_id > 1ULL << 52) deck_fail(section, key, "inflow needs all ParticleIDs to be at most 2^52");
  }
}

bool setup_survey(Setup *setup) {
  double streams[6] = {0};
  for (Region *region = setup->regions; region < setup->regions + setup->region_count; region++) {
    Survey survey = {setup, region, 0, streams};
    setup_visit(setup, region, survey_node, &survey);
    if (!ranks_agree(setup->ranks)) return false;  // so that any count of ranks reports the same first fault
    if (!region->file) continue;
    ranks_reduce(setup->ranks, &survey.cells_claimed, 1, 0);
    region->caps_lengths = survey.cells_claimed > MOST_CELLS_CLAIMED * (double)region->sites;
  }
  check_inflow(setup, streams);
  for (int i = 0; i < setup->source_count; i++) source_settle(&setup->sources[i], setup->ranks);
  return is_ok(setup->deck->status);
}

void setup_print_files(const Setup *setup, const char *prefix) {
  for (const Region *region = setup->regions; region < setup->regions + setup->region_count; region++) {
    if (!region->file) continue;
    printf("%s%s reads %s, with %s; nothing is converted\n", prefix, region->section->title, region->file->path,
           region->file->units);
  }
}
