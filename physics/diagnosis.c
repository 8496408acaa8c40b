// Finds what to tell the user when a run fails. Only then do fields come to the host.
#include "physics/solver.h"

unsigned long long node_id(Simulation *simulation, int node) {
  uint64_t id;
  buffer_fetch(&simulation->fields.field[ID].buffer, sizeof id * node, sizeof id, &id);
  return id;
}

static void report_in(Simulation *simulation, FieldList *list, unsigned roles) {
  for (int index = 0; index < FIELD_COUNT; index++) {
    if (!field_exists(list, index) || !(field_specs[index].role & roles)) continue;
    const double *values = field_on_host(list, index, ACCESS_READ);
    for (int i = 0; values && i < list->nodes; i++) {
      for (size_t c = 0; c < field_specs[index].shape; c++) {
        const double value = values[c * list->stride + i];
        if (isfinite(value)) continue;
        fail(simulation->executor->status, STATUS_RUN_FAILED, "the %s of node %llu is %s, in step %lld from time %g",
             field_specs[index].name, node_id(simulation, i), isnan(value) ? "not a number" : "infinite",
             (long long)simulation->step + 1, simulation->time);
        return;
      }
    }
  }
}

void report_not_finite(Simulation *simulation) {
  report_in(simulation, &simulation->fields, ROLE_CONSTANT | ROLE_STATE | ROLE_RATE);
  if (simulation->solver->ticks.running == 0 &&
      simulation->solver->trial.field[POSITION].buffer.valid[simulation->executor->memory.kernel_space]) {
    report_in(simulation, &simulation->solver->trial, ROLE_STATE);
  }
  fail(simulation->executor->status, STATUS_RUN_FAILED, "the state overflowed in step %lld from time %g",
       (long long)simulation->step + 1, simulation->time);
}
