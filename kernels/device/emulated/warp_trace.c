#include "kernels/device/emulated/warp_trace.h"

#include <stdlib.h>

enum { BANKS = 32, WORD_BYTES = 4, WIDEST_REQUEST = 16 };

void warp_trace_add(WarpTrace *trace, const char *site, uint64_t address, int bytes, bool writes) {
  if (trace->count == trace->capacity) {
    const int capacity = 2 * trace->capacity + 1024;
    LaneAccess *grown = realloc(trace->accesses, sizeof(LaneAccess) * capacity);
    trace->is_cut_short |= !grown;
    if (!grown) return;
    trace->accesses = grown;
    trace->capacity = capacity;
  }
  // Until the replay numbers the visits, they hold the order of the accesses.
  trace->accesses[trace->count] = (LaneAccess){.site = site,
                                               .address = address,
                                               .bytes = bytes,
                                               .lane = trace->lane,
                                               .trip = trace->trip,
                                               .visit = trace->count,
                                               .writes = writes};
  trace->count++;
}

static int by_place(const LaneAccess *a, const LaneAccess *b) {
  if (a->site != b->site) return (uintptr_t)a->site < (uintptr_t)b->site ? -1 : 1;
  return a->writes != b->writes ? a->writes - b->writes : a->trip - b->trip;
}

static int by_place_then_visit(const void *first, const void *second) {
  const LaneAccess *a = first, *b = second;
  const int order = by_place(a, b);
  return order ? order : a->visit - b->visit;
}

// Puts a value, which is not 0, in a hash table that has room for it. False if it was there already.
static bool is_new(uint64_t *table, size_t size, uint64_t value) {
  size_t at = (value * 0x9e3779b97f4a7c15u >> 32) * size >> 32;
  while (table[at] && table[at] != value) at = at + 1 < size ? at + 1 : 0;
  const bool was_absent = !table[at];
  table[at] = value;
  return was_absent;
}
enum { LANE_TABLE = 2 * WARP_LANES };

// As in shared memory: lanes are served 128 bytes' worth at a time, and a bank gives one word a cycle to all of them.
static int bank_cycles(const LaneAccess *lanes, int count, int offset, int width) {
  const int words = (width + WORD_BYTES - 1) / WORD_BYTES, together = BANKS / words;
  int cycles = 0;
  for (int first = 0; first < WARP_LANES; first += together) {
    uint64_t seen[LANE_TABLE] = {0};
    int queue[BANKS] = {0}, most = 0;
    for (int k = 0; k < count; k++) {
      const uint64_t word = (lanes[k].address + offset) / WORD_BYTES;
      if (lanes[k].lane < first || lanes[k].lane >= first + together || !is_new(seen, LANE_TABLE, word)) continue;
      if (++queue[word % BANKS] > most) most++;
    }
    cycles += most;
  }
  return cycles;
}

static void count_visit(const LaneAccess *lanes, int count, SiteCounts *site) {
  const int bytes = lanes->bytes;
  site->visits++;
  site->lanes += count;
  site->bytes += bytes;
  for (int offset = 0; offset < bytes; offset += WIDEST_REQUEST) {
    uint64_t seen[LANE_TABLE] = {0};
    for (int k = 0; k < count; k++)
      site->sectors += is_new(seen, LANE_TABLE, (lanes[k].address + offset) / SECTOR_BYTES);
    site->requests++;
    site->bank_cycles += bank_cycles(lanes, count, offset, bytes < WIDEST_REQUEST ? bytes : WIDEST_REQUEST);
  }
}

static SiteCounts *site_of(const LaneAccess *access, WarpCounts *counts) {
  for (int k = 0; k < counts->site_count; k++) {
    if (counts->sites[k].site == access->site && counts->sites[k].writes == access->writes) return &counts->sites[k];
  }
  if (counts->site_count == MOST_SITES) return NULL;
  counts->sites[counts->site_count] = (SiteCounts){access->site, access->writes};
  return &counts->sites[counts->site_count++];
}

static void count_distinct_sectors(const WarpTrace *trace, WarpCounts *counts) {
  size_t room = 1;
  for (int k = 0; k < trace->count; k++) room += trace->accesses[k].bytes / SECTOR_BYTES + 2;
  uint64_t *seen = calloc(room, sizeof(uint64_t));
  counts->is_cut_short |= !seen;
  if (!seen) return;
  for (const LaneAccess *access = trace->accesses; access < trace->accesses + trace->count; access++) {
    const uint64_t last = (access->address + access->bytes - 1) / SECTOR_BYTES;
    for (uint64_t sector = access->address / SECTOR_BYTES; sector <= last; sector++)
      counts->distinct_sectors += is_new(seen, room, 2 * sector + access->writes);
  }
  free(seen);
}

void warp_trace_replay(WarpTrace *trace, WarpCounts *counts) {
  LaneAccess *all = trace->accesses;
  counts->warps++;
  counts->is_cut_short |= trace->is_cut_short;
  if (!all) return;
  qsort(all, trace->count, sizeof *all, by_place_then_visit);
  for (int k = 0; k < trace->count; k++) {
    const bool again = k > 0 && by_place(all + k, all + k - 1) == 0 && all[k].lane == all[k - 1].lane;
    all[k].visit = again ? all[k - 1].visit + 1 : 0;
  }
  qsort(all, trace->count, sizeof *all, by_place_then_visit);
  for (int first = 0, end = 0; first < trace->count; first = end) {
    while (end < trace->count && by_place_then_visit(all + first, all + end) == 0) end++;
    SiteCounts *site = site_of(all + first, counts);
    counts->is_cut_short |= !site;
    if (site) count_visit(all + first, end - first, site);
  }
  count_distinct_sectors(trace, counts);
  free(all);
  *trace = (WarpTrace){0};
}
