#include <stdlib.h>

#include "kernels/ranks/cuda_aware.h"
#include "kernels/ranks/transport.h"

#ifdef SPH_HAVE_MPI
#include <mpi.h>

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
  ranks.uses_mpi = true;
  return ranks;
}

void ranks_close(Ranks *ranks) {
  if (ranks->uses_mpi) MPI_Finalize();
}

const char *ranks_library(void) { return SPH_HAVE_MPI; }

void transport_share_failure(Ranks *ranks) {
  int first = is_ok(ranks->status) ? ranks->count : ranks->rank;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first < ranks->count) MPI_Bcast(ranks->status, sizeof *ranks->status, MPI_BYTE, first, MPI_COMM_WORLD);
}

void transport_reduce(void *values, int count, Combination combination) {
  MPI_Allreduce(MPI_IN_PLACE, values, count, combination == SUM_OF_INTEGERS ? MPI_INT64_T : MPI_DOUBLE,
                combination == MAXIMUM_OF_DOUBLES ? MPI_MAX : MPI_SUM, MPI_COMM_WORLD);
}

void transport_gather(void *all, size_t bytes) {
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD);
}

void transport_trade_received(Route route) {
  int counts[route.count];
  for (int k = 0; k < route.count; k++) counts[k] = route.legs[k].received;
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, counts, 1, MPI_INT, MPI_COMM_WORLD);
  for (int k = 0; k < route.count; k++) route.legs[k].received = counts[k];
}

// Counting in items lets a message pass 2 GB.
void transport_exchange(Route route, size_t item_bytes, const void *sent, void *received) {
  MPI_Datatype item;
  MPI_Type_contiguous((int)item_bytes, MPI_BYTE, &item), MPI_Type_commit(&item);
  MPI_Request requests[2 * route.count + 1];
  int pending = 0;
  size_t sent_at = 0, received_at = 0;
  for (const Leg *leg = route.legs; leg < route.legs + route.count; leg++) {
    if (leg->received)
      MPI_Irecv((char *)received + received_at, leg->received, item, leg->rank, 0, MPI_COMM_WORLD,
                &requests[pending++]);
    if (leg->sent)
      MPI_Isend((const char *)sent + sent_at, leg->sent, item, leg->rank, 0, MPI_COMM_WORLD, &requests[pending++]);
    sent_at += item_bytes * leg->sent, received_at += item_bytes * leg->received;
  }
  for (int k = 0; k < pending; k++) MPI_Wait(&requests[k], MPI_STATUS_IGNORE);
  MPI_Type_free(&item);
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
