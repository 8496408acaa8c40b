#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/ranks/cuda_aware.h"
#include "kernels/ranks/transport.h"

#ifdef SPH_HAVE_MPI
#include <mpi.h>

// A notice is an empty message, after which its sender sends nothing until the ranks have agreed on a failure.
enum { TAG_ITEMS, TAG_NOTICE };

struct Transport {
  MPI_Datatype tally_type;
  MPI_Op tally_op;
  int notices;           // received; a rank that fails by one is not the cause
  int receives, sends;   // in progress
  MPI_Request *request;  // a receive for each rank, then a send for each
};

typedef struct {
  int first_failed, sums;
  double value[TALLY_VALUES];
} Tally;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void combine_tallies(void *from, void *into, int *count, MPI_Datatype *type) {
  (void)type;
  const Tally *a = from;
  for (Tally *b = into; b < (Tally *)into + *count; a++, b++) {
    if (a->first_failed < b->first_failed) b->first_failed = a->first_failed;
    for (int k = 0; k < TALLY_VALUES; k++)
      b->value[k] = k < b->sums ? a->value[k] + b->value[k] : fmax(a->value[k], b->value[k]);
  }
}

// Without these few bytes, a rank cannot tell the others that it has failed.
static void *allocate_or_abort(size_t bytes) {
  void *data = calloc(bytes + 1, 1);
  if (data) return data;
  MPI_Abort(MPI_COMM_WORLD, STATUS_RUN_FAILED);
  abort();
}

static Transport *transport_create(int ranks) {
  Transport *transport = allocate_or_abort(sizeof *transport + sizeof(MPI_Request) * 2 * ranks);
  transport->request = (MPI_Request *)(transport + 1);  // as a flexible array, it crashes the analyzer of clang 14
  MPI_Type_contiguous(sizeof(Tally), MPI_BYTE, &transport->tally_type);
  MPI_Type_commit(&transport->tally_type);
  MPI_Op_create(combine_tallies, true, &transport->tally_op);
  return transport;
}

// Starting MPI in a lone process takes a third of a second, and fails on some clusters' login nodes.
static bool was_launched(void) {
  const char *const marks[] = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  for (size_t k = 0; k < sizeof marks / sizeof *marks; k++) {
    if (getenv(marks[k])) return true;
  }
  const char *tasks = getenv("SLURM_STEP_NUM_TASKS");
  return tasks && strtol(tasks, NULL, 10) > 1;
}

Ranks ranks_open(Status *status) {
  Ranks ranks = ranks_alone(status);
  if (!was_launched()) return ranks;
  int provided;
  MPI_Comm machine;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank), MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &ranks.local_rank), MPI_Comm_size(machine, &ranks.local_count);
  MPI_Comm_free(&machine);
  ranks.cuda_aware = mpi_is_cuda_aware();
  ranks.transport = transport_create(ranks.count);
  return ranks;
}

void ranks_close(Ranks *ranks) {
  if (!ranks->transport) return;
  MPI_Op_free(&ranks->transport->tally_op);
  MPI_Type_free(&ranks->transport->tally_type);
  free(ranks->transport);
  MPI_Finalize();
}

const char *ranks_library(void) { return SPH_HAVE_MPI; }

static void send_notices(Ranks *ranks) {
  for (int rank = 0; rank < ranks->count; rank++)
    MPI_Isend(NULL, 0, MPI_BYTE, rank, TAG_NOTICE, MPI_COMM_WORLD, &ranks->transport->request[rank]);
}

