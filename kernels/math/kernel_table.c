#include "kernels/math/kernel_table.h"

#include <stddef.h>

const char *const kernel_names[] = {"cubic", "quintic", "wendland_c2", "wendland_c4", "wendland_c6", NULL};

typedef struct {
  int power;
  double polynomial[MAX_DEGREE + 1];
} Factors;

static const struct {
  double knot[MAX_KNOTS], weight[MAX_KNOTS];
  Factors on_a_line, otherwise;
  double normalisation[3];
} kernels[] = {
    [KERNEL_CUBIC] = {{2, 1}, {0.25, -1}, {3, {1}}, {3, {1}}, {2.0 / 3, 10 / (7 * M_PI), 1 / M_PI}},
    [KERNEL_QUINTIC] = {{3, 2, 1}, {1, -6, 15}, {5, {1}}, {5, {1}}, {1.0 / 120, 7 / (478 * M_PI), 1 / (120 * M_PI)}},
    [KERNEL_WENDLAND_C2] = {{1}, {1}, {3, {1, 3}}, {4, {1, 4}}, {1.25, 7 / M_PI, 21 / (2 * M_PI)}},
    [KERNEL_WENDLAND_C4] = {{1}, {1}, {5, {1, 5, 8}}, {6, {1, 6, 35.0 / 3}}, {1.5, 9 / M_PI, 495 / (32 * M_PI)}},
    [KERNEL_WENDLAND_C6] =
        {{1}, {1}, {7, {1, 7, 19, 21}}, {8, {1, 8, 25, 32}}, {55.0 / 32, 78 / (7 * M_PI), 1365 / (64 * M_PI)}},
};

double kernel_extent(KernelKind kind) { return kernels[kind].knot[0]; }

KernelTable kernel_table(KernelKind kind, int dimension, double extent) {
  const Factors *factors = dimension == 1 ? &kernels[kind].on_a_line : &kernels[kind].otherwise;
  const double stretch = extent / kernel_extent(kind);
  const double scale = kernels[kind].normalisation[dimension - 1] / pow(stretch, dimension + factors->power);
  KernelTable table = {.power = factors->power, .extent = extent, .w_unit = scale * kernels[kind].weight[0]};
  table.slope_unit = table.w_unit * table.power;
  for (int t = 0; t < MAX_KNOTS && kernels[kind].knot[t] > 0; t++) {
    table.knot[t] = stretch * kernels[kind].knot[t];
    table.weight[t] = kernels[kind].weight[t] / kernels[kind].weight[0];
    table.knots++;
  }
  for (int k = 0; k <= MAX_DEGREE && factors->polynomial[k] > 0; k++) {
    const double next = k < MAX_DEGREE ? factors->polynomial[k + 1] : 0;
    table.degree = k;
    table.polynomial[k] = factors->polynomial[k] / pow(stretch, k);
    // -d/dq [(1 - q)^n P] = (1 - q)^(n - 1) [n P - (1 - q) P']
    table.slope_polynomial[k] =
        ((table.power + k) * factors->polynomial[k] - (k + 1) * next) / (table.power * pow(stretch, k));
  }
  return table;
}
