// The deck's [probe NAME] sections, and the file that each writes.
#pragma once
#include "app/checkpoint/checkpoint.h"
#include "app/run/folder.h"
#include "app/run/journal.h"
#include "physics/probes/probes.h"

// Each array has a member for each section. Only the first rank uses the last three.
typedef struct {
  int count;
  Probe *probes;
  ProbeMark *marks;
  KeptJournal *files;
  Journal *journals;
  Reading *readings;
} Gauges;

// The arrays last as long as the deck.
Gauges gauges_read(Deck *deck, const Domain *domain);

// Each probe that the checkpoint knows takes its node and its mark from there.
bool gauges_resume(Gauges *gauges, Checkpoint *restart);

// For the first rank, in the folder of the run that it continues: notes the files that still start as their marks say.
void gauges_keep_files(Gauges *gauges, const char *folder, Warnings *warnings);

// All ranks make these two calls together. A file that was not kept starts with a row for the present.
bool gauges_open(Gauges *gauges, const char *folder, Simulation *simulation);
bool gauges_record(Gauges *gauges, Simulation *simulation);

// For the first rank: waits for the disk, and brings the marks up to date.
void gauges_flush(Gauges *gauges, Status *status);
void gauges_close(Gauges *gauges, Status *status);
