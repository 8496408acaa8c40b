// A text file that grows by rows, and that a restart cuts back to what its checkpoint saw.
#pragma once
#include <stdio.h>

#include "app/checkpoint/checksum.h"
#include "app/files/safe_file.h"

typedef struct {
  FILE *file;
  SafeFile target;
  Checksum written;
} Journal;

// Whether the folder's file starts with these bytes.
bool journal_starts_with(const char *folder, const char *file, Checksum seen);

// Starts a new file: with the `kept` bytes of the old one or, if they are none, with the heading.
bool journal_open(Journal *journal, const char *folder, const char *file, Checksum kept, const char *heading,
                  Status *status);
bool journal_append(Journal *journal, const char *row, Status *status);

// Waits until the rows are on the disk.
bool journal_flush(Journal *journal, Status *status);

// Does nothing to a journal that is zeros or failed to open.
bool journal_close(Journal *journal, Status *status);
