#include "app/run/folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/checkpoint/layout.h"
#include "app/snapshot/series.h"
#include "app/verify/verify.h"

// In an .xmf file a colon ends a file's name.
bool is_plain_name(const char *name) {
  bool plain = !strpbrk(name, "/\\:") && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
  for (const char *letter = name; *letter; letter++) plain &= !iscntrl((unsigned char)*letter);
  return plain && strlen(name) <= LONGEST_NAME;
}

bool folder_path(char path[PATH_MAX], const char *folder, const char *file, Status *status) {
  return snprintf(path, PATH_MAX, "%s/%s", folder, file) < PATH_MAX ||
         fail(status, STATUS_BAD_INPUT, "the path of the output folder is too long: %s", folder);
}

bool folder_refuse(const char *path, Status *status) {
  StatusCode code = errno == ENOSPC || errno == EDQUOT ? STATUS_RUN_FAILED : STATUS_BAD_INPUT;
  return fail(status, code, "cannot use %s for output: %s", path, strerror(errno));
}

static bool make_durably(const char *path) { return mkdir(path, 0777) == 0 && flush_folder_of(path); }

bool folder_make(const char *folder, Status *status) {
  char path[PATH_MAX];
  if (!folder_path(path, folder, "", status)) return false;
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (!make_durably(path) && errno != EEXIST) return folder_refuse(folder, status);
    *slash = '/';
  }
  return access(path, W_OK) == 0 || folder_refuse(folder, status);
}

