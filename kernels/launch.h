// How host code calls kernels. A *.kernel.c file is compiled once for each back end, which gives each of its kernels
// one symbol a back end. The macros here declare those, and one function of the plain name that picks among them.
#pragma once
#include "kernels/domain.h"
#include "kernels/executor.h"

#ifdef SPH_HAVE_CUDA
#define IF_CUDA(present, absent) present
#else
#define IF_CUDA(present, absent) absent
#endif
#ifdef SPH_HAVE_HIP
#define IF_HIP(present, absent) present
#else
#define IF_HIP(present, absent) absent
#endif

// In the order of BackendKind.
#define FOR_EACH_BACKEND(DO, ABSENT, Type, name) \
  DO(Type, name##_serial)                        \
  DO(Type, name##_openmp)                        \
  IF_CUDA(DO, ABSENT)(Type, name##_cuda) IF_HIP(DO, ABSENT)(Type, name##_hip) DO(Type, name##_emulated)
#define DECLARE_NOTHING(Type, symbol)
#define LIST_NULL(Type, symbol) NULL,
#define DECLARE_SYMBOL(Type, symbol) extern Type symbol;
#define LIST_SYMBOL(Type, symbol) &(symbol),

// NOLINTBEGIN(bugprone-macro-parentheses): types cannot stand in parentheses
#define DECLARE_FOR_BACKENDS(Type, name)                                            \
  FOR_EACH_BACKEND(DECLARE_SYMBOL, DECLARE_NOTHING, Type, name)                     \
  static inline Type *name##_on(BackendKind backend) {                              \
    Type *const symbols[] = {FOR_EACH_BACKEND(LIST_SYMBOL, LIST_NULL, Type, name)}; \
    return symbols[(unsigned)backend % BACKEND_COUNT];                              \
  }

// A name's symbol for the back end being compiled.
#define JOIN_NAMES(name, suffix) name##_##suffix
#define JOIN(name, suffix) JOIN_NAMES(name, suffix)
#define BACKEND_SYMBOL(name) JOIN(name, SPH_BACKEND)

// Defines a back end's table of host functions. HIP would put a constant one on the device too, where it cannot link.
#ifdef __HIP_DEVICE_COMPILE__
#define BACKEND_TABLE(Type, name) Type JOIN(name, on_host_only)
#else
#define BACKEND_TABLE(Type, name) const Type BACKEND_SYMBOL(name)
#endif

// The indices that a launch covers: all below `end`, or those of them that lie in some groups of consecutive ones.
enum { GROUP_SIZE = 32 };
typedef struct {
  int end;
  int slots;    // `end`, or GROUP_SIZE for each group
  View groups;  // ascending ints; with no data, all
} GroupSet;

static inline GroupSet all_groups(int end) {
  const GroupSet set = {end, end};
  return set;
}

static inline GroupSet some_groups(int end, View groups, int count) {
  const GroupSet set = {end, count * GROUP_SIZE, groups};
  return set;
}

typedef void Kernel(Executor *executor, GroupSet set, const void *args, double *results);

// For a NODE_KERNEL or an ITEM_KERNEL over `count` indices. The same call with _over takes a GroupSet.
#define DECLARE_KERNEL(name, Args)                                                                \
  DECLARE_FOR_BACKENDS(Kernel, name)                                                              \
  static inline void name##_over(Executor *executor, GroupSet set, const Args *args) {            \
    if (is_ok(executor->status)) name##_on(executor->options.backend)(executor, set, args, NULL); \
  }                                                                                               \
  static inline void name(Executor *executor, int count, const Args *args) {                      \
    name##_over(executor, all_groups(count), args);                                               \
  }

// For a MESH_KERNEL over the cells of a row-major array with `rank` axes.
typedef void MeshKernel(Executor *executor, int rank, const int64_t *extents, const void *args);
#define DECLARE_MESH_KERNEL(name, Args)                                                               \
  DECLARE_FOR_BACKENDS(MeshKernel, name)                                                              \
  static inline void name(Executor *executor, int rank, const int64_t *extents, const Args *args) {   \
    if (is_ok(executor->status)) name##_on(executor->options.backend)(executor, rank, extents, args); \
  }

// For a REDUCTION_KERNEL. After a failure the results are left as they were. With _later they may not come until
// executor_collect. So with _guarding; and if the first, a sum, is then above 0, the launches between have done
// nothing.
#define DECLARE_REDUCTION(name, Args)                                                                              \
  DECLARE_FOR_BACKENDS(Kernel, name)                                                                               \
  static inline void name##_over(Executor *executor, GroupSet set, const Args *args, double *results) {            \
    if (is_ok(executor->status)) name##_on(executor->options.backend)(executor, set, args, results);               \
    executor_collect(executor);                                                                                    \
  }                                                                                                                \
  static inline void name(Executor *executor, int count, const Args *args, double *results) {                      \
    name##_over(executor, all_groups(count), args, results);                                                       \
  }                                                                                                                \
  static inline void name##_later(Executor *executor, int count, const Args *args, double *results) {              \
    if (is_ok(executor->status)) name##_on(executor->options.backend)(executor, all_groups(count), args, results); \
  }                                                                                                                \
  static inline void name##_guarding(Executor *executor, int count, const Args *args, double *results) {           \
    executor->backlog.next_guards = true;                                                                          \
    name##_later(executor, count, args, results);                                                                  \
    executor->backlog.next_guards = false;                                                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
  int size;         // members, which past the 64th are scalars; the record is padded to whole chunks
  uint64_t maxima;  // members that take a maximum rather than a sum
  uint64_t odd[3];  // members that change sign in a mirror across each axis
} RecordLayout;

