// The device, its memory and the profiler's ranges, for CUDA and HIP. All work goes to the default stream, in order.
#include "kernels/device/gpu/names.h"

#ifdef __HIPCC__
static void push_range(const char *) {}
static void pop_range() {}
static int resident_blocks(const GpuProperties &) { return 0; }
#else
#include <nvtx3/nvToolsExt.h>
static void push_range(const char *name) { nvtxRangePushA(name); }
static void pop_range() { nvtxRangePop(); }
static int resident_blocks(const GpuProperties &properties) { return properties.maxBlocksPerMultiProcessor; }
#endif

static void *allocate(Memory *memory, size_t bytes, const char *name) {
  void *data = NULL;
  const GPU(Error_t) error = memory->unified ? GPU(MallocManaged)(&data, bytes) : GPU(Malloc)(&data, bytes);
  if (error == GPU(Success)) return data;
  char what[256];
  snprintf(what, sizeof what, "%s needs %zu bytes on the device", name, bytes);
  gpu_check(memory->status, error, what);
  return NULL;
}

static void release(Memory *memory, void *data) { gpu_check(memory->status, GPU(Free)(data), "freeing device memory"); }

// Copies wait for earlier kernels, and later kernels wait for them.
static void copy(Memory *memory, void *to, const void *from, size_t bytes, Space) {
  gpu_check(memory->status, GPU(Memcpy)(to, from, bytes, GPU(MemcpyDefault)), "copying between host and device");
}

static GPU(Error_t) prefetch_to(void *data, size_t bytes, bool host, int device) {
#if defined(CUDART_VERSION) && CUDART_VERSION >= 13000
  cudaMemLocation location = {};
  location.type = host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = host ? 0 : device;
  return cudaMemPrefetchAsync(data, bytes, location, 0, 0);
#else
  return GPU(MemPrefetchAsync)(data, bytes, host ? GPU(CpuDeviceId) : device, 0);
#endif
}

static void prefetch(Memory *memory, void *data, size_t bytes, Space destination) {
  int device = 0;
  if (bytes && gpu_check(memory->status, GPU(GetDevice)(&device), "finding the device")) {
    gpu_check(memory->status, prefetch_to(data, bytes, destination == SPACE_HOST, device),
              "prefetching unified memory");
  }
  if (destination == SPACE_HOST) gpu_check(memory->status, GPU(DeviceSynchronize)(), "waiting for the device");
}

static void *expose(Memory *memory, void *data) {
  gpu_check(memory->status, GPU(DeviceSynchronize)(), "waiting for the device");
  return data;
}

static void pin(Memory *memory, void *data, size_t bytes) {
  gpu_check(memory->status,
            bytes ? GPU(HostRegister)(data, bytes, GPU(HostRegisterDefault)) : GPU(HostUnregister)(data),
            "pinning host memory");
}

static __global__ void probe_kernel() {}

static void name_device(char *text, size_t size, const GpuProperties &properties, int device) {
  snprintf(text, size, "device %d: %s, compute capability %d.%d", device, properties.name, properties.major,
           properties.minor);
}

// Names every device, and gives the properties of the one in use.
static bool find_devices(Executor *executor, GpuProperties *properties) {
  int count = 0, in_use = 0;
  if (!gpu_check(executor->status, GPU(GetDeviceCount)(&count), "no device was found") ||
      (count > 0 && !gpu_check(executor->status, GPU(SetDevice)(in_use = executor->ranks->local_rank % count),
                               "choosing a device"))) {
    return false;
  }
  for (int device = 0; device < count; device++) {
    GpuProperties found;
    if (!gpu_check(executor->status, GPU(GetDeviceProperties)(&found, device), "asking about a device")) return false;
    char name[sizeof executor->device_name], *others = executor->other_devices;
    name_device(device == in_use ? executor->device_name : name, sizeof name, found, device);
    if (device == in_use) {
      *properties = found;
    } else {
      snprintf(others + strlen(others), sizeof executor->other_devices - strlen(others), "\n%12s%s", "", name);
    }
  }
  return count > 0 || fail(executor->status, STATUS_BAD_INPUT, "no device was found");
}

bool BACKEND_SYMBOL(device_open)(Executor *executor) {
  static const DeviceMemory device_memory = {allocate, release, copy, prefetch, expose, pin};
  Status *status = executor->status;
  size_t free_bytes = 0, total_bytes = 0;
  GpuProperties properties = {};
  GPU(FuncAttributes) attributes;
  // The probe fails if the program holds no code for this device.
  if (!find_devices(executor, &properties) ||
      !gpu_check(status, GPU(FuncGetAttributes)(&attributes, (const void *)probe_kernel), executor->device_name) ||
      !gpu_check(status, GPU(MemGetInfo)(&free_bytes, &total_bytes), "asking for the device's free memory")) {
    return false;
  }
  if (executor->memory.unified && !properties.concurrentManagedAccess) {
    return fail(status, STATUS_BAD_INPUT, "%s cannot prefetch unified memory", properties.name);
  }
  DeviceLimits *limits = &executor->limits;
  limits->warp_size = properties.warpSize, limits->max_block_size = properties.maxThreadsPerBlock;
  limits->multiprocessor_threads = properties.maxThreadsPerMultiProcessor;
  limits->multiprocessor_blocks = resident_blocks(properties);
  for (int axis = 0; axis < 3; axis++) {
    limits->max_block[axis] = properties.maxThreadsDim[axis], limits->max_grid[axis] = properties.maxGridSize[axis];
  }
  executor->memory.device = &device_memory;
  // The driver still needs room for kernels, which it loads at their first use, and rounds allocations up.
  executor->memory.device_capacity = free_bytes - free_bytes / 64;
  return true;
}

void BACKEND_SYMBOL(device_name_phase)(Executor *executor, const char *name) {
  if (executor->in_phase) pop_range();
  if (name) push_range(name);
  executor->in_phase = name != NULL;
}

void BACKEND_SYMBOL(device_wait)(Executor *executor) {
  gpu_check(executor->status, GPU(DeviceSynchronize)(), "a kernel failed");
}

void BACKEND_SYMBOL(device_set_mark)(Executor *executor, Mark *mark) {
  GPU(Event_t) event = (GPU(Event_t))mark->event;
  if (!event && !gpu_check(executor->status, GPU(EventCreate)(&event), "making an event")) return;
  mark->event = event;
  gpu_check(executor->status, GPU(EventRecord)(event, 0), "recording an event");
}

double BACKEND_SYMBOL(device_seconds_between)(Executor *executor, Mark first, Mark second) {
  float milliseconds = 0;
  gpu_check(executor->status,
            GPU(EventElapsedTime)(&milliseconds, (GPU(Event_t))first.event, (GPU(Event_t))second.event),
            "timing a phase");
  return 1e-3 * milliseconds;
}

void BACKEND_SYMBOL(device_free_mark)(Mark mark) {
  if (mark.event) (void)GPU(EventDestroy)((GPU(Event_t))mark.event);
}