bool is_same_file(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int kind_of(const char *file, const char *name) {
  if (!strcmp(file, HISTORY_FILE)) return KIND_HISTORY;
  if (!strcmp(file, REPORT_FILE) || !strcmp(file, EXACT_FILE)) return KIND_SUMMARY;
  if (!name || strncmp(file, name, strlen(name)) != 0) return KIND_FOREIGN;
  const char *rest = file + strlen(name);
  if (!strcmp(rest, CHECKPOINT_SUFFIX)) return KIND_CHECKPOINT;
  if (!strncmp(rest, GRID_TAG, strlen(GRID_TAG))) rest += strlen(GRID_TAG);
  if (*rest != '_') return strcmp(rest, ".xmf") ? KIND_FOREIGN : KIND_SUMMARY;
  size_t digits = strspn(rest + 1, "0123456789");
  bool numbered = digits == 4 || ((digits == 5 || digits == 6) && rest[1] != '0');
  return numbered && !strcmp(rest + 1 + digits, ".hdf5") ? (int)strtol(rest + 1, NULL, 10) : KIND_FOREIGN;
}

int folder_kind_of(const char *file, const char *name) {
  const char *suffix = strrchr(file, '.');
  if (!suffix || strcmp(suffix, TEMPORARY_SUFFIX) != 0) return kind_of(file, name);
  char finished[NAME_MAX + 1];
  snprintf(finished, sizeof finished, "%.*s", (int)(suffix - file), file);
  return kind_of(finished, name);
}

static bool is_unfinished(const char *file, const char *name) {
  return folder_kind_of(file, name) != kind_of(file, name);
}

static bool is_read(const char *file, const char *path, Kept kept) {
  for (const Input *input = kept.inputs; input; input = input->next) {
    if (!strcmp(file, input->file)) return true;
  }
  return kept.checkpoint && is_same_file(path, kept.checkpoint);
}

const KeptJournal *find_journal(const KeptJournal *probes, int count, const char *file) {
  for (int p = 0; p < count; p++) {
    if (!strcmp(file, probes[p].file)) return &probes[p];
  }
  return NULL;
}

// The file of a probe that this run lacks. It may be a user's copy, and so is moved but never deleted.
static bool is_other_probe(const char *folder, const char *file, Kept kept) {
  char path[PATH_MAX], start[sizeof PROBE_COLUMNS] = "";
  if (kept.continued || fnmatch(PROBE_PREFIX "*.csv", file, 0) != 0 ||
      find_journal(kept.probes, kept.probe_count, file) || !folder_path(path, folder, file, &(Status){0}))
    return false;
  FILE *in = fopen(path, "r");
  const bool is_ours = in && fgets(start, sizeof start, in) && !strcmp(start, PROBE_COLUMNS);
  if (in) fclose(in);
  return is_ours;
}

static bool is_outdated(const char *file, const char *name, const char *earlier_name, Kept kept) {
  const KeptJournal *probe = find_journal(kept.probes, kept.probe_count, file);
  if (probe) return !probe->kept;
  const int kind = kind_of(file, name);
  if (!kept.continued) return kind != KIND_FOREIGN || kind_of(file, earlier_name) != KIND_FOREIGN;
  return kind == KIND_CHECKPOINT || kind >= kept.snapshots || (kind == KIND_HISTORY && !kept.history);
}

// Sets `previous` to the first previous-N that is free, and makes it.
static bool make_previous(char previous[PATH_MAX], const char *folder, Status *status) {
  for (int number = 1;; number++) {
    char file[32];
    snprintf(file, sizeof file, "previous-%d", number);
    if (!folder_path(previous, folder, file, status)) return false;
    if (make_durably(previous)) return true;
    if (errno != EEXIST) return folder_refuse(previous, status);
  }
}

// `previous` is empty until the first file has moved.
static bool move_aside(const char *folder, const char *file, const char *from, char previous[PATH_MAX],
                       Status *status) {
  char to[PATH_MAX];
  if (!*previous && !make_previous(previous, folder, status)) return false;
  return folder_path(to, previous, file, status) && (rename(from, to) == 0 || folder_refuse(from, status));
}

// A continued run writes this file anew. If later files have moved aside, the old one goes with them.
static void copy_aside(const char *folder, const char *file, bool stays, const char *previous, Status *status) {
  char from[PATH_MAX], to[PATH_MAX];
  if (!is_ok(status) || !folder_path(from, folder, file, status) || access(from, F_OK) != 0) return;
  if (*previous && folder_path(to, previous, file, status) && link(from, to) != 0) folder_refuse(to, status);
  if (is_ok(status) && !stays) unlink(from);
}

static void clear_summaries(const char *folder, Kept kept, const char *previous, Status *status) {
  copy_aside(folder, REPORT_FILE, false, previous, status);
  copy_aside(folder, EXACT_FILE, false, previous, status);
  if (kept.history) copy_aside(folder, HISTORY_FILE, true, previous, status);
  for (int p = 0; p < kept.probe_count; p++) {
    if (kept.probes[p].kept) copy_aside(folder, kept.probes[p].file, true, previous, status);
  }
}

bool folder_clear(const char *folder, const char *name, Kept kept, bool overwrite, Status *status) {
  char path[PATH_MAX], previous[PATH_MAX] = "";
  if (!folder_path(path, folder, REPORT_FILE, status)) return false;
  struct dirent **files = NULL;
  int count = scandir(folder, &files, NULL, alphasort);
  if (count < 0) return folder_refuse(folder, status);

  json_t *report = json_load_file(path, 0, NULL);
  const char *earlier_name = json_string_value(json_object_get(report, "name"));
  for (int i = 0; i < count; free(files[i++])) {
    const char *file = files[i]->d_name;
    const bool unfinished = is_unfinished(file, name), other_probe = is_other_probe(folder, file, kept);
    if (!is_ok(status) || !(unfinished || other_probe || is_outdated(file, name, earlier_name, kept)) ||
        !folder_path(path, folder, file, status) || is_read(file, path, kept))
      continue;
    if (unfinished) {
      unlink(path);  // if it stays and is in the way, the write will say so
    } else if (!overwrite || other_probe) {
      move_aside(folder, file, path, previous, status);
    } else if (unlink(path) != 0) {
      folder_refuse(path, status);
    }
  }
  free((void *)files);
  json_decref(report);
  if (kept.continued) clear_summaries(folder, kept, previous, status);
  // The folder itself follows with the new history.
  if (*previous && folder_path(path, previous, ".", status) && !flush_folder_of(path)) folder_refuse(previous, status);
  return is_ok(status);
}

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
