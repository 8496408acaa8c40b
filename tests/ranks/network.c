// Stands between sph and MPI, by the profiling interface. A message arrives only when it is waited for, and until then
// its place holds NaN. At the end a rank prints its collectives, and the CPU time that it spent with messages in
// flight. With FAILING_ALLOCATION set, rank 1 runs out of memory at that allocation.
#include <dlfcn.h>
#include <errno.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
  MPI_Request *request;
  void *place, *held;
  size_t bytes;
} Message;

static Message messages[64];
static int pending;
static long collectives, allocations;
static double posted_at, in_flight;

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request *request) {
  int size;
  PMPI_Type_size(datatype, &size);
  const Message message = {request, buf, malloc((size_t)size * count), (size_t)size * count};
  memset(buf, 0xff, message.bytes);
  messages[pending++] = message;
  posted_at = cpu_seconds();
  return PMPI_Irecv(message.held, count, datatype, source, tag, comm, request);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
  if (pending) in_flight += cpu_seconds() - posted_at;
  const int result = PMPI_Wait(request, status);
  for (Message *message = messages; message < messages + pending; message++) {
    if (message->request != request) continue;
    memcpy(message->place, message->held, message->bytes);
    free(message->held);
    *message = messages[--pending];
    break;
  }
  posted_at = cpu_seconds();
  return result;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  collectives++;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                   MPI_Request *request) {
  collectives++;
  return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                  MPI_Datatype recvtype, MPI_Comm comm) {
  collectives++;
  return PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm) {
  collectives++;
  return PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Finalize(void) {
  fprintf(stderr, "network: %ld collectives, %ld allocations, %g seconds in flight\n", collectives, allocations,
          in_flight);
  return PMPI_Finalize();
}

// The libraries' own allocations are left alone.
int posix_memalign(void **memptr, size_t alignment, size_t size) {
  const char *failing = getenv("FAILING_ALLOCATION"), *rank = getenv("OMPI_COMM_WORLD_RANK");
  Dl_info caller;
  const bool ours = collectives && dladdr(__builtin_return_address(0), &caller) && !strstr(caller.dli_fname, ".so");
  if (ours && ++allocations == strtol(failing ? failing : "0", NULL, 10) && rank && *rank == '1') return ENOMEM;
  *memptr = aligned_alloc(alignment, size);
  return *memptr ? 0 : ENOMEM;
}
