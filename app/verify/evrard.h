// Evrard's collapse (MNRAS 235, 911, 1988): a gas at rest with G = M = R = 1, density 1 / (2 pi r) and energy 0.05.
#pragma once
#include "app/verify/exact.h"

extern const ExactSolution evrard_solution;
