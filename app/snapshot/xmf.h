// NAME.xmf and NAME_grid.xmf, which show a series to ParaView.
#pragma once
#include "app/snapshot/series.h"

// One rank makes these calls.

// Writes each anew, listing the files that exist.
bool xmf_write(Series *series, const Simulation *simulation, Status *status);

// Adds the last snapshot and grid, at a cost that on average does not grow with their count.
bool xmf_add_last(Series *series, const Simulation *simulation, Status *status);
