// Weibull flaws, seeded as Owen does. A node's n flaws activate at the strains (n U / (k V))^(1/m), with each U drawn
// from the node's ID. They are drawn again when needed, so they take no storage and do not depend on the node order.
#pragma once
#include "kernels/lanes.h"
#include "physics/material/material.h"

typedef struct {
  uint64_t id;
  double count, volume;
} Flaws;

KERNEL_FN double flaw_draw(const Material *material, Flaws flaws, int flaw) {
  return ((double)(scramble(scramble(scramble(material->seed) + flaws.id) + flaw) >> 12) + 0.5) * 0x1p-52;
}

KERNEL_FN double weakest_flaw(const Material *material, Flaws flaws) {
  double least = 1;
  for (int flaw = 0; flaw < (int)flaws.count; flaw++) least = fmin(least, flaw_draw(material, flaws, flaw));
  return pow(flaws.count * least / (material->weibull_k * flaws.volume), 1 / material->weibull_m);
}

KERNEL_FN int active_flaws(const Material *material, Flaws flaws, double strain) {
  const double bound = material->weibull_k * flaws.volume * pow(strain, material->weibull_m) / flaws.count;
  int active = 0;
  for (int flaw = 0; flaw < (int)flaws.count; flaw++) active += flaw_draw(material, flaws, flaw) <= bound;
  return active;
}
