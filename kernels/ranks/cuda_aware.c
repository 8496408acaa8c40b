#include "kernels/ranks/cuda_aware.h"

#ifdef SPH_HAVE_MPI
#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#endif

#ifdef MPIX_CUDA_AWARE_SUPPORT
// Reads one of Open MPI's parameters, wherever it was set. One that cannot be read counts as off.
static bool is_switched_on(const char *parameter) {
  int provided, index, count;
  int value = 0;  // room for a bool or an int, whichever this version gives
  MPI_T_cvar_handle handle;
  if (MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS) return false;
  if (MPI_T_cvar_get_index(parameter, &index) == MPI_SUCCESS &&
      MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) == MPI_SUCCESS) {
    MPI_T_cvar_read(handle, &value);
    MPI_T_cvar_handle_free(&handle);
  }
  MPI_T_finalize();
  return value != 0;
}

// Before version 5 the query tells only how the library was built, and some packages ship with the support off.
bool mpi_is_cuda_aware(void) {
  return MPIX_Query_cuda_support() && (OMPI_MAJOR_VERSION >= 5 || is_switched_on("opal_cuda_support"));
}
#else
bool mpi_is_cuda_aware(void) { return false; }
#endif
