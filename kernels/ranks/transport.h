// What ranks.c needs when there are several ranks. An error inside MPI ends the job, by MPI's default handler.
#pragma once
#include "kernels/ranks.h"

// Reduces at most TALLY_VALUES as ranks_reduce does, or gives every rank the status of the first that has failed.
void transport_tally(Ranks *ranks, double *values, int sums, int maxima);

typedef enum { SUM_OF_DOUBLES, MAXIMUM_OF_DOUBLES, SUM_OF_INTEGERS } Combination;

// These three work in place.
void transport_reduce(Ranks *ranks, void *values, int count, Combination combination);
void transport_gather(Ranks *ranks, void *all, size_t bytes);
void transport_trade_received(Ranks *ranks, Route route);

void transport_begin_exchange(Ranks *ranks, Route route, size_t item_bytes, const void *sent, void *received);
// Fails if a notice of failure comes in place of a message.
void transport_finish_exchange(Ranks *ranks);
