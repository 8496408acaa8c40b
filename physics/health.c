// Looks for the symptoms of health.h. Fields come to the host only when one first shows.
#include "physics/eos/table.h"
#include "physics/solver.h"

// Of the mean specific energy. Round-off takes a cold gas a little below zero.
#define NEGLIGIBLE_ENERGY 1e-6

static void count_in(Census *all, Census part) {
  if (part.count == 0) return;
  if (all->count == 0 || part.worst < all->worst || (part.worst == all->worst && part.id < all->id))
    all->worst = part.worst, all->id = part.id;
  all->count += part.count;
}

Census census_below(Simulation *simulation, const double *values, double threshold, unsigned traits) {
  Ranks *ranks = simulation->executor->ranks;
  FieldList *fields = &simulation->fields;
  const uint64_t *id = identity_on_host(fields, ID, ACCESS_READ);
  const double *material = field_on_host(fields, MATERIAL, ACCESS_READ);
  Census own = {0}, all = {0}, each[ranks->count];
  for (int i = 0; i < fields->nodes && is_ok(ranks->status); i++) {
    if (values[i] < threshold && (simulation->settings.materials[(int)material[i]].traits & traits) == traits)
      count_in(&own, (Census){1, values[i], id[i]});
  }
  if (!ranks_gather(ranks, &own, each, sizeof own)) return all;
  for (int rank = 0; rank < ranks->count; rank++) count_in(&all, each[rank]);
  return all;
}

static Census energies_below(Simulation *simulation, double threshold, unsigned traits) {
  return census_below(simulation, field_on_host(&simulation->fields, ENERGY, ACCESS_READ), threshold, traits);
}

void measure_reserve(Simulation *simulation) {
  const HydroView hydro = hydro_view(simulation, AT_CURRENT, changing(0));
  double reserve[RESERVE_COUNT] = {0};
  sum_reserves(simulation->executor, simulation->fields.nodes, &hydro, reserve);
  ranks_reduce(simulation->executor->ranks, reserve, RESERVE_COUNT, 0);
  simulation->health.reserve = simulation->energy_scale + reserve[RESERVE_ALL];
  // Otherwise a barotropic gas at rest would measure round-off against round-off.
  simulation->energy_scale = fmax(simulation->energy_scale, reserve[RESERVE_STRAIN]);
  simulation->energy_scale = fmax(simulation->energy_scale, fabs(simulation->totals.potential));
}

void note_symptom(Health *health, Symptom symptom, Census census) {
  health->news[symptom] = census;
  health->seen[symptom] = census.count > 0;
}

Census simulation_negative_gas(Simulation *simulation) {
  const double threshold = -NEGLIGIBLE_ENERGY * simulation->energy_scale / simulation->totals.mass;
  return simulation->totals.least_gas_energy < threshold ? energies_below(simulation, threshold, TRAIT_GAS)
                                                         : (Census){0};
}

static Census census_off_table(Simulation *simulation) {
  FieldList *fields = &simulation->fields;
  Buffer buffer = buffer_create(&simulation->executor->memory, "densities off the tables");
  buffer_resize(&buffer, sizeof(double) * fields->nodes);
  double *off = buffer_view(&buffer, SPACE_HOST, ACCESS_WRITE).data;
  const double *material = field_on_host(fields, MATERIAL, ACCESS_READ);
  const double *density = field_on_host(fields, DENSITY, ACCESS_READ);
  const double *energy = field_on_host(fields, ENERGY, ACCESS_READ);
  for (int i = 0; i < fields->nodes && is_ok(simulation->executor->status); i++) {
    const double *constants = simulation->settings.materials[(int)material[i]].table;
    off[i] = constants && is_off_table(constants, density[i], energy[i]) ? density[i] : INFINITY;
  }
  const Census census = census_below(simulation, off, INFINITY, 0);
  buffer_free(&buffer);
  return census;
}

bool simulation_examine(Simulation *simulation) {
  Health *health = &simulation->health;
  if (!health->seen[SYMPTOM_NEGATIVE_GAS])
    note_symptom(health, SYMPTOM_NEGATIVE_GAS, simulation_negative_gas(simulation));
  if (!health->seen[SYMPTOM_OFF_TABLE] && simulation->totals.nodes_off_table > 0)
    note_symptom(health, SYMPTOM_OFF_TABLE, census_off_table(simulation));

  const Totals *totals = &simulation->totals;
  const double released = simulation->initial_totals.potential - totals->potential;
  const double given = health->reserve + fmax(0, simulation->external_work) + fmax(0, released);
  const double debt = (totals->absolute_internal - totals->internal) / 2;
  const bool runaway = debt > given && totals->kinetic > 2 * given;
  if (debt > given && (runaway || !health->seen[SYMPTOM_DEBT]))
    note_symptom(health, SYMPTOM_DEBT, energies_below(simulation, 0, 0));
  return !runaway;
}
