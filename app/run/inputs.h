// The files that a run reads and that lie in its output folder. They stay there, so that the deck works again.
#pragma once
#include "app/run/folder.h"
#include "app/run/problem.h"

// The deck, the regions' files and `checkpoint`, which may be NULL, with each symbolic link on the way to them. The
// list lasts as long as the deck.
const Input *inputs_in_folder(Problem *problem, const char *checkpoint);

// Refuses a run that could write over one of them. A restart has some `snapshots` behind it, and never writes those.
bool inputs_check(const Input *inputs, const Problem *problem, int snapshots);