// Row i of the list holds the partners of node i; indices from `nodes` on are ghosts. Nodes are cut into tiles of
// consecutive indices. A pair inside a tile is in the row of one end, and adds to both. Any other pair is in the row of
// each real end, and adds only to that end.
//
// Rows are interleaved in groups, so that lanes or threads that take consecutive nodes read adjacent entries. A device
// that runs a thread a pair has groups of one row. On a device an entry is the partner, as an int.
//
// On a CPU an entry is a 16-bit slot in a table of the distinct partners of a cluster of groups.
// A group's rows are padded to one length, each with its own node.
enum { INTERLEAVED_CPU_ROWS = 16, INTERLEAVED_ROWS = 32, CLUSTER_NODES = 8 * INTERLEAVED_CPU_ROWS };

// A cluster with too many partners for slots is `spelt_out`: its table has a node for each entry, and slots are lanes.
typedef struct {
  int64_t first, size;
  bool spelt_out;
} PartnerTable;

typedef struct {
  View group_start, row_length, partner;  // int64_t (in steps of a group's rows), int, entries
  View tables, table_nodes;               // a PartnerTable for each cluster, and ints; only on a CPU
  View row_of_entry;                      // int; only where a device runs a thread a pair
  int64_t entries;
  int nodes, tile;
} PairListView;

// The records of some nodes, from `first` on, and then those of their ghosts.
typedef struct {
  int first, nodes, ghost_count;
  View ghosts;  // a Ghost each (images.h)
  Domain domain;
  int length_exponent;  // of the unit in which single precision works
} RecordSet;

// The two halves of a pass over the pairs. The stride of `records` is how many they have room for. See pair_pass.h.
typedef struct {
  const int *reads, *writes;                     // fields, up to -1
  int (*shares)(const void *args, int *fields);  // lists those that `pack` reads, and returns their count
  bool (*is_fast)(const void *args);             // whether its form has code of its own
  int (*record_size)(const void *args);          // in doubles, whatever it holds
  void (*pack)(Executor *executor, const void *args, const RecordSet *set, View records);
  void (*sum)(Executor *executor, const void *args, const PairListView *pairs, GroupSet rows, View records);
} PairPass;

#define DECLARE_PAIR_PASS(name) DECLARE_FOR_BACKENDS(const PairPass, name)
