// Usage: cuda_aware BUILT ON, each 0 or 1. Prints what sph makes of an Open MPI 4 that was or was not built with CUDA,
// and has it switched on or off.
#include "kernels/ranks/cuda_aware.h"

#include <mpi.h>
#include <stdio.h>

// Open MPI's own variables. A build without CUDA refuses to start with it on, so they are set afterwards.
extern bool opal_built_with_cuda_support, opal_cuda_support;

int MPIX_Query_cuda_support(void) { return opal_built_with_cuda_support; }

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  MPI_Init(NULL, NULL);
  opal_built_with_cuda_support = *argv[1] == '1', opal_cuda_support = *argv[2] == '1';
  puts(mpi_is_cuda_aware() ? "direct" : "staged");
  opal_cuda_support = false;
  return MPI_Finalize();
}
