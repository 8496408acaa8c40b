// The same pass in single precision.
#define SPH_SINGLE
#include "physics/passes/kick.kernel.c"  // NOLINT(bugprone-suspicious-include)
