// A checkpoint: all that outlives a step, in a form that any back end and any count of ranks can continue.
// All ranks make these calls together.
#pragma once
#include "app/checkpoint/checksum.h"
#include "app/deck/deck.h"
#include "app/files/hdf5_file.h"
#include "app/snapshot/series.h"

typedef struct {
  uint64_t identity, node;
  Checksum rows;
} ProbeMark;
enum { MARK_WORDS = sizeof(ProbeMark) / sizeof(uint64_t) };

// What the first rank has written to history.csv and to the probes' files.
typedef struct {
  Checksum history;
  const ProbeMark *probes;
  int probe_count;
} Marks;

bool checkpoint_write(const SafeFile *target, Simulation *simulation, Deck *deck, const Series *series, Marks marks);

typedef struct {
  Hdf5File file;
  Ranks *ranks;
  int64_t nodes, step;
  double time;
  Checksum history;
} Checkpoint;

// Refuses a file that is no checkpoint, and a deck that cannot continue it. Close it whatever the outcome.
// The deck takes on the warnings of the run so far and, if it names none, its strain_rate.
bool checkpoint_open(Checkpoint *checkpoint, const char *path, Deck *deck, Settings *settings, Ranks *ranks);
void checkpoint_close(Checkpoint *checkpoint);

int64_t checkpoint_own_nodes(const Checkpoint *checkpoint);

// Takes a simulation that was created for this rank's share of the nodes, and an empty series.
bool checkpoint_load(Checkpoint *checkpoint, Simulation *simulation, Series *series);

// Completes each mark whose identity the checkpoint has.
bool checkpoint_recall_probes(Checkpoint *checkpoint, ProbeMark *marks, int count);

// A line each: the kind of section, its place among those of its kind, the key and the value, with tabs between.
// The text lasts as long as the deck. Call after all readers.
const char *fixed_settings(Deck *deck);

// Takes the text that fixed_settings gave an earlier run. Fails, naming a key that differs.
bool deck_keeps_settings(Deck *deck, const char *earlier, const char *checkpoint_path);

// Where the deck names no strain_rate, the earlier run's stays. Call it before fixed_settings.
void keep_strain_rate(Deck *deck, Settings *settings, const char *earlier);
