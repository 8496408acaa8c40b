// The folder that a run writes to.
#pragma once
#include <limits.h>

#include "app/warnings.h"
#include "memory/status.h"

#define HISTORY_FILE "history.csv"
#define REPORT_FILE "report.json"
#define PROBE_PREFIX "probe_"
#define PROBE_COLUMNS "time,x,y,z,density,pressure,velocity_x,velocity_y,velocity_z"

// Whether it may name a folder, or be part of a file's name.
enum { LONGEST_NAME = 200 };
bool is_plain_name(const char *name);

// Makes the folder and those above it.
bool folder_make(const char *folder, Status *status);

// What a file, or its temporary form, is to a run of this name. Snapshots and grids give their number.
enum { KIND_FOREIGN = -4, KIND_SUMMARY, KIND_HISTORY, KIND_CHECKPOINT };
int folder_kind_of(const char *file, const char *name);

// A file in the folder that the run reads.
typedef struct Input {
  const struct Input *next;
  const char *file, *role;
} Input;

typedef struct {
  const char *file;
  bool kept;
} KeptJournal;

// Which of an earlier run's files stay where they are.
typedef struct {
  const char *checkpoint;  // the path of the one in use, or NULL
  bool continued;          // the folder is that checkpoint's run's, so that only later files go
  int snapshots;           // of a continued run
  bool history;
  const Input *inputs;
  const KeptJournal *probes;  // this run's
  int probe_count;
} Kept;

// The probe that writes this file, or NULL.
const KeptJournal *find_journal(const KeptJournal *probes, int count, const char *file);

// Moves an earlier run's files to previous-N, or deletes them, and removes those that it left unfinished. No other
// file is touched.
bool folder_clear(const char *folder, const char *name, Kept kept, bool overwrite, Status *status);

// Reports errno as the reason why the path cannot be used. Returns false.
bool folder_refuse(const char *path, Status *status);

// FOLDER/FILE. Fails if that is too long.
bool folder_path(char path[PATH_MAX], const char *folder, const char *file, Status *status);

bool is_same_file(const char *path, const char *other);

// One run at a time writes to a folder. The system ends a lock with its process, so a killed run blocks no other.
typedef struct {
  bool held;
  int descriptor;
  char path[PATH_MAX];
} Lock;

bool lock_take(Lock *lock, const char *folder, Warnings *warnings, Status *status);

// Does nothing to a lock that is zeros or was refused.
void lock_release(Lock *lock);
