// The processes of a run, and the messages between them. Without MPI, or without a launcher, there is one.
//
// Every collective call starts with the same small reduction, in which the ranks learn whether one has failed. If so,
// all take that rank's status, and this call and all later ones do nothing and return false. A rank that has failed
// also tells the others to expect no more messages from it. So it may skip ahead to any later call, and no error path
// can leave the others waiting.
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "memory/status.h"

typedef struct Transport Transport;

typedef struct {
  Status *status;
  int rank, count;
  int local_rank, local_count;  // among the ranks on this machine
  Transport *transport;         // NULL unless MPI was started
  bool ended;
  bool cuda_aware;                    // MPI says that it takes CUDA's device pointers
  int64_t bytes_sent, messages_sent;  // to other ranks, in exchanges
  int64_t collectives;
} Ranks;

// Starts MPI if a launcher such as mpirun or srun started this process. Close it after a last ranks_agree.
Ranks ranks_open(Status *status);
void ranks_close(Ranks *ranks);
static inline Ranks ranks_alone(Status *status) {
  const Ranks ranks = {status, 0, 1, 0, 1};
  return ranks;
}

// The library, for `sph info`; NULL in a build without MPI.
const char *ranks_library(void);

// Whether no rank has failed. It is also a barrier.
bool ranks_agree(Ranks *ranks);

// Once they have agreed on a failure, lets the ranks work together again. Returns the failure.
Status ranks_set_failure_aside(Ranks *ranks);

// Replaces each of the first values by its sum over the ranks, and each of the rest by its maximum. Up to
// TALLY_VALUES take one collective.
enum { TALLY_VALUES = 47 };
bool ranks_reduce(Ranks *ranks, double *values, int sums, int maxima);
bool ranks_sum_integers(Ranks *ranks, int64_t *values, int count);

// Gives every rank each rank's bytes, in rank order.
bool ranks_gather(Ranks *ranks, const void *own, void *all, size_t bytes);

// Items for and from one other rank, or this one.
typedef struct {
  int rank, sent, received;
} Leg;

// The items of the legs lie end to end in the arrays sent and received.
typedef struct {
  Leg *legs;
  int count;
} Route;

// For a route with a leg for every rank, in order: sets what each leg receives from what the others send.
bool ranks_complete_route(Ranks *ranks, Route route);

// A leg with no items sends no message.
bool ranks_exchange(Ranks *ranks, Route route, size_t item_bytes, const void *sent, void *received);

// The same in two halves, among the ranks of the route alone. Call the second whatever becomes of the first.
void ranks_begin_exchange(Ranks *ranks, Route route, size_t item_bytes, const void *sent, void *received);
bool ranks_finish_exchange(Ranks *ranks);

static inline int64_t route_total(Route route, bool received) {
  int64_t total = 0;
  for (int k = 0; k < route.count; k++) total += received ? route.legs[k].received : route.legs[k].sent;
  return total;
}
