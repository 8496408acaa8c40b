#include "app/run/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/json_file.h"
#include "app/run/folder.h"

static double ratio(double a, double b) { return b > 0 ? a / b : 0; }

static double loop_seconds(const Outcome *outcome) {
  double sum = 0;
  for (int phase = 0; phase < PHASE_COUNT; phase++) sum += outcome->seconds[phase].mean;
  return sum;
}

static double updates_per_second(const Outcome *outcome) {
  return ratio(outcome->simulation->node_updates, loop_seconds(outcome));
}

static double mean_neighbors(const Simulation *simulation) {
  return ratio(simulation->neighbor_sum, (double)simulation->step);
}

// getrusage would start from the size of the process that launched this one.
static int64_t peak_memory_bytes(void) {
  FILE *file = fopen("/proc/self/status", "r");
  if (!file) return 0;
  int64_t kilobytes = 0;
  for (char line[256]; fgets(line, sizeof line, file);) {
    if (strncmp(line, "VmHWM:", 6) == 0) kilobytes = strtoll(line + 6, NULL, 10);
  }
  fclose(file);
  return 1024 * kilobytes;
}

static Spread spread_of(Ranks *ranks, double own) {
  double values[3] = {own, own, -own};
  ranks_reduce(ranks, values, 1, 2);
  return (Spread){-values[2], values[0] / ranks->count, values[1]};
}

bool outcome_combine(Outcome *outcome) {
  const Simulation *simulation = outcome->simulation;
  Ranks *ranks = simulation->executor->ranks;
  for (int phase = 0; phase < PHASE_COUNT; phase++)
    outcome->seconds[phase] = spread_of(ranks, simulation->seconds[phase]);
  outcome->halo = spread_of(ranks, ratio(simulation->halo_sum, (double)simulation->step));
  outcome->peak_memory_bytes = spread_of(ranks, (double)peak_memory_bytes());
  outcome->peak_device_bytes = spread_of(ranks, (double)simulation->executor->memory.peak_bytes[SPACE_DEVICE]);
  Traffic *traffic = &outcome->traffic;
  *traffic = simulation->traffic;
  return ranks_reduce(ranks, &traffic->transfer_bytes, 1, 0) && ranks_reduce(ranks, &traffic->bytes_sent, 1, 0) &&
         ranks_reduce(ranks, &traffic->messages_sent, 1, 0);
}

static double pair_imbalance(const Simulation *simulation) { return fmax(1, simulation->pair_imbalance); }

// Jansson gives NULL for a number that is not finite, or text that is not UTF-8.
static void set(json_t *object, const char *key, json_t *value) {
  json_object_set_new(object, key, value ? value : json_null());
}

// From cmake/commit.cmake. It is empty if the source was not a git checkout.
extern const char sph_commit[];

static json_t *list_overrides(const Deck *deck) {
  json_t *list = json_array();
  for (const char *line = deck->overrides; *line;) {
    const size_t bytes = strcspn(line, "\n");
    json_array_append_new(list, text_value(line, bytes));
    line += bytes + (line[bytes] == '\n');
  }
  return list;
}

static json_t *list_constants(Deck *deck) {
  json_t *constants = json_object();
  for (const Entry *entry = deck_section(deck, "constants")->entries; entry; entry = entry->next)
    json_object_set_new(constants, entry->key, json_real(entry->constant));
  return constants;
}

static json_t *cpu_name(void) {
  FILE *file = fopen("/proc/cpuinfo", "r");
  if (!file) return NULL;
  json_t *name = NULL;
  for (char line[256], model[256]; !name && fgets(line, sizeof line, file);) {
    if (sscanf(line, "model name : %255[^\n]", model) == 1) name = json_string(model);
  }
  fclose(file);
  return name;
}

static json_t *list_warnings(const Warnings *warnings) {
  json_t *list = json_array();
  for (int k = 0; k < warnings->count; k++)
    json_array_append_new(list, text_value(warnings->lines[k], strlen(warnings->lines[k])));
  return list;
}

static json_t *list_general_passes(const Simulation *simulation) {
  const char *names[MOST_PASSES];
  const int count = simulation_general_passes(simulation->executor, &simulation->settings, names);
  json_t *list = json_array();
  for (int k = 0; k < count; k++) json_array_append_new(list, json_string(names[k]));
  return list;
}

