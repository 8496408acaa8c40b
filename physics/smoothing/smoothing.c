#include "physics/smoothing/smoothing.h"

static double wsum(const KernelTable *kernel, int dimension, double n) {
  double moment = 0;
  for (int k = 1; k < kernel->extent * n; k++) moment += shell_area(dimension, k) * kernel_value(kernel, k / n).slope;
  return pow(moment, 1.0 / dimension);
}

// Wsum rises with n, so the table is filled in one sweep, between samples that are several times closer than its own.
double wsum_table_fill(Buffer *table, const KernelTable *kernel, int dimension, double nodes_per_h) {
  double entry[WSUM_TABLE_SIZE];
  const double least = fmax(0.25, 1.1 / kernel->extent), most = 4 * nodes_per_h, step = most / (4 * WSUM_TABLE_SIZE);
  const double steps_per_root = (WSUM_TABLE_SIZE - 2) / pow(wsum(kernel, dimension, most), dimension / 4.0);
  double n = least, below = wsum(kernel, dimension, n), above = wsum(kernel, dimension, n + step);
  for (int k = 0; k < WSUM_TABLE_SIZE; k++) {
    const double wanted = pow(k / steps_per_root, 4.0 / dimension);
    while (above < wanted) n += step, below = above, above = wsum(kernel, dimension, n + step);
    entry[k] = fmax(0, n + step * (wanted - below) / (above - below));  // below the least n, this extrapolates
  }
  buffer_assign(table, entry, sizeof entry);
  return steps_per_root;
}
