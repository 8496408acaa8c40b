#include "app/run/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/run/folder.h"

// A run removes the file before it lets go, so a lock on a file that has lost its name is no lock.
static bool has_its_name(const Lock *lock) {
  struct stat opened, named;
  return fstat(lock->descriptor, &opened) == 0 && stat(lock->path, &named) == 0 && opened.st_ino == named.st_ino;
}

bool lock_take(Lock *lock, const char *folder, Warnings *warnings, Status *status) {
  if (!folder_path(lock->path, folder, ".lock", status)) return false;
  while (!lock->held) {
    lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->descriptor < 0) return folder_refuse(folder, status);
    if (flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) {
        close(lock->descriptor);
        return fail(status, STATUS_BAD_INPUT, "another run is writing to %s; wait for it, or choose another --output",
                    folder);
      }
      warn(warnings, "cannot lock %s against another run: %s", folder, strerror(errno));
    }
    lock->held = has_its_name(lock);
    if (!lock->held) close(lock->descriptor);
  }
  return true;
}

void lock_release(Lock *lock) {
  if (!lock->held) return;
  unlink(lock->path);
  close(lock->descriptor);
  lock->held = false;
}
