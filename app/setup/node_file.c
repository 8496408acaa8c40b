#include "app/setup/node_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/setup/file_part.h"
#include "app/setup/share.h"

enum { MAX_PARTS = 100000, PARTICLE_TYPES = 7 };

static const char *const unit_names[UNIT_COUNT] = {"Unit length in cgs (U_L)", "Unit mass in cgs (U_M)",
                                                   "Unit time in cgs (U_t)"};

static bool close_part(const NodeFile *file, FilePart *part) {
  const Status *status = part->file.status;
  part_close(part);
  if (status->code == STATUS_BAD_INPUT) deck_fail(file->section, "file", "%s", status->message);
  if (!is_ok(status)) fail(file->section->deck->status, status->code, "%s", status->message);
  return is_ok(file->section->deck->status);
}

static const char *show_numbers(Deck *deck, FilePart *part, const char *group, const char *name) {
  double values[MOST_ATTRIBUTE_VALUES];
  const int count = part_numbers(part, group, name, values);
  const char *text = count ? deck_format(deck, "%g", values[0]) : NULL;
  for (int i = 1; i < count; i++) text = deck_format(deck, "%s, %g", text, values[i]);
  return text;
}

static const char *describe_box(Deck *deck, FilePart *part) {
  const char *lo = show_numbers(deck, part, "/Header", "DomainMin"),
             *hi = show_numbers(deck, part, "/Header", "DomainMax");
  if (lo && hi) return deck_format(deck, "the file's box runs from %s to %s", lo, hi);
  const char *size = show_numbers(deck, part, "/Header", "BoxSize");
  return size ? deck_format(deck, "the file's box runs from 0 to BoxSize = %s", size) : "the file has no BoxSize";
}

static void read_sides(NodeFile *file, FilePart *part) {
  double lo[MOST_ATTRIBUTE_VALUES] = {0}, hi[MOST_ATTRIBUTE_VALUES] = {0};
  if (!part_numbers(part, "/Header", "DomainMax", hi) || !part_numbers(part, "/Header", "DomainMin", lo))
    file->has_one_side = part_numbers(part, "/Header", "BoxSize", hi) == 1;
  for (int axis = 0; axis < 3; axis++) file->sides[axis] = file->has_one_side ? hi[0] : hi[axis] - lo[axis];
}

static const char *describe_units(Deck *deck, FilePart *part) {
  const char *length = show_numbers(deck, part, "/Units", unit_names[0]),
             *mass = show_numbers(deck, part, "/Units", unit_names[1]),
             *time = show_numbers(deck, part, "/Units", unit_names[2]);
  if (!length && !mass && !time) return "no stated units";
  return deck_format(deck, "units of %s cm, %s g and %s s", length ? length : "?", mass ? mass : "?",
                     time ? time : "?");
}

static const char *read_own_materials(Deck *deck, FilePart *part) {
  const char *path = "/RunInfo/Materials";
  char *text = hdf5_has(&part->file, path) ? hdf5_read_text(&part->file, path) : NULL;
  if (text) deck_own(deck, text, free);
  return text;
}

// The other parts' names differ from BASE.N.hdf5 in N alone.
static void name_parts(NodeFile *file, double count) {
  Deck *deck = file->section->deck;
  const char *extension = strrchr(file->path, '.'), *number = extension;
  while (number && number > file->path && strchr("0123456789", number[-1])) number--;
  const bool numbered = number != extension && number > file->path && number[-1] == '.';
  if (count > MAX_PARTS || (count > 1 && !(numbered && strtod(number, NULL) < count))) {
    deck_fail(file->section, "file",
              "NumFilesPerSnapshot in %s is %g, so its name must be BASE.N.hdf5 with N below that, "
              "and there may be at most %d parts",
              file->path, count, MAX_PARTS);
    return;
  }
  file->part_count = count > 1 ? (int)count : 1;
  file->part_paths = deck_allocate(deck, (size_t)file->part_count * sizeof *file->part_paths);
  file->part_rows = deck_allocate(deck, (size_t)file->part_count * sizeof *file->part_rows);
  for (int p = 0; p < file->part_count; p++) {
    file->part_paths[p] =
        count > 1 ? deck_format(deck, "%.*s%d%s", (int)(number - file->path), file->path, p, extension) : file->path;
  }
}

