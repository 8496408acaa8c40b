// Whether MPI takes CUDA's device pointers.
#pragma once
#include <stdbool.h>

// For a build with MPI, once that has started. Only Open MPI is asked; any other counts as no.
bool mpi_is_cuda_aware(void);
