// Turns the hits of a cluster's nodes into its table of partners and its interleaved rows.
#pragma once
#include "kernels/cpu/threads.h"
#include "neighbor/cpu/screen.h"

enum { ROWS = INTERLEAVED_CPU_ROWS, GROUPS = CLUSTER_NODES / ROWS, OCTET = 8 };

// With more leaves than this, a table might outgrow 16 bits.
enum { MOST_SLOTTED_LEAVES = (UINT16_MAX - CLUSTER_NODES) / BRANCH };

typedef struct {
  int first_node, nodes;
  const int *leaves;
  const uint16_t *paired;  // the points of each leaf that are in any hit
  int leaf_count;
  const Hit *hits;
  size_t hits_start[CLUSTER_NODES + 1];
  int row_length[CLUSTER_NODES];
  int64_t group_start[GROUPS + 1];  // in steps
} Cluster;

typedef uint16_t Octet __attribute__((vector_size(OCTET * sizeof(uint16_t)), aligned(2), may_alias));

// For each set of eight bits, the bytes of the chosen members of an Octet.
typedef struct {
  uint8_t bytes[256][sizeof(Octet)];
} Picks;

static void make_picks(Picks *picks) {
  for (unsigned set = 0; set < 256; set++) {
    uint8_t *pick = picks->bytes[set];
    for (unsigned bits = set; bits; bits &= bits - 1) {
      *pick++ = 2 * lowest_bit(bits);
      *pick++ = 2 * lowest_bit(bits) + 1;
    }
  }
}

// Appends those of a leaf's numbers that have a bit. It may write a leaf's worth.
KERNEL_FN uint16_t *append_chosen(const Picks *picks, uint16_t *to, unsigned bits, const Octet *numbers) {
#if LANES > 1 && defined(__AVX2__)
  UNROLL for (int k = 0; k < BRANCH / OCTET; k++) {
    const size_t set = (uint8_t)(bits >> OCTET * k);
    *(Octet *)to = (Octet)_mm_shuffle_epi8((__m128i)numbers[k], (__m128i)(*(const Octet *)picks->bytes[set]));
    to += __builtin_popcountll(set);
  }
#else
  (void)picks;
  for (; bits; bits &= bits - 1) *to++ = numbers[lowest_bit(bits) / OCTET][lowest_bit(bits) % OCTET];
#endif
  return to;
}

// Rows past the last node repeat it.
KERNEL_FN int own_row(const Cluster *cluster, int row) { return row < cluster->nodes ? row : cluster->nodes - 1; }

static void book_group(Cluster *cluster, int group) {
  int longest = 0;
  for (int row = group * ROWS; row < (group + 1) * ROWS; row++)
    longest = cluster->row_length[row] > longest ? cluster->row_length[row] : longest;
  cluster->group_start[group + 1] = cluster->group_start[group] + longest;
}

// The cluster's own nodes come first, to pad rows with, and then each point that some node pairs with. `slot_of` takes
// a number for each point of the cluster's leaves, and `list` as many and a leaf more. Returns the table's size.
static int make_table(const Cluster *cluster, View points, const Picks *picks, uint16_t *list, uint16_t *slot_of,
                      int *table) {
  uint16_t *end = list;
  Octet places[] = {{0, 1, 2, 3, 4, 5, 6, 7}, {8, 9, 10, 11, 12, 13, 14, 15}};
  for (int k = 0; k < cluster->leaf_count; k++, places[0] += BRANCH, places[1] += BRANCH)
    end = append_chosen(picks, end, cluster->paired[k], places);

  int size = 0;
  for (; size < cluster->nodes; size++) table[size] = cluster->first_node + size;
  for (; list < end; list++, size++) {
    slot_of[*list] = size;
    table[size] = (int)point_get(points, POINT_NODE, cluster->leaves[*list / BRANCH] * BRANCH + *list % BRANCH);
  }
  return size;
}

