// The initial nodes, from the deck's regions and sources. Errors go to the deck's status.
#pragma once
#include "app/setup/region.h"
#include "app/setup/source.h"
#include "physics/simulation.h"

typedef struct {
  Deck *deck;
  const Settings *settings;
  Ranks *ranks;
  Region *regions;
  Source *sources;
  int region_count, source_count;
  int64_t nodes, own_nodes;  // of all ranks, and of this one
  uint64_t greatest_id;
  bool has_file;
} Setup;

// The result lasts as long as the deck and the settings. All ranks make these calls together, in this order, and each
// works on its share of every region. A restart makes no nodes: it reads the keys, opens no file, and calls no more.
Setup setup_read(Deck *deck, Settings *settings, Ranks *ranks, bool makes_nodes);

// Sets the counts of nodes, and the regions' IDs and shares. Quick unless a region is filtered or overlapped.
bool setup_count(Setup *setup);

// Checks every node, and weighs the sources.
bool setup_survey(Setup *setup);

// Writes the nodes, refuses a repeated ID, starts the simulation, and warns if its densities are not those stated.
bool setup_start(const Setup *setup, Simulation *simulation);

// Visits this rank's nodes of a region.
bool setup_visit(const Setup *setup, const Region *region, NodeVisitor visitor, void *context);

// A line for each file, with its units.
void setup_print_files(const Setup *setup, const char *prefix);

// Warns of each region whose masses and spacing do not give the density that it states, or whose file's densities do
// not suit its material. Call after simulation_start, while the given fields last.
void warn_of_unfit_densities(const Setup *setup, Simulation *simulation);

// Warns where the dimension, box or units of a file do not fit the deck. It needs only the headers and the bounds.
void warn_of_unfit_files(const Setup *setup);
