#include "app/files/safe_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool safe_file_fail(const SafeFile *file, Status *status) {
  return fail(status, STATUS_RUN_FAILED, "cannot write %s: %s", file->path, strerror(errno));
}

bool safe_file_name(SafeFile *file, const char *folder, const char *name, const char *suffix, Status *status) {
  if (snprintf(file->path, PATH_MAX, "%s/%s%s", folder, name, suffix) < PATH_MAX &&
      snprintf(file->temporary, PATH_MAX, "%s" TEMPORARY_SUFFIX, file->path) < PATH_MAX)
    return true;
  return fail(status, STATUS_RUN_FAILED, "the path of %s%s is too long", name, suffix);
}

// Not posix_fallocate, which writes to every block where the file system cannot reserve them.
bool safe_file_claim_space(const SafeFile *file, Status *status) {
  int descriptor = open(file->temporary, O_WRONLY);
  if (descriptor < 0) return safe_file_fail(file, status);
  bool claimed = fallocate(descriptor, 0, 0, lseek(descriptor, 0, SEEK_END)) == 0 ||
                 (errno != ENOSPC && errno != EDQUOT) || safe_file_fail(file, status);
  return (close(descriptor) == 0 || safe_file_fail(file, status)) && claimed;
}

bool safe_file_flush(const SafeFile *file, Status *status) {
  int descriptor = open(file->temporary, O_WRONLY);
  if (descriptor < 0) return safe_file_fail(file, status);
  bool flushed = fsync(descriptor) == 0 || safe_file_fail(file, status);
  return (close(descriptor) == 0 || safe_file_fail(file, status)) && flushed;
}

// Only a fault of the disk counts, since some file systems cannot do this at all.
bool flush_folder_of(const char *path) {
  char copy[PATH_MAX];
  snprintf(copy, sizeof copy, "%s", path);
  const int descriptor = open(dirname(copy), O_RDONLY | O_DIRECTORY);
  const bool flushed =
      (descriptor >= 0 && fsync(descriptor) == 0) || (errno != EIO && errno != ENOSPC && errno != EDQUOT);
  if (descriptor >= 0) close(descriptor);
  return flushed;
}

bool safe_file_finish(const SafeFile *file, bool written, Status *status) {
  if (written && safe_file_flush(file, status)) {
    if (rename(file->temporary, file->path) == 0 && flush_folder_of(file->path)) return true;
    safe_file_fail(file, status);
  }
  unlink(file->temporary);
  return false;
}
