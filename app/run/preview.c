// What a run will need and do: its memory, its opening lines, and --check.
#include <inttypes.h>
#include <stdio.h>

#include "app/deck/settings.h"
#include "app/run/problem.h"

static double bytes_needed(const Problem *problem, const Executor *executor) {
  return simulation_bytes_needed(executor, &problem->settings, problem->setup.own_nodes) +
         grid_bytes_needed(&problem->grid);
}

static const char *on_each_rank(Deck *deck, const Ranks *ranks) {
  return ranks->count > 1 ? deck_format(deck, " on each of %d ranks", ranks->count) : "";
}

const char *memory_shortfall(Problem *problem, Executor *executor) {
  Ranks *ranks = executor->ranks;
  const bool device = executor_has_device(executor);
  const double own = device ? (double)executor->memory.device_capacity : (double)host_capacity() / ranks->local_count;
  double worst[2] = {bytes_needed(problem, executor), -own};
  ranks_reduce(ranks, worst, 0, 2);
  const double needed = worst[0], available = -worst[1];
  if (needed <= available) return NULL;
  return deck_format(
      &problem->deck, "%" PRId64 " nodes%s need %.0f bytes of memory%s, and %s has %.0f%s", problem->setup.nodes,
      problem->grid.field_count ? " and the grid" : "", needed, on_each_rank(&problem->deck, ranks),
      device ? "the device" : (ranks->count > 1 ? "a rank" : "this machine"), available, device ? " free" : "");
}

void print_opening(const Problem *problem, const Executor *executor) {
  const ExecutionOptions *execution = &executor->options;
  printf("sph " SPH_VERSION ": %s, %" PRId64 " nodes in %d-D, scheme %s, %s kernel\n", problem->name,
         problem->setup.nodes, problem->settings.domain.dimension, scheme_names[problem->settings.hydro.scheme],
         kernel_names[problem->settings.hydro.kernel]);
  printf("back end %s, accumulate %s, ", backend_names[execution->backend], accumulate_names[execution->accumulate]);
  if (executor->ranks->count > 1) printf("%d ranks, each with ", executor->ranks->count);
  if (executor_has_device(executor)) {
    printf("%s memory, on %s\n", memory_model_names[execution->memory], executor->device_name);
  } else {
    printf("%d thread%s\n", execution->threads, execution->threads == 1 ? "" : "s");
  }
  setup_print_files(&problem->setup, "");
  printf("output in %s\n\n", problem->folder);
  fflush(stdout);
}

void print_check(Problem *problem, const Executor *executor) {
  const double bytes = bytes_needed(problem, executor);
  printf("# %" PRId64 " nodes\n", problem->setup.nodes);
  setup_print_files(&problem->setup, "# ");
  printf("# about %.0f bytes of memory (%.1f MB)%s\n", bytes, 1e-6 * bytes,
         on_each_rank(&problem->deck, executor->ranks));
  const char *general[MOST_PASSES];
  const int count = simulation_general_passes(executor, &problem->settings, general);
  for (int k = 0; k < count; k++) printf("# the %s pass takes the general path, which is slower\n", general[k]);
  record_execution(&problem->deck, executor, problem->setup.own_nodes);
  deck_print(&problem->deck);
}

void warn_of_poor_occupancy(const Executor *executor, Warnings *warnings) {
  if (!executor_has_device(executor)) return;
  char why[256];
  const ThreadMesh mesh = thread_mesh(&executor->limits, 1, &(int64_t){1 << 24}, false, 0);
  if (thread_mesh_check(&mesh, &executor->limits, why, sizeof why) != MESH_GOOD) warn(warnings, "%s", why);
}
