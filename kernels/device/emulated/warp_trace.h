// The accesses of a warp's threads, recorded one thread after another, and replayed as if they had run in lock step.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { WARP_LANES = 32, SECTOR_BYTES = 32, MOST_SITES = 64 };

// One thread's access. Lanes act together at their n-th visit to the same site in the same trip.
typedef struct {
  const char *site;  // "file:line"
  uint64_t address;
  int bytes, lane, trip, visit;
  bool writes;
} LaneAccess;

typedef struct {
  LaneAccess *accesses;
  int count, capacity;
  int lane, trip;  // of the thread that is running; trip is 0 outside a marked loop
  bool is_cut_short;
} WarpTrace;

void warp_trace_add(WarpTrace *trace, const char *site, uint64_t address, int bytes, bool writes);

// A visit is one access by some lanes together. It takes a request for each 16 bytes, a GPU's widest load or store.
typedef struct {
  const char *site;
  bool writes;
  int64_t visits, lanes, bytes, requests, sectors, bank_cycles;  // bytes are those of one lane
} SiteCounts;

typedef struct {
  int64_t warps;
  int64_t distinct_sectors;  // that each warp reads, and that it writes
  SiteCounts sites[MOST_SITES];
  int site_count;
  bool is_cut_short;  // for want of memory or of room for sites
} WarpCounts;

// Adds the warp to the counts, and frees the trace.
void warp_trace_replay(WarpTrace *trace, WarpCounts *counts);