// So that no sender waits for this rank.
static void discard_a_message(Transport *transport) {
  int found, bytes;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
  if (!found) return;
  MPI_Get_count(&status, MPI_BYTE, &bytes);
  void *unwanted = allocate_or_abort(bytes);
  MPI_Recv(unwanted, bytes, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  free(unwanted);
  transport->notices += status.MPI_TAG == TAG_NOTICE;
}

// Once every rank has every other's notice, no message is on its way.
static void share_failure(Ranks *ranks, int first_failed) {
  Transport *transport = ranks->transport;
  if (is_ok(ranks->status)) send_notices(ranks);
  while (transport->notices < ranks->count) discard_a_message(transport);
  transport->notices = 0;
  MPI_Waitall(ranks->count, transport->request, MPI_STATUSES_IGNORE);
  MPI_Bcast(ranks->status, sizeof *ranks->status, MPI_BYTE, first_failed, MPI_COMM_WORLD);
}

void transport_tally(Ranks *ranks, double *values, int sums, int maxima) {
  Transport *transport = ranks->transport;
  const bool failed = !is_ok(ranks->status);
  const size_t bytes = failed ? 0 : sizeof *values * (sums + maxima);
  Tally tally = {failed && !transport->notices ? ranks->rank : ranks->count, sums};
  if (bytes) memcpy(tally.value, values, bytes);
  if (failed) send_notices(ranks);
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, &tally, 1, transport->tally_type, transport->tally_op, MPI_COMM_WORLD, &request);
  ranks->collectives++;
  for (int done = !failed; !done; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE))
    discard_a_message(transport);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (tally.first_failed < ranks->count) {
    share_failure(ranks, tally.first_failed);
  } else if (bytes) {
    memcpy(values, tally.value, bytes);
  }
}

void transport_reduce(Ranks *ranks, void *values, int count, Combination combination) {
  MPI_Allreduce(MPI_IN_PLACE, values, count, combination == SUM_OF_INTEGERS ? MPI_INT64_T : MPI_DOUBLE,
                combination == MAXIMUM_OF_DOUBLES ? MPI_MAX : MPI_SUM, MPI_COMM_WORLD);
  ranks->collectives++;
}

void transport_gather(Ranks *ranks, void *all, size_t bytes) {
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD);
  ranks->collectives++;
}

void transport_trade_received(Ranks *ranks, Route route) {
  int counts[route.count];
  for (int k = 0; k < route.count; k++) counts[k] = route.legs[k].received;
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, counts, 1, MPI_INT, MPI_COMM_WORLD);
  for (int k = 0; k < route.count; k++) route.legs[k].received = counts[k];
  ranks->collectives++;
}

// Counting in items lets a message pass 2 GB.
void transport_begin_exchange(Ranks *ranks, Route route, size_t item_bytes, const void *sent, void *received) {
  Transport *transport = ranks->transport;
  MPI_Datatype item;
  MPI_Type_contiguous((int)item_bytes, MPI_BYTE, &item);
  MPI_Type_commit(&item);
  size_t sent_at = 0, received_at = 0;
  for (const Leg *leg = route.legs; leg < route.legs + route.count; leg++) {
    if (leg->received) {
      MPI_Irecv((char *)received + received_at, leg->received, item, leg->rank, MPI_ANY_TAG, MPI_COMM_WORLD,
                &transport->request[transport->receives++]);
    }
    if (leg->sent) {
      MPI_Isend((const char *)sent + sent_at, leg->sent, item, leg->rank, TAG_ITEMS, MPI_COMM_WORLD,
                &transport->request[ranks->count + transport->sends++]);
    }
    sent_at += item_bytes * leg->sent;
    received_at += item_bytes * leg->received;
  }
  MPI_Type_free(&item);
}

void transport_finish_exchange(Ranks *ranks) {
  Transport *transport = ranks->transport;
  for (int k = 0; k < transport->receives; k++) {
    MPI_Status status;
    MPI_Wait(&transport->request[k], &status);
    if (status.MPI_TAG != TAG_NOTICE) continue;
    transport->notices++;
    fail(ranks->status, STATUS_RUN_FAILED, "rank %d has failed", status.MPI_SOURCE);
  }
  MPI_Waitall(transport->sends, transport->request + ranks->count, MPI_STATUSES_IGNORE);
  transport->receives = transport->sends = 0;
}

#else
// Copies that know nothing of each other would all write to one folder.
Ranks ranks_open(Status *status) {
  const char *const counts[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
    const char *count = getenv(counts[k]);
    if (!count || strtol(count, NULL, 10) <= 1) continue;
    fail(status, STATUS_BAD_INPUT, "this sph was built without MPI, so it cannot run on several ranks (%s is %s)",
         counts[k], count);
  }
  return ranks_alone(status);
}

void ranks_close(Ranks *ranks) { (void)ranks; }
const char *ranks_library(void) { return NULL; }
#endif
