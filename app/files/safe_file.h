// A file is written under a temporary name and takes its own only when whole and on the disk, so that a failure leaves
// the previous version, and a viewer that holds that version open is no obstacle.
#pragma once
#include <limits.h>

#include "memory/status.h"

#define TEMPORARY_SUFFIX ".tmp"

typedef struct {
  char path[PATH_MAX], temporary[PATH_MAX];
} SafeFile;

// Sets the path to FOLDER/NAMESUFFIX. Touches no file.
bool safe_file_name(SafeFile *file, const char *folder, const char *name, const char *suffix, Status *status);

// Has the disk set aside room for the holes in the temporary file. MPI-IO does not say why a write fails.
bool safe_file_claim_space(const SafeFile *file, Status *status);

// Waits until what this machine has written to the temporary file is on the disk.
bool safe_file_flush(const SafeFile *file, Status *status);

// Call once the temporary file is closed. Renames it if it was `written` in full, and waits until the new name
// is on the disk. Removes it otherwise.
bool safe_file_finish(const SafeFile *file, bool written, Status *status);

// Waits until a new name, which is part of its folder, is on the disk. A failure leaves its reason in errno.
bool flush_folder_of(const char *path);

// Reports errno as the reason why the file cannot be written. Returns false.
bool safe_file_fail(const SafeFile *file, Status *status);