static void warn_of_header(const NodeFile *file, FilePart *part) {
  double totals[MOST_ATTRIBUTE_VALUES] = {0};
  part_numbers(part, "/Header", "NumPart_Total", totals);
  for (int type = 1; type < PARTICLE_TYPES; type++) {
    if (totals[type] > 0 || hdf5_has(&part->file, deck_format(file->section->deck, "/PartType%d/Coordinates", type)))
      warn(&file->section->deck->warnings, "%s: PartType%d is left out; only PartType0 is read", file->path, type);
  }
  const double redshift = part_first_number(part, "/Header", "Redshift", 0);
  if (redshift != 0)
    warn(&file->section->deck->warnings, "%s: Redshift is %g, and comoving values are not converted", file->path,
         redshift);
}

// Returns the count of nodes that the header states, or NAN.
static double read_named_part(NodeFile *file) {
  Deck *deck = file->section->deck;
  FilePart part;
  Status status = {0};
  part_open(&part, file->path, file->settings, &status);
  file->box = describe_box(deck, &part);
  file->units = describe_units(deck, &part);
  file->material_names = read_own_materials(deck, &part);
  file->states_dimension = part_first_number(&part, "/Header", "Dimension", 0) != 0;
  read_sides(file, &part);
  // This program's snapshots hold ones whatever the deck's units.
  for (int u = 0; u < UNIT_COUNT && !file->material_names; u++)
    file->cgs_units[u] = part_first_number(&part, "/Units", unit_names[u], 0);
  warn_of_header(file, &part);
  const double parts = part_first_number(&part, "/Header", "NumFilesPerSnapshot", 1);
  const double low = part_first_number(&part, "/Header", "NumPart_Total", NAN);
  const double high = part_first_number(&part, "/Header", "NumPart_Total_HighWord", 0);
  if (close_part(file, &part)) name_parts(file, parts);
  return low + 0x1p32 * high;
}

static bool open_each_part(NodeFile *file, Ranks *ranks) {
  enum { NO_VELOCITY, NO_ENERGY, ENTROPY, LACKS };
  int64_t parts_with[LACKS] = {0};
  for (int p = 0; p < file->part_count; p++) {
    if (p % ranks->count != ranks->rank) continue;
    FilePart part;
    Status status = {0};
    if (part_open(&part, file->part_paths[p], file->settings, &status) && part.rows > 0) {
      file->part_rows[p] = part.rows;
      parts_with[NO_VELOCITY] += !part_has(&part, VELOCITY);
      parts_with[part.holds_entropy ? ENTROPY : NO_ENERGY] += !part_has(&part, ENERGY);
    }
    if (!close_part(file, &part)) return false;
  }
  ranks_sum_integers(ranks, parts_with, LACKS);
  file->without_velocity = parts_with[NO_VELOCITY] > 0;
  if (parts_with[NO_ENERGY]) file->without_energy = "has no InternalEnergy";
  if (parts_with[ENTROPY]) file->without_energy = "sets Flag_Entropy_ICs, so its InternalEnergy is entropy";
  return ranks_sum_integers(ranks, file->part_rows, file->part_count);
}

static bool measure_parts(NodeFile *file, double stated_rows, Ranks *ranks) {
  if (!open_each_part(file, ranks)) return false;
  for (int p = 0; p < file->part_count; p++) {
    file->rows += file->part_rows[p];
    if (file->rows > site_limit(ranks))
      return deck_fail(file->section, "file", "Coordinates in %s: more nodes than " SITE_LIMIT_TEXT, file->path,
                       MAX_NODES);
  }
  if (file->part_count > 1 && !isnan(stated_rows) && stated_rows != (double)file->rows) {
    return deck_fail(file->section, "file",
                     "NumPart_Total in %s, with its high word, is %.0f, but the %d parts' Coordinates hold %" PRId64
                     " nodes",
                     file->path, stated_rows, file->part_count, file->rows);
  }
  return file->rows > 0 || deck_fail(file->section, "file", "%s has no nodes in /PartType0/Coordinates", file->path);
}

typedef struct {
  Node least, greatest;  // in ID, material and position, each by itself
  char flattened[32];
} Bounds;

static void widen(Bounds *bounds, const Node *least, const Node *greatest) {
  if (least->id < bounds->least.id) bounds->least.id = least->id;
  if (greatest->id > bounds->greatest.id) bounds->greatest.id = greatest->id;
  bounds->least.material = fmin(bounds->least.material, least->material);
  bounds->greatest.material = fmax(bounds->greatest.material, greatest->material);
  for (int axis = 0; axis < 3; axis++) {
    bounds->least.position[axis] = fmin(bounds->least.position[axis], least->position[axis]);
    bounds->greatest.position[axis] = fmax(bounds->greatest.position[axis], greatest->position[axis]);
  }
}