static json_t *build_report(const Outcome *outcome) {
  const Simulation *simulation = outcome->simulation;
  const Executor *executor = simulation->executor;
  json_t *report = json_object(), *timers = json_object(), *spreads = json_object();
  for (int phase = 0; phase < PHASE_COUNT; phase++) {
    const Spread seconds = outcome->seconds[phase];
    set(timers, phase_names[phase], json_real(seconds.mean));
    set(spreads, phase_names[phase],
        json_pack("{sfsfsf}", "least", seconds.least, "mean", seconds.mean, "greatest", seconds.greatest));
  }
  set(report, "name", json_string(outcome->name));
  set(report, "version", json_string(SPH_VERSION));
  set(report, "overrides", list_overrides(outcome->deck));
  set(report, "constants", list_constants(outcome->deck));
  set(report, "commit", *sph_commit ? json_string(sph_commit) : NULL);
  set(report, "compiler", json_string(SPH_COMPILER));
  set(report, "cpu", cpu_name());
  if (executor_has_device(executor)) set(report, "device", json_string(executor->device_name));
  set(report, "nodes", json_integer(simulation->nodes));
  set(report, "steps", json_integer(simulation->step));
  set(report, "node_updates", json_integer((json_int_t)simulation->node_updates));
  set(report, "time", json_real(simulation->time));
  set(report, "stop", json_string(outcome->stop));
  set(report, "backend", json_string(backend_names[executor->options.backend]));
  set(report, "threads", json_integer(executor->options.threads));
  set(report, "ranks", json_integer(executor->ranks->count));
  set(report, "accumulate", json_string(accumulate_names[executor->options.accumulate]));
  set(report, "precision", json_string(precision_names[executor->options.precision]));
  set(report, "general_passes", list_general_passes(simulation));
  set(report, "mean_neighbors", json_real(mean_neighbors(simulation)));
  set(report, "setup_seconds", json_real(outcome->durations.setup));
  set(report, "output_seconds", json_real(outcome->durations.output));
  set(report, "total_seconds", json_real(outcome->durations.total));
  set(report, "loop_seconds", json_real(loop_seconds(outcome)));
  set(report, "updates_per_second", json_real(updates_per_second(outcome)));
  set(report, "timers", timers);
  set(report, "timers_over_ranks", spreads);
  set(report, "energy_error", json_real(simulation_energy_error(simulation)));
  set(report, "peak_memory_bytes", json_integer((json_int_t)outcome->peak_memory_bytes.greatest));
  if (executor_has_device(executor))
    set(report, "peak_device_bytes", json_integer((json_int_t)outcome->peak_device_bytes.greatest));
  set(report, "loop_transfer_bytes", json_integer((json_int_t)outcome->traffic.transfer_bytes));
  set(report, "bytes_exchanged", json_integer((json_int_t)outcome->traffic.bytes_sent));
  set(report, "messages_exchanged", json_integer((json_int_t)outcome->traffic.messages_sent));
  set(report, "collectives", json_integer((json_int_t)outcome->traffic.collectives));
  set(report, "mean_halo", json_real(outcome->halo.mean));
  set(report, "pair_imbalance", json_real(pair_imbalance(simulation)));
  set(report, "warnings", list_warnings(&outcome->deck->warnings));
  set(report, "verify", verify_report(outcome->verification));
  return report;
}

bool report_write(const char *folder, const Outcome *outcome, Status *status) {
  return json_file_write(folder, REPORT_FILE, build_report(outcome), JSON_INDENT(2), status);
}

static void print_timers(const Outcome *outcome, bool several_ranks) {
  const double total = loop_seconds(outcome);
  printf("  %-12s %10s %7s%s\n", "phase", "seconds", "share", several_ranks ? "      least   greatest" : "");
  for (int phase = 0; phase < PHASE_COUNT; phase++) {
    const Spread spent = outcome->seconds[phase];
    if (spent.mean == 0) continue;
    printf("  %-12s %10.3f %6.1f%%", phase_names[phase], spent.mean, 100 * spent.mean / total);
    if (several_ranks) printf(" %10.3f %10.3f", spent.least, spent.greatest);
    putchar('\n');
  }
  printf("  %-12s %10.3f\n\n", "all steps", total);
}

void report_print(const Outcome *outcome) {
  const Simulation *simulation = outcome->simulation;
  const bool several_ranks = simulation->executor->ranks->count > 1;
  printf("\nReached time %g in %" PRId64 " steps.\n\n", simulation->time, simulation->step);
  print_timers(outcome, several_ranks);
  printf("  updates per second  %.4g\n", updates_per_second(outcome));
  printf("  mean neighbors      %.1f\n", mean_neighbors(simulation));
  printf("  energy error        %.2g\n", simulation_energy_error(simulation));
  printf("  peak memory         %.1f MB%s\n", 1e-6 * outcome->peak_memory_bytes.greatest,
         several_ranks ? " on the largest rank" : "");
  if (!several_ranks) return;
  printf("  exchanged           %.1f MB in %.0f messages\n", 1e-6 * outcome->traffic.bytes_sent,
         outcome->traffic.messages_sent);
  printf("  mean halo           %.0f ghosts a rank\n", outcome->halo.mean);
  printf("  pair imbalance      %.3f\n", pair_imbalance(simulation));
}
