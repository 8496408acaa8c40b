// The same walk in single precision.
#define SPH_SINGLE
#include "physics/gravity/walk.kernel.c"  // NOLINT(bugprone-suspicious-include)
