// Sort and scan, from CUB or rocPRIM.
#include "kernels/device/gpu/names.h"

#ifdef __HIPCC__
#include <rocprim/rocprim.hpp>
#define SORT_PAIRS rocprim::radix_sort_pairs
#define DOUBLE_BUFFER rocprim::double_buffer
#define CURRENT current
namespace iterators = rocprim;
#define EXCLUSIVE_SUM(storage, bytes, in, out, count) \
  rocprim::exclusive_scan(storage, bytes, in, out, (int64_t)0, count, rocprim::plus<int64_t>())
#else
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#define SORT_PAIRS cub::DeviceRadixSort::SortPairs
#define DOUBLE_BUFFER cub::DoubleBuffer
#define CURRENT Current
namespace iterators = thrust;
#define EXCLUSIVE_SUM cub::DeviceScan::ExclusiveSum
#endif

// Both libraries are called twice: with no storage, to learn how much they need, and then to do the work.
template <class Call>
static void with_storage(Executor *executor, const char *what, Call call) {
  size_t bytes = 0;
  if (!gpu_check(executor->status, call(NULL, bytes), what)) return;
  void *storage = fresh_view(&executor->library_scratch, bytes).data;
  if (storage) gpu_check(executor->status, call(storage, bytes), what);
}

bool BACKEND_SYMBOL(device_sort)(Executor *executor, const DeviceSort *sort) {
  DOUBLE_BUFFER<uint64_t> keys((uint64_t *)sort->keys.data, (uint64_t *)sort->spare_keys.data);
  DOUBLE_BUFFER<int> values((int *)sort->values.data, (int *)sort->spare_values.data);
  with_storage(executor, "sorting", [&](void *storage, size_t &bytes) {
    return SORT_PAIRS(storage, bytes, keys, values, sort->count, 0, sort->bits);
  });
  return keys.CURRENT() != sort->keys.data;
}

// Counts are widened as they are read, so that no library's choice of type can overflow. A last 0 yields the total.
struct WideCount {
  const int *counts;
  int count;
  __host__ __device__ int64_t operator()(int i) const { return i < count ? counts[i] : 0; }
};

void BACKEND_SYMBOL(device_scan)(Executor *executor, View counts, View sums, int count) {
  const auto wide = iterators::make_transform_iterator(iterators::counting_iterator<int>(0),
                                                       WideCount{(const int *)counts.data, count});
  with_storage(executor, "scanning", [=](void *storage, size_t &bytes) {
    return EXCLUSIVE_SUM(storage, bytes, wide, (int64_t *)sums.data, count + 1);
  });
}
