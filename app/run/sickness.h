// Tells the user of the symptoms of physics/health.h, and what to do about them. All ranks make these calls together.
#pragma once
#include "app/warnings.h"
#include "physics/simulation.h"

// Call after each step. Fails if the run has blown up.
bool sickness_check(Simulation *simulation, Warnings *warnings);

// Warns of what is wrong with the last state. The settings are the deck's.
void sickness_conclude(Simulation *simulation, const Settings *given, Warnings *warnings);
