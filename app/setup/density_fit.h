#pragma once
#include "app/setup/setup.h"

// Warns of each region whose masses and spacing do not give the density that it states, or whose file's densities do
// not suit its material. Call after simulation_start, while the given fields last.
void warn_of_unfit_densities(const Setup *setup, Simulation *simulation);
