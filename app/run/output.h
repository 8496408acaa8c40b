// What a run writes as it goes: the history, the probes, the snapshots and the checkpoints. All ranks make these calls
// together.
#pragma once
#include "app/checkpoint/checkpoint.h"
#include "app/run/folder.h"
#include "app/run/history.h"
#include "app/run/problem.h"
#include "app/run/stop.h"

typedef struct {
  Problem *problem;
  Simulation *simulation;
  Ranks *ranks;
  Lock lock;            // the first rank's
  History history;      // the first rank's
  const Input *inputs;  // the first rank's
  Series series;
  int64_t checkpoint_step;  // of the one in the folder, or -1
} Output;

// Touches no file. Close it whatever the outcome.
Output output_create(Problem *problem, Simulation *simulation, Ranks *ranks);
void output_close(Output *output);

// Refuses a run that could write over a file that it reads. output_open does so too, but only after set-up.
bool output_check_inputs(Output *output, const Checkpoint *restart);

// Makes the folder, and keeps other runs out of it.
bool output_claim(Output *output);

// Clears the folder of an earlier run, or of what that wrote after `restart`, which may be NULL. From here on, a
// signal waits for a checkpoint.
bool output_open(Output *output, const Checkpoint *restart, bool overwrite);

bool output_record_step(Output *output);

// Neither is written twice for one step.
bool output_save(Output *output, bool snapshot, Due due);

// Writes a snapshot of the nodes as a failed step left them, if it can. The status stays that of the failure.
void output_save_failure(Output *output);

// The deck, the regions' files and `checkpoint`, which may be NULL, with each symbolic link on the way to them. The
// list lasts as long as the deck.
const Input *inputs_in_folder(Problem *problem, const char *checkpoint);

// Refuses a run that could write over one of them. A restart has some `snapshots` behind it, and never writes those.
bool inputs_check(const Input *inputs, const Problem *problem, int snapshots);
