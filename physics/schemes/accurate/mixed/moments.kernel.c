// The same pass in single precision.
#define SPH_SINGLE
#include "physics/schemes/accurate/moments.kernel.c"  // NOLINT(bugprone-suspicious-include)
