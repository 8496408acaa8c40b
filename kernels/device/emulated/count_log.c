#include "kernels/device/emulated/count_log.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *log_path(void) { return getenv("SPH_COUNT_LOG"); }

bool count_log_is_on(void) { return log_path() != NULL; }

static void report_failure(Status *status) {
  fail(status, STATUS_RUN_FAILED, "cannot write to SPH_COUNT_LOG, %s: %s", log_path(), strerror(errno));
}

// Ranks share the file, so a line names its process, and is buffered until it is whole.
enum { LONGEST_LINE = 1 << 15 };
static FILE *begin_line(Status *status, char *buffer, const char *kind, const char *name) {
  const char *path = log_path();
  if (!path) return NULL;
  FILE *file = fopen(path, "a");
  if (!file) {
    report_failure(status);
    return NULL;
  }
  setvbuf(file, buffer, _IOFBF, LONGEST_LINE);
  fprintf(file, "{\"process\": %d, \"kind\": \"%s\", \"name\": \"%s\"", (int)getpid(), kind, name);
  return file;
}

static void end_line(Status *status, FILE *file) {
  fputs("}\n", file);
  if (fclose(file) != 0) report_failure(status);
}

void count_log_event(Status *status, const char *kind, const char *name, int64_t bytes) {
  char buffer[LONGEST_LINE];
  FILE *file = begin_line(status, buffer, kind, name);
  if (!file) return;
  fprintf(file, ", \"bytes\": %" PRId64, bytes);
  end_line(status, file);
}

void count_log_launch(Status *status, const char *name, int64_t warps, const WarpCounts *sample) {
  if (sample->is_cut_short) fail(status, STATUS_RUN_FAILED, "there is no room to count the accesses of %s", name);
  char buffer[LONGEST_LINE];
  FILE *file = begin_line(status, buffer, "launch", name);
  if (!file) return;
  const double scale = (double)warps / (double)sample->warps;
  fprintf(file, ", \"warps\": %" PRId64 ", \"bytes\": %.0f, \"sites\": [", warps,
          scale * SECTOR_BYTES * (double)sample->distinct_sectors);
  for (const SiteCounts *site = sample->sites; site < sample->sites + sample->site_count; site++) {
    fprintf(file,
            "%s{\"line\": \"%s\", \"writes\": %s, \"visits\": %g, \"lanes\": %g, \"bytes\": %g, \"requests\": %g, "
            "\"sectors\": %g, \"bank_cycles\": %g}",
            site == sample->sites ? "" : ", ", site->site, site->writes ? "true" : "false",
            scale * (double)site->visits, scale * (double)site->lanes, scale * (double)site->bytes,
            scale * (double)site->requests, scale * (double)site->sectors, scale * (double)site->bank_cycles);
  }
  fputs("]", file);
  end_line(status, file);
}
