// What the command line can ask for. For a tool, argv[0] is its name.
#pragma once
#include "app/options.h"

bool run_command(const Options *options, Status *status);

// Prints a row for each field. A difference is STATUS_MISMATCH.
bool compare_command(int argc, char **argv, Status *status);

bool export_command(int argc, char **argv, Status *status);
bool fragments_command(int argc, char **argv, Status *status);