static bool widen_to_node(void *bounds, int64_t row, Node *node) {
  (void)row;
  widen(bounds, node, node);
  return true;
}

static bool find_bounds(NodeFile *file, Ranks *ranks) {
  Bounds bounds = {{.id = UINT64_MAX, .position = {INFINITY, INFINITY, INFINITY}, .material = INFINITY},
                   {.position = {-INFINITY, -INFINITY, -INFINITY}, .material = -INFINITY}};
  const Share own = share_of(file->rows, ranks->rank, ranks->count);
  node_file_visit(file, own.first, own.end, widen_to_node, &bounds);
  if (file->flattened) snprintf(bounds.flattened, sizeof bounds.flattened, "%s", file->flattened);
  Bounds *all = deck_allocate(file->section->deck, ranks->count * sizeof *all);
  if (!ranks_gather(ranks, &bounds, all, sizeof bounds)) return false;
  for (const Bounds *other = all; other < all + ranks->count; other++) {
    widen(&bounds, &other->least, &other->greatest);
    if (*other->flattened) file->flattened = other->flattened;
  }
  file->least_id = bounds.least.id, file->greatest_id = bounds.greatest.id;
  file->least_material = bounds.least.material, file->greatest_material = bounds.greatest.material;
  memcpy(file->lo, bounds.least.position, sizeof file->lo), memcpy(file->hi, bounds.greatest.position, sizeof file->hi);
  return true;
}

NodeFile *node_file_open(Section *section, const char *name, const Settings *settings, Ranks *ranks) {
  Deck *deck = section->deck;
  NodeFile *file = deck_allocate(deck, sizeof *file);
  *file = (NodeFile){section, settings, deck_path_beside(deck, deck->path, name)};
  if (!is_ok(deck->status)) return file;

  const double stated_rows = read_named_part(file);
  if (!is_ok(deck->status) || !measure_parts(file, stated_rows, ranks)) return file;
  if (find_bounds(file, ranks) && file->flattened) {
    warn(&deck->warnings,
         "%s: %s has components beyond dimension %d that are not 0; all such are set to 0; check the deck's dimension",
         file->path, file->flattened, settings->domain.dimension);
  }
  return file;
}

bool node_file_visit(NodeFile *file, int64_t first, int64_t end, NodeVisitor visitor, void *context) {
  Node *nodes = calloc(BLOCK_ROWS, sizeof *nodes);
  if (!nodes) return fail(file->section->deck->status, STATUS_RUN_FAILED, "out of memory");
  bool ok = true;
  int64_t part_start = 0, row = first;
  for (int p = 0; ok && p < file->part_count; part_start += file->part_rows[p++]) {
    const int64_t part_end = part_start + file->part_rows[p], stop = end < part_end ? end : part_end;
    if (row >= stop) continue;
    FilePart part;
    Status status = {0};
    ok = part_open(&part, file->part_paths[p], file->settings, &status);
    while (ok && row < stop) {
      const int count = stop - row < BLOCK_ROWS ? (int)(stop - row) : BLOCK_ROWS;
      ok = part_read(&part, row - part_start, count, nodes);
      for (int i = 0; ok && i < count; i++, row++) {
        if (!part.ids.name) nodes[i].id = (uint64_t)row + 1;
        ok = visitor(context, row, &nodes[i]);
      }
    }
    if (part.flattened) file->flattened = part.flattened;
    ok = close_part(file, &part);
  }
  free(nodes);
  return ok;
}

// Solves rows * spacing^d = the product of (width + spacing), which has a root for a flat set of nodes too.
double node_file_spacing(const NodeFile *file) {
  const Domain *domain = &file->settings->domain;
  double spacing = 0;
  for (int axis = 0; axis < domain->dimension; axis++) spacing = fmax(spacing, file->hi[axis] - file->lo[axis]);
  if (spacing == 0) return (domain->hi[0] - domain->lo[0]) / pow((double)file->rows, 1.0 / domain->dimension);
  for (int iteration = 0; iteration < 200; iteration++) {
    double cells = 1;
    for (int axis = 0; axis < domain->dimension; axis++) cells *= (file->hi[axis] - file->lo[axis]) / spacing + 1;
    spacing *= pow(cells / (double)file->rows, 1.0 / domain->dimension);
  }
  return spacing;
}
