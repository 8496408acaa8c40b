// Preloaded into the program, it stands in for a cluster's file system. FLOCK_ERRNO and FOLDER_SYNC_ERRNO make those
// calls fail, and CALL_LOG names a file that gets a line for each new name and each synced folder.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_refused(const char *variable) {
  const char *number = getenv(variable);
  if (number) errno = (int)strtol(number, NULL, 10);
  return number != NULL;
}

static int logged(int result, const char *call, const char *path) {
  const char *name = getenv("CALL_LOG");
  char whole[PATH_MAX];
  FILE *log = result == 0 && name && realpath(path, whole) ? fopen(name, "a") : NULL;
  if (log) fprintf(log, "%s %s\n", call, whole), fclose(log);
  return result;
}

int flock(int fd, int operation) { return is_refused("FLOCK_ERRNO") ? -1 : (int)syscall(SYS_flock, fd, operation); }

int rename(const char *old, const char *new) { return logged(renameat(AT_FDCWD, old, AT_FDCWD, new), "name", new); }

int mkdir(const char *path, mode_t mode) { return logged(mkdirat(AT_FDCWD, path, mode), "name", path); }

int fsync(int fd) {
  struct stat file;
  if (fstat(fd, &file) != 0 || !S_ISDIR(file.st_mode)) return (int)syscall(SYS_fsync, fd);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
  return is_refused("FOLDER_SYNC_ERRNO") ? -1 : logged(0, "sync", path);
}
