#include "app/run/sickness.h"

#include <inttypes.h>
#include <stdio.h>

#include "physics/schemes/scheme.h"

#define NEGATIVE_GAS                                                                                          \
  "negative energy in %lld of a gas's nodes %s; the least is %.3g, at ID %llu. Their pressure is wrong. Try " \
  "%s, a lower cfl in [run], or a warmer gas beside a void"

#define GRAVITY_ASTRAY 0.05

static const char *cure_for_negative_gas(const Simulation *simulation) {
  if (simulation->settings.stepping.time_steps == TIME_STEPS_INDIVIDUAL) return "time_steps = global in [run]";
  return has_faces(&simulation->settings) ? "scheme = sph in [hydro]"
                                          : "energy_update = compatible_weighted in [hydro]";
}

static const char *cure_for_instability(const Simulation *simulation) {
  const Settings *settings = &simulation->settings;
  if (settings->stepping.cfl > scheme_stepping(settings).cfl) return "Lower cfl in [run]";
  if (settings->gravitation.point_mass > 0 && settings->gravitation.point_softening == 0)
    return "Set point_softening in [gravity], or lower cfl in [run]";
  if (has_faces(settings)) return "Try a lower cfl in [run], or scheme = sph in [hydro]";
  if (settings->hydro.strain_rate != STRAIN_RATE_CONJUGATE && any_material_has(settings, TRAIT_INTEGRATED))
    return "Set strain_rate = conjugate in [hydro], or lower cfl in [run]";
  for (const Material *m = settings->materials; m < settings->materials + settings->material_count; m++) {
    if ((m->traits & TRAIT_LIQUID) && m->rho0 > 0 && isfinite(m->pressure_min) && m->compression_min == 0)
      return "Set compression_min in each liquid that has pressure_min, or try a lower cfl in [run]";
  }
  return "Try a lower cfl in [run], the defaults of [hydro], or pressure_min in a material that is pulled apart";
}

bool sickness_check(Simulation *simulation, Warnings *warnings) {
  const bool sound = simulation_examine(simulation);
  const Census *news = simulation->health.news;
  const Census gas = news[SYMPTOM_NEGATIVE_GAS], step = news[SYMPTOM_COLLAPSED_STEP], debt = news[SYMPTOM_DEBT];
  const Census off = news[SYMPTOM_OFF_TABLE];
  if (!off.count && !gas.count && !step.count && !debt.count) return is_ok(simulation->executor->status);
  char when[80];
  snprintf(when, sizeof when, "in step %" PRId64 ", at time %g", simulation->step, simulation->time);
  const char *cure = cure_for_instability(simulation);
  if (gas.count) warn(warnings, NEGATIVE_GAS, gas.count, when, gas.worst, gas.id, cure_for_negative_gas(simulation));
  if (off.count) {
    warn(warnings,
         "%lld of the nodes are off their material's table %s; the thinnest has density %.3g, at ID %llu. Their "
         "pressure is clamped to that at its edge. Check the units, or use a wider table",
         off.count, when, off.worst, off.id);
  }
  if (step.count) {
    warn(warnings,
         "the time step has collapsed %s: %lld of the nodes ask for less than 1/%g of an earlier step of %.3g; the "
         "least is "
         "%.3g, at ID %llu. Look at that node. %s; dt_min in [run] ends such a run",
         when, step.count, COLLAPSE, simulation->health.longest_step, step.worst, step.id, cure);
  }
  if (!sound) {
    return fail(simulation->executor->status, STATUS_RUN_FAILED,
                "the run has blown up %s: its kinetic energy of %.3g is paid for by negative internal energy in %lld "
                "of the nodes; the least is %.3g, at ID %llu. %s",
                when, simulation->totals.kinetic, debt.count, debt.worst, debt.id, cure);
  }
  if (debt.count) {
    warn(warnings,
         "the negative energy in %lld of the nodes %s outweighs all the energy that the run was given; the least is "
         "%.3g, at ID %llu. The run is unstable. %s",
         debt.count, when, debt.worst, debt.id, cure);
  }
  return is_ok(simulation->executor->status);
}

void sickness_conclude(Simulation *simulation, const Settings *given, Warnings *warnings) {
  const Census gas = simulation_negative_gas(simulation);
  if (gas.count)
    warn(warnings, NEGATIVE_GAS, gas.count, "at the end", gas.worst, gas.id, cure_for_negative_gas(simulation));
  if (given->gravitation.constant > 0 && simulation_energy_error(simulation) > GRAVITY_ASTRAY) {
    warn(warnings, "under gravity the energy has strayed by %.2g of its scale. Lower cfl in [run], or %s in [gravity]",
         simulation_energy_error(simulation),
         given->gravitation.point_mass > 0 ? "raise point_softening" : "tolerance");
  }
  const double off_table = fmax(simulation->most_off_table, simulation->totals.nodes_off_table);
  if (off_table > 0) warn(warnings, "up to %.0f of the nodes at once were off their material's table", off_table);
  // Every lone drop or fragment reaches the default h_max, which harms only a density that is summed.
  if (simulation->most_at_h_max > 0 && (given->hydro.h_max > 0 || any_material_has(given, TRAIT_SUMMED))) {
    warn(warnings,
         "h_max was reached, by %.0f of the nodes at once, which then had too few neighbours. Raise h_max in [hydro] "
         "if they matter",
         simulation->most_at_h_max);
  }
}
