// One run at a time writes to a folder. The system ends a lock with its process, so a killed run blocks no other.
#pragma once
#include <limits.h>

#include "app/warnings.h"
#include "memory/status.h"

typedef struct {
  bool held;
  int descriptor;
  char path[PATH_MAX];
} Lock;

bool lock_take(Lock *lock, const char *folder, Warnings *warnings, Status *status);

// Does nothing to a lock that is zeros or was refused.
void lock_release(Lock *lock);
