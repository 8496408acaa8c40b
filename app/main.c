#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "app/commands.h"
#include "app/files/hdf5_file.h"

static void print_info(void) {
  puts("sph " SPH_VERSION);
  puts("build: " SPH_CONFIGURATION ", " SPH_COMPILER);
  printf("ranks: %s\nback ends:\n", ranks_library() ? ranks_library() : "one only; built without MPI");
  for (int backend = 0; backend < BACKEND_COUNT; backend++) {
    char description[2048];
    bool usable = backend_describe(backend, description, sizeof description);
    printf("  %-9s %s%s\n", backend_names[backend], usable ? "" : "not usable: ", description);
  }
}

// Only the streams are silenced, so that MPI and the sanitizers can still report a crash on any rank.
static void silence(Status *status) {
  if (!freopen("/dev/null", "w", stdout)) fail(status, STATUS_RUN_FAILED, "cannot open /dev/null");
  stderr = stdout;
}

// A file would take the number of a closed stream, and get what is printed there. Writes to the stand-in still fail.
static void occupy_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

static void dispatch(int argc, char **argv, Ranks *ranks) {
  Status *status = ranks->status;
  const char *command = argc > 1 ? argv[1] : "";
  Options options;
  if (!strcmp(command, "compare")) {
    if (ranks->rank == 0) compare_command(argc - 1, argv + 1, status);
  } else if (!strcmp(command, "export")) {
    if (ranks->rank == 0) export_command(argc - 1, argv + 1, status);
  } else if (!strcmp(command, "fragments")) {
    if (ranks->rank == 0) fragments_command(argc - 1, argv + 1, status);
  } else if (!strcmp(command, "info")) {
    if (argc == 2 && ranks->rank == 0) print_info();
    if (argc > 2) fail(status, STATUS_BAD_INPUT, "sph info takes no arguments");
  } else if (options_parse(&options, argc, argv, status)) {
    if (options.help) {
      print_usage();
    } else if (options.version) {
      puts("sph " SPH_VERSION);
    } else {
      options.execution.ranks = ranks;
      run_command(&options, status);
    }
  }
}

int main(int argc, char **argv) {
  occupy_closed_streams();
  signal(SIGXFSZ, SIG_IGN);  // a file-size limit then shows as a failed write
  hdf5_start();
  Status status = {0};
  Ranks ranks = ranks_open(&status);
  if (ranks.rank > 0) silence(&status);
  if (is_ok(&status)) dispatch(argc, argv, &ranks);
  ranks_agree(&ranks);
  fflush(stdout);
  if (!is_ok(&status)) fprintf(stderr, "%s\n", status.message);
  ranks_close(&ranks);
  return (int)status.code;
}
