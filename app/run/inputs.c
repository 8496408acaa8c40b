// The files that a run reads and that lie in its output folder. They stay there, so that the deck works again.
#include <string.h>
#include <unistd.h>

#include "app/run/output.h"

enum { MOST_LINKS = 40 };  // that Linux follows

// Goes by names and not by inodes, since removing another link to a file does it no harm.
static void add_input(const Input **inputs, Problem *problem, const char *path, const char *role) {
  Deck *deck = &problem->deck;
  if (access(path, F_OK) != 0) return;
  for (int links = 0; links <= MOST_LINKS; links++) {
    if (is_same_file(deck_path_beside(deck, path, "."), problem->folder)) {
      Input *input = deck_allocate(deck, sizeof *input);
      *input = (Input){*inputs, basename(path), role};
      *inputs = input;
    }
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    if (length < 0) return;
    path = deck_path_beside(deck, path, deck_format(deck, "%.*s", (int)length, target));
  }
}

// A restart has opened no file, and so knows only the part that the deck names.
static void add_region(const Input **inputs, Problem *problem, const Region *region) {
  Deck *deck = &problem->deck;
  const Entry *named = deck_entry(region->section, "file");
  if (!named) return;
  const char *role = deck_format(deck, "the file of %s", region->section->title);
  add_input(inputs, problem, deck_path_beside(deck, deck->path, named->value), role);
  for (int p = 0; region->file && p < region->file->part_count; p++)
    add_input(inputs, problem, region->file->part_paths[p], role);
}

// That one is there to be replaced.
static bool is_own_checkpoint(Problem *problem, const char *path) {
  return is_same_file(path, problem->checkpoint_path) ||
         is_same_file(path, deck_format(&problem->deck, "%s" TEMPORARY_SUFFIX, problem->checkpoint_path));
}

const Input *inputs_in_folder(Problem *problem, const char *checkpoint) {
  const Input *inputs = NULL;
  add_input(&inputs, problem, problem->deck.path, "the deck");
  for (int i = 0; i < problem->setup.region_count; i++) add_region(&inputs, problem, &problem->setup.regions[i]);
  if (checkpoint && !is_own_checkpoint(problem, checkpoint)) add_input(&inputs, problem, checkpoint, "the checkpoint");
  return inputs;
}

bool inputs_check(const Input *inputs, const Problem *problem, int snapshots) {
  for (const Input *input = inputs; input; input = input->next) {
    const int kind = folder_kind_of(input->file, problem->name);
    const bool is_probes = find_journal(problem->gauges.files, problem->gauges.count, input->file);
    if (!is_probes && (kind == KIND_FOREIGN || (kind >= 0 && kind < snapshots))) continue;
    return fail(problem->deck.status, STATUS_BAD_INPUT,
                "%s/%s is %s, and this run could write over it; choose another --output, or rename that file",
                problem->folder, input->file, input->role);
  }
  return true;
}
