// The same pass in single precision.
#define SPH_SINGLE
#include "physics/schemes/accurate/faces.kernel.c"  // NOLINT(bugprone-suspicious-include)
