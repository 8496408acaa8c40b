#include "app/run/journal.h"

#include <string.h>
#include <unistd.h>

#include "app/run/folder.h"

// Of the file's first bytes, as many as it has. They are also written to `copy`, unless that is NULL.
static Checksum read_start(const char *path, uint64_t bytes, FILE *copy) {
  Checksum found = {0};
  FILE *file = fopen(path, "r");
  char block[1 << 16];
  for (size_t read = 1; file && read > 0 && found.bytes < bytes;) {
    read = fread(block, 1, bytes - found.bytes < sizeof block ? bytes - found.bytes : sizeof block, file);
    if (copy) read = fwrite(block, 1, read, copy);
    found = checksum_extend(found, block, read);
  }
  if (file) fclose(file);
  return found;
}

bool journal_starts_with(const char *folder, const char *file, Checksum seen) {
  char path[PATH_MAX];
  return folder_path(path, folder, file, &(Status){0}) && checksums_agree(read_start(path, seen.bytes, NULL), seen);
}

// A row goes out at once, so that the file can be watched, and whole or not at all.
bool journal_append(Journal *journal, const char *row, Status *status) {
  const size_t bytes = strlen(row);
  if (fwrite(row, 1, bytes, journal->file) == bytes) {
    journal->written = checksum_extend(journal->written, row, bytes);
    return true;
  }
  safe_file_fail(&journal->target, status);
  if (ftruncate(fileno(journal->file), (off_t)journal->written.bytes) != 0) safe_file_fail(&journal->target, status);
  return false;
}

bool journal_open(Journal *journal, const char *folder, const char *file, Checksum kept, const char *heading,
                  Status *status) {
  SafeFile *target = &journal->target;
  if (!safe_file_name(target, folder, file, "", status)) return false;
  journal->file = fopen(target->temporary, "w");
  if (!journal->file) return safe_file_fail(target, status);
  setvbuf(journal->file, NULL, _IONBF, 0);
  if (!kept.bytes) return safe_file_finish(target, journal_append(journal, heading, status), status);
  journal->written = read_start(target->path, kept.bytes, journal->file);
  return safe_file_finish(target, checksums_agree(journal->written, kept) || safe_file_fail(target, status), status);
}

bool journal_flush(Journal *journal, Status *status) {
  return fsync(fileno(journal->file)) == 0 || safe_file_fail(&journal->target, status);
}

bool journal_close(Journal *journal, Status *status) {
  return !journal->file || fclose(journal->file) == 0 || safe_file_fail(&journal->target, status);
}
