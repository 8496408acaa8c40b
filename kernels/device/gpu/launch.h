// The part of kernels/device/node_loop.h that is particular to a GPU; names.h has the functions.
#pragma once

// Without a bound, HIP's compiler keeps to the few registers that a block of 1024 allows, and spills. CUDA's takes what
// it needs, so a bound would only narrow block_size. Either way block_size_limit reports what a kernel allows.
#ifdef __HIPCC__
#define LAUNCH_BOUNDS __launch_bounds__(256)
#else
#define LAUNCH_BOUNDS
#endif

#define DEVICE_KERNEL(name, Args, body)                                                   \
  static __global__ void LAUNCH_BOUNDS name(const GPU_CONSTANT_PARAMETER Args args,       \
                                            const GPU_CONSTANT_PARAMETER ThreadMesh mesh, \
                                            const GPU_CONSTANT_PARAMETER Halt halt) {     \
    const unsigned block[3] = {blockIdx.x, blockIdx.y, blockIdx.z},                       \
                   thread[3] = {threadIdx.x, threadIdx.y, threadIdx.z};                   \
    int64_t index[3];                                                                     \
    if (mesh_index(&mesh, block, thread, index) && !is_halted(&halt)) body(&args, index); \
  }

#define next_trip() ((void)0)
#define end_trips() ((void)0)
