// The nodes that a region's `file` names: a snapshot, or a SWIFT or Gadget file in one or more parts.
#pragma once
#include "app/deck/deck.h"
#include "app/setup/node.h"
#include "kernels/ranks.h"
#include "physics/settings.h"

enum { UNIT_COUNT = 3 };

typedef struct {
  Section *section;
  const Settings *settings;
  const char *path;  // as the deck gives it, from the current folder
  int part_count;
  const char **part_paths;
  int64_t *part_rows, rows;

  const char *box, *units;     // in words
  const char *material_names;  // one a line; NULL unless this program wrote the file
  const char *without_energy;  // why some nodes have none, or NULL
  bool without_velocity, states_dimension;

  // Each number is 0 if the file does not state it.
  double sides[3], cgs_units[UNIT_COUNT];  // of the box; of length, mass and time
  bool has_one_side;                       // which stands for all three

  // Of all rows.
  uint64_t least_id, greatest_id;
  double lo[3], hi[3], least_material, greatest_material;
  const char *flattened;  // as in a FilePart
} NodeFile;

// Reads the headers, checks every row and warns of what is left out. Errors go to the deck's status, here and below.
// The ranks call it together, and share the work. The result lasts as long as the deck, and keeps no file open.
NodeFile *node_file_open(Section *section, const char *name, const Settings *settings, Ranks *ranks);

// Visits the rows from `first` up to `end`, counted through all parts, holding one block of them at a time.
bool node_file_visit(NodeFile *file, int64_t first, int64_t end, NodeVisitor visitor, void *context);

// That of a cubic lattice with as many nodes and the same bounds.
double node_file_spacing(const NodeFile *file);
