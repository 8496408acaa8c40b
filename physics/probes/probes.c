// The first rank sums over the witnesses in the order of their IDs, so no bit depends on the threads or ranks.
#include <stdlib.h>

#include "kernels/images.h"
#include "neighbor/parallel/exchange.h"
#include "physics/probes/witness.h"
#include "physics/smoothing/kernel_sample.h"
#include "physics/solver.h"

typedef struct {
  double distance_squared;
  uint64_t id;
} Candidate;

static Candidate nearer(Candidate a, Candidate b) {
  return a.distance_squared < b.distance_squared || (a.distance_squared == b.distance_squared && a.id < b.id) ? a : b;
}

static Candidate own_nearest(Simulation *simulation, const double at[3]) {
  FieldList *fields = &simulation->fields;
  const double *x = field_on_host(fields, POSITION, ACCESS_READ);
  const uint64_t *id = identity_on_host(fields, ID, ACCESS_READ);
  Candidate nearest = {INFINITY, UINT64_MAX};
  for (int i = 0; x && id && i < fields->nodes; i++) {
    Candidate node = {0, id[i]};
    for (int axis = 0; axis < 3; axis++) {
      const double offset = x[(size_t)axis * fields->stride + i] - at[axis];
      node.distance_squared += square(shortest_offset(&simulation->settings.domain, axis, offset));
    }
    nearest = nearer(node, nearest);
  }
  return nearest;
}

bool probes_attach(Simulation *simulation, Probe *probes, int count) {
  Ranks *ranks = simulation->executor->ranks;
  Candidate each[ranks->count];
  for (Probe *probe = probes; probe < probes + count; probe++) {
    if (!probe->follows || probe->node) continue;
    Candidate nearest = own_nearest(simulation, probe->at);
    if (!ranks_gather(ranks, &nearest, each, sizeof nearest)) return false;
    for (int rank = 0; rank < ranks->count; rank++) nearest = nearer(each[rank], nearest);
    probe->node = nearest.id;
  }
  return true;
}

// Leaves this rank's in the workspace's `sent`, and returns their count.
static int find_witnesses(Simulation *simulation, const Probe *probes, int count) {
  Workspace *work = &simulation->solver->neighbors.work;
  const int nodes = simulation->fields.nodes;
  buffer_assign(&work->received, probes, sizeof *probes * count);
  WitnessArgs args = {.hydro = hydro_view(simulation, AT_CURRENT, changing(0)),
                      .domain = simulation->settings.domain,
                      .probes = kernel_view(&work->received, ACCESS_READ),
                      .probe_count = count,
                      .ticking = !simulation_is_level(simulation),
                      .time = simulation->time,
                      .counts = workspace_batch_counts(work, nodes)};
  count_witnesses(simulation->executor, nodes, &args);
  const int64_t found = workspace_scan(work);
  args.offsets = kernel_view(&work->offsets, ACCESS_READ);
  args.witnesses = fresh_view(&work->sent, sizeof(Witness) * found);
  list_witnesses(simulation->executor, nodes, &args);
  return (int)found;
}

// Adds a witness's image in a cell next to the domain, if that cell exists, and returns its weight.
static double add_image(const Simulation *simulation, const Witness *node, const int cell[3], Reading *sum) {
  const HydroView *hydro = &simulation->solver->constants;
  const Domain *domain = &simulation->settings.domain;
  double y[3], sign[3];
  for (int axis = 0; axis < 3; axis++) {
    if (cell[axis] && (cell[axis] < 0 ? domain->lo_face : domain->hi_face)[axis] == FACE_OPEN) return 0;
    sign[axis] = is_mirrored(domain, axis, cell[axis]) ? -1 : 1;
    y[axis] = sign[axis] * (image(domain, axis, cell[axis], node->state.position[axis]) - sum->position[axis]);
  }
  const Vec offset = vec(y[0], y[1], y[2]);
  const double *h = node->h;
  const double q = hydro->features & ASPH ? vec_norm(sym_times(sym(h[0], h[1], h[2], h[3], h[4], h[5]), offset))
                                          : node->inverse_h * vec_norm(offset);
  const double weight = node->volume * det_h(node->inverse_h, hydro->dimension) * kernel_value(&hydro->kernel, q).w;
  if (weight <= 0) return 0;
  sum->density += weight * node->state.density;
  sum->pressure += weight * node->state.pressure;
  for (int a = 0, c = 0; a < 3; a++) {
    sum->velocity[a] += weight * sign[a] * node->state.velocity[a];
    for (int b = a; b < 3; b++, c++) sum->stress[c] += weight * sign[a] * sign[b] * node->state.stress[c];
  }
  return weight;
}

static Reading read_at(const Simulation *simulation, const double at[3], const Witness *nodes, int64_t count) {
  Reading mean = {{at[0], at[1], at[2]}};
  double weight = 0;
  for (int64_t i = 0; i < count; i++) {
    for (int k = 0; k < 27; k++)
      weight += add_image(simulation, &nodes[i], (int[]){k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1}, &mean);
  }
  if (weight == 0) return mean;
  mean.density /= weight;
  mean.pressure /= weight;
  for (int c = 0; c < 3; c++) mean.velocity[c] /= weight;
  for (int c = 0; c < 6; c++) mean.stress[c] /= weight;
  return mean;
}

static int by_id(const void *a, const void *b) {
  const uint64_t first = ((const Witness *)a)->id, second = ((const Witness *)b)->id;
  return (first > second) - (first < second);
}

static Reading read_node(uint64_t id, const Witness *nodes, int64_t count) {
  const Witness *node = bsearch(&(Witness){id}, nodes, count, sizeof *nodes, by_id);
  return node ? node->state : (Reading){0};
}

bool probes_read(Simulation *simulation, const Probe *probes, int count, Reading *readings) {
  Ranks *ranks = simulation->executor->ranks;
  Workspace *work = &simulation->solver->neighbors.work;
  const int own = find_witnesses(simulation, probes, count);
  Leg legs[ranks->count];
  for (int rank = 0; rank < ranks->count; rank++) legs[rank] = (Leg){rank, rank == 0 ? own : 0};
  const Route route = {legs, ranks->count};
  if (!ranks_complete_route(ranks, route)) return false;
  const int64_t found = route_total(route, true);
  Witness *nodes = exchange_array(&work->host, found + 1, sizeof *nodes);
  const void *sent = buffer_view(&work->sent, SPACE_HOST, ACCESS_READ).data;
  if (!ranks_exchange(ranks, route, sizeof *nodes, sent, nodes)) return false;
  qsort(nodes, found, sizeof *nodes, by_id);
  for (int p = 0; p < count; p++) {
    readings[p] =
        probes[p].follows ? read_node(probes[p].node, nodes, found) : read_at(simulation, probes[p].at, nodes, found);
  }
  return true;
}
