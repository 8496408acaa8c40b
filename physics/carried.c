#include "physics/carried.h"

#include "physics/solver.h"

// The names are those of datasets in checkpoints, and must stay.
void simulation_visit_carried(Simulation *simulation, CarriedVisitor *visit, void *context) {
  Solver *solver = simulation->solver;
  Totals *now = &simulation->totals, *initial = &simulation->initial_totals;
  Ticks *ticks = &solver->ticks;
  const double steps = (double)simulation->step;
  const Carried all[] = {
      {"time", &simulation->time, 1},
      {"previous_dt", &solver->previous_dt, 1},
      {"evaluation_time", &solver->evaluation_time, 1},
      {"switch_time", &solver->switch_time, 1},
      {"frame_velocity", solver->frame_velocity, 3},

      {"h_max", &simulation->settings.hydro.h_max, 1},
      {"inverse_h_min", &solver->constants.inverse_h_min, 1},
      {"inverse_h_max", &solver->constants.inverse_h_max, 1},
      {"density_min", &solver->constants.density_min, 1},
      {"density_max", &solver->constants.density_max, 1},

      {"kinetic_energy", &now->kinetic, 1},
      {"internal_energy", &now->internal, 1},
      {"momentum", now->momentum, 3},
      {"initial_kinetic_energy", &initial->kinetic, 1},
      {"initial_internal_energy", &initial->internal, 1},
      {"initial_momentum", initial->momentum, 3},
      {"external_work", &simulation->external_work, 1},
      {"energy_scale", &simulation->energy_scale, 1},
      {"momentum_scale", &simulation->momentum_scale, 1},

      {"energy_reserve", &simulation->health.reserve, 1, .optional = true},
      {"longest_step", &simulation->health.longest_step, 1, .optional = true},
      {"seen_negative_gas", &simulation->health.seen[SYMPTOM_NEGATIVE_GAS], 1, .optional = true},
      {"seen_collapsed_step", &simulation->health.seen[SYMPTOM_COLLAPSED_STEP], 1, .optional = true},
      {"seen_debt", &simulation->health.seen[SYMPTOM_DEBT], 1, .optional = true},

      {"absolute_internal_energy", &now->absolute_internal, 1, .optional = true},
      {"absolute_momentum", &now->absolute_momentum, 1, .optional = true},
      {"mass", &now->mass, 1, .optional = true},
      {"nodes_at_h_max", &now->nodes_at_h_max, 1, .optional = true},
      {"potential_energy", &now->potential, 1, .optional = true},
      {"initial_potential_energy", &initial->potential, 1, .optional = true},
      {"nodes_off_table", &now->nodes_off_table, 1, .optional = true},
      {"most_off_table", &simulation->most_off_table, 1, .optional = true},
      {"seen_off_table", &simulation->health.seen[SYMPTOM_OFF_TABLE], 1, .optional = true},
      {"greatest_id", &simulation->greatest_id, 1, .optional = true},
      {"ticks_running", &ticks->running, 1, .optional = true},
      {"ticks_since_level", &ticks->count, 1, .optional = true},
      {"ticks_fastest", &ticks->fastest, 1, .optional = true},
      {"ticks_limit", &ticks->limit, 1, .optional = true},
      {"ticks_ranges", ticks->range, RANGE_COUNT, .optional = true},
      {"ticks_lead", &ticks->lead, 1, .optional = true},
      {"ticks_rest", &ticks->rest, 1, .optional = true},
      {"ticks_work", &ticks->work, 1, .optional = true},
      {"ticks_busiest", &ticks->busiest, 1, .optional = true},

      {"node_updates", &simulation->node_updates, 1, .optional = true, .fallback = steps * (double)simulation->nodes},
      {"possible_steps", &simulation->possible_steps, 1, .optional = true, .fallback = steps},
      {"most_at_h_max", &simulation->most_at_h_max, 1},
      {"neighbor_sum", &simulation->neighbor_sum, 1},
      {"pair_imbalance", &simulation->pair_imbalance, 1},
      {"halo_sum", &simulation->halo_sum, 1, HELD_APART},
      {"transfer_bytes", &simulation->traffic.transfer_bytes, 1, HELD_IN_PARTS},
      {"bytes_sent", &simulation->traffic.bytes_sent, 1, HELD_IN_PARTS},
      {"messages_sent", &simulation->traffic.messages_sent, 1, HELD_IN_PARTS},
      {"collectives", &simulation->traffic.collectives, 1, .optional = true},
  };
  for (size_t k = 0; k < sizeof all / sizeof *all; k++) visit(context, all[k]);
#define VISIT_TIMER(phase, text) \
  visit(context, (Carried){"seconds_" text, &simulation->seconds[phase], 1, HELD_APART, .optional = true});
  PHASES(VISIT_TIMER)
}

bool simulation_resume(Simulation *simulation) {
  Executor *executor = simulation->executor;
  simulation->solver->own_work = executor->ranks->rank == 0 ? simulation->external_work : 0;
  if (simulation->health.reserve == 0) measure_reserve(simulation);
  hydro_view(simulation, AT_CURRENT, changing(0));  // takes the fields to a device before the steps are timed
  return ranks_agree(executor->ranks);
}
