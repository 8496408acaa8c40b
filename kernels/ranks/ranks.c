// A lone process talks only to itself, and never calls MPI.
#include "kernels/ranks.h"

#include <string.h>

#include "kernels/ranks/transport.h"

#ifdef SPH_HAVE_MPI
#define has_company(ranks) ((ranks)->count > 1)
#else
#define has_company(ranks) false  // so that no call to the transport is compiled
#endif

static bool tally(Ranks *ranks, double *values, int sums, int maxima) {
  if (has_company(ranks) && !ranks->ended) {
    transport_tally(ranks, values, sums, maxima);
    ranks->ended = !is_ok(ranks->status);
  }
  return is_ok(ranks->status);
}

bool ranks_agree(Ranks *ranks) { return tally(ranks, NULL, 0, 0); }

Status ranks_set_failure_aside(Ranks *ranks) {
  const Status failure = *ranks->status;
  ranks->status->code = STATUS_OK, ranks->ended = false;
  return failure;
}

bool ranks_reduce(Ranks *ranks, double *values, int sums, int maxima) {
  if (sums + maxima <= TALLY_VALUES) return tally(ranks, values, sums, maxima);
  if (!ranks_agree(ranks)) return false;
  if (has_company(ranks) && sums) transport_reduce(ranks, values, sums, SUM_OF_DOUBLES);
  if (has_company(ranks) && maxima) transport_reduce(ranks, values + sums, maxima, MAXIMUM_OF_DOUBLES);
  return true;
}

bool ranks_sum_integers(Ranks *ranks, int64_t *values, int count) {
  if (!ranks_agree(ranks)) return false;
  if (has_company(ranks)) transport_reduce(ranks, values, count, SUM_OF_INTEGERS);
  return true;
}

bool ranks_gather(Ranks *ranks, const void *own, void *all, size_t bytes) {
  if (!ranks_agree(ranks)) return false;
  memmove((char *)all + bytes * ranks->rank, own, bytes);
  if (has_company(ranks)) transport_gather(ranks, all, bytes);
  return true;
}

bool ranks_complete_route(Ranks *ranks, Route route) {
  if (!ranks_agree(ranks)) return false;
  for (int k = 0; k < route.count; k++) route.legs[k].received = route.legs[k].sent;
  if (has_company(ranks)) transport_trade_received(ranks, route);
  return true;
}

void ranks_begin_exchange(Ranks *ranks, Route route, size_t item_bytes, const void *sent, void *received) {
  if (!is_ok(ranks->status)) return;
  if (has_company(ranks)) transport_begin_exchange(ranks, route, item_bytes, sent, received);
  for (const Leg *leg = route.legs; leg < route.legs + route.count; leg++) {
    if (!leg->sent) continue;
    if (ranks->count == 1) memcpy(received, sent, item_bytes * leg->sent);
    if (leg->rank != ranks->rank) ranks->bytes_sent += (int64_t)item_bytes * leg->sent, ranks->messages_sent++;
  }
}

bool ranks_finish_exchange(Ranks *ranks) {
  if (has_company(ranks)) transport_finish_exchange(ranks);
  return is_ok(ranks->status) || ranks_agree(ranks);
}

bool ranks_exchange(Ranks *ranks, Route route, size_t item_bytes, const void *sent, void *received) {
  if (!ranks_agree(ranks)) return false;
  ranks_begin_exchange(ranks, route, item_bytes, sent, received);
  return ranks_finish_exchange(ranks);
}
