// What a run will need and do: its memory, its opening lines, and --check.
#pragma once
#include "app/run/problem.h"

// NULL if the run fits. All ranks call it together, and get the same answer.
const char *memory_shortfall(Problem *problem, Executor *executor);

void print_opening(const Problem *problem, const Executor *executor);

// The node count, the memory needed and every setting in force.
void print_check(Problem *problem, const Executor *executor);

void warn_of_poor_occupancy(const Executor *executor, Warnings *warnings);