// Lays a group's rows end to end, and measures them. `marks` takes a number for each of its hits, and one more.
static void find_slots(Cluster *cluster, int group, const Picks *picks, const uint16_t *slot_of, int *marks,
                       uint16_t *slots) {
  const size_t first = cluster->hits_start[group * ROWS], count = cluster->hits_start[(group + 1) * ROWS] - first;
  const Hit *hits = cluster->hits + first;
  uint16_t *end = slots;
  marks[0] = 0;
  for (size_t h = 0; h < count; h++) {
    end = append_chosen(picks, end, hits[h].points, (const Octet *)(slot_of + (size_t)BRANCH * hits[h].leaf));
    marks[h + 1] = (int)(end - slots);
  }
  for (int row = group * ROWS; row < (group + 1) * ROWS; row++)
    cluster->row_length[row] = marks[cluster->hits_start[row + 1] - first] - marks[cluster->hits_start[row] - first];
  book_group(cluster, group);
}

// Three perfect shuffles transpose eight rows of eight.
KERNEL_FN void transpose(Octet *block) {
  UNROLL for (int round = 0; round < 3; round++) {
    Octet next[OCTET];
    UNROLL for (size_t k = 0; k < OCTET / 2; k++) {
      next[2 * k] = __builtin_shufflevector(block[k], block[k + OCTET / 2], 0, 8, 1, 9, 2, 10, 3, 11);
      next[2 * k + 1] = __builtin_shufflevector(block[k], block[k + OCTET / 2], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    UNROLL for (int k = 0; k < OCTET; k++) block[k] = next[k];
  }
}

// Reads each row as far as the longest, and may write an octet of steps too many.
static void interleave_group(const Cluster *cluster, int group, const uint16_t *slots, uint16_t *entries) {
  const int steps = (int)(cluster->group_start[group + 1] - cluster->group_start[group]);
  for (int r = 0; r < ROWS; r += OCTET) {
    const uint16_t *row[OCTET];
    Octet length, own, step = {0};
    UNROLL for (int l = 0; l < OCTET; l++) {
      row[l] = slots;
      length[l] = cluster->row_length[group * ROWS + r + l];
      own[l] = own_row(cluster, group * ROWS + r + l);
      slots += length[l];
    }
    for (int k = 0; k < steps; k += OCTET) {
      Octet block[OCTET];
      UNROLL for (int l = 0; l < OCTET; l++) block[l] = *(const Octet *)(row[l] + k);
      transpose(block);
      UNROLL for (int l = 0; l < OCTET; l++) {
        const Octet past = (Octet)(step >= length);
        *(Octet *)(entries + (size_t)(k + l) * ROWS + r) = (past & own) | (~past & block[l]);
        step += 1;
      }
    }
  }
}

static void measure_rows(Cluster *cluster) {
  for (int row = 0; row < CLUSTER_NODES; row++) {
    cluster->row_length[row] = 0;
    for (size_t h = cluster->hits_start[row]; h < cluster->hits_start[row + 1]; h++)
      cluster->row_length[row] += __builtin_popcount(cluster->hits[h].points);
    if (row % ROWS == ROWS - 1) book_group(cluster, row / ROWS);
  }
}

// For a cluster with too many leaves for slots, once its rows are measured.
static void spell_out(const Cluster *cluster, View points, int *table, uint16_t *entries) {
  for (int row = 0; row < CLUSTER_NODES; row++) {
    int64_t entry = cluster->group_start[row / ROWS] * ROWS + row % ROWS;
    for (int64_t at = entry; at < cluster->group_start[row / ROWS + 1] * ROWS; at += ROWS) {
      table[at] = cluster->first_node + own_row(cluster, row);
      entries[at] = row % ROWS;
    }
    for (size_t h = cluster->hits_start[row]; h < cluster->hits_start[row + 1]; h++) {
      const int first_point = cluster->leaves[cluster->hits[h].leaf] * BRANCH;
      for (unsigned bits = cluster->hits[h].points; bits; bits &= bits - 1, entry += ROWS)
        table[entry] = (int)point_get(points, POINT_NODE, first_point + lowest_bit(bits));
    }
  }
}
