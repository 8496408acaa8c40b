// All that differs between CUDA and HIP, apart from their libraries. This comes first in every GPU source, so that the
// C++ headers are read before the C sources are, inside extern "C".
#pragma once

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define GPU_CONSTANT_PARAMETER
typedef hipDeviceProp_t GpuProperties;
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
// Lets a kernel take the address of its arguments without a copy for each thread.
#define GPU_CONSTANT_PARAMETER __grid_constant__
typedef cudaDeviceProp GpuProperties;
#endif

// Each source is compiled twice, for the host and for the device.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define SPH_GPU_CODE
#endif

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern "C" {
#include "kernels/device/runtime.h"
}

static inline bool gpu_check(Status *status, GPU(Error_t) error, const char *what) {
  if (error == GPU(Success)) return true;
  (void)GPU(GetLastError)();  // clears it; the libraries would take it for a failure of their next launch
  return fail(status, STATUS_RUN_FAILED, "%s: %s", what, GPU(GetErrorString)(error));
}

template <class Kernel>
static int block_size_limit(Executor *executor, Kernel *kernel) {
  GPU(FuncAttributes) attributes;
  const GPU(Error_t) error = GPU(FuncGetAttributes)(&attributes, (const void *)kernel);
  return gpu_check(executor->status, error, "loading a kernel") ? attributes.maxThreadsPerBlock : 1;
}

template <class Kernel, class Args>
static void launch_on_mesh(Executor *executor, const char *name, Kernel *kernel, const ThreadMesh *mesh,
                           const Args *args) {
  const dim3 grid(mesh->grid[0], mesh->grid[1], mesh->grid[2]), block(mesh->block[0], mesh->block[1], mesh->block[2]);
  Halt halt = halt_of(executor);
  void *parameters[] = {(void *)args, (void *)mesh, &halt};
  gpu_check(executor->status, GPU(LaunchKernel)((const void *)kernel, grid, block, parameters, 0, 0), name);
}
