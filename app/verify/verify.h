// The [verify] section: error norms against an exact solution, and bounds on them and on conservation.
#pragma once
#include <jansson.h>

#include "app/deck/deck.h"
#include "physics/simulation.h"

#define EXACT_FILE "exact.json"

typedef struct Verification Verification;

// A deck without the section gives a verification with nothing to check. Errors go to the deck's status. The
// deck owns the result.
Verification *verify_read(Deck *deck, const Settings *settings);

// All ranks make the next two calls together, and get the same figures.

// Measures the final state. A run that stopped short of its end_time has its norms shown but not checked. Returns
// false only if it could not measure.
bool verify_measure(Verification *verification, Simulation *simulation, bool stopped_short, Status *status);

// Saves the exact solution for scripts/plot, if the deck gives one.
bool verify_save_exact(const Verification *verification, Simulation *simulation, const char *folder, Status *status);

// Prints the table on standard output, or nothing if there is nothing to check.
void verify_print(const Verification *verification);

// The value of `verify` in report.json, as a new reference.
json_t *verify_report(const Verification *verification);

// Fails with STATUS_MISMATCH, naming the checks that did not hold.
bool verify_conclude(const Verification *verification, Status *status);
