#include "app/run/output.h"

#include <stdlib.h>

#include "app/checkpoint/layout.h"
#include "app/run/folder.h"

static bool is_first_rank(const Output *output) { return output->ranks->rank == 0; }

Output output_create(Problem *problem, Simulation *simulation, Ranks *ranks) {
  const RunInfo info = {problem->deck.text, problem->deck.overrides, problem->material_names};
  return (Output){problem, simulation, ranks, .series = {problem->folder, problem->name, info, problem->grid},
                  .checkpoint_step = -1};
}

void output_close(Output *output) {
  journal_close(&output->history.journal, output->ranks->status);
  gauges_close(&output->problem->gauges, output->ranks->status);
  free(output->series.times), free(output->series.nodes);
  lock_release(&output->lock);
}

bool output_check_inputs(Output *output, const Checkpoint *restart) {
  if (is_first_rank(output)) {
    output->inputs = inputs_in_folder(output->problem, restart ? restart->file.path : NULL);
    inputs_check(output->inputs, output->problem, output->series.count);
  }
  return ranks_agree(output->ranks);
}

bool output_claim(Output *output) {
  const char *folder = output->problem->folder;
  if (is_first_rank(output) && folder_make(folder, output->ranks->status))
    lock_take(&output->lock, folder, &output->problem->deck.warnings, output->ranks->status);
  return ranks_agree(output->ranks);
}

// Before step 1 all histories are alike, so they do not tell whose the folder is.
static Kept kept_by(const Output *output, const Checkpoint *restart) {
  const Problem *problem = output->problem;
  const bool own_checkpoint = is_same_file(restart->file.path, problem->checkpoint_path);
  const bool history =
      (own_checkpoint || restart->step > 0) && journal_starts_with(problem->folder, HISTORY_FILE, restart->history);
  if (own_checkpoint && !history) {
    warn(&output->problem->deck.warnings,
         "%s/" HISTORY_FILE " is missing or was changed, so a new one starts after step %lld", problem->folder,
         (long long)restart->step);
  }
  return (Kept){restart->file.path, own_checkpoint || history, output->series.count, history};
}

static void prepare_folder(Output *output, const Checkpoint *restart, bool overwrite) {
  Problem *problem = output->problem;
  Status *status = output->ranks->status;
  Kept kept = restart ? kept_by(output, restart) : (Kept){0};
  kept.inputs = output->inputs;
  if (kept.continued) gauges_keep_files(&problem->gauges, problem->folder, &problem->deck.warnings);
  kept.probes = problem->gauges.files, kept.probe_count = problem->gauges.count;
  // Files that seem another run's may be the checkpoint's own past, which a restart would not make again.
  if (folder_clear(problem->folder, problem->name, kept, overwrite && (!restart || kept.continued), status))
    history_open(&output->history, problem->folder, kept.history ? restart->history : (Checksum){0},
                 problem->settings.gravitation.constant > 0, status);
}

bool output_open(Output *output, const Checkpoint *restart, bool overwrite) {
  const Problem *problem = output->problem;
  const bool first = is_first_rank(output);
  stop_on_signals();
  // The ranks meet in this check, so none can quit while the first clears the folder.
  if (!output_check_inputs(output, restart)) return false;
  int64_t has_checkpoint = first && restart && is_same_file(restart->file.path, problem->checkpoint_path);
  if (first) prepare_folder(output, restart, overwrite);
  if (!ranks_sum_integers(output->ranks, &has_checkpoint, 1)) return false;
  if (!gauges_open(&output->problem->gauges, problem->folder, output->simulation)) return false;
  if (!restart || !problem->schedule.snapshots) return true;
  if (has_checkpoint) output->checkpoint_step = restart->step;
  return series_resume(&output->series, output->simulation, output->ranks->status);
}

bool output_record_step(Output *output) {
  if (!gauges_record(&output->problem->gauges, output->simulation)) return false;
  return !is_first_rank(output) || history_append(&output->history, output->simulation, output->ranks->status);
}

static bool write_checkpoint(Output *output) {
  Problem *problem = output->problem;
  Status *status = output->ranks->status;
  if (output->checkpoint_step == output->simulation->step) return true;
  output->checkpoint_step = output->simulation->step;
  SafeFile target;
  if (!safe_file_name(&target, problem->folder, problem->name, CHECKPOINT_SUFFIX, status)) return false;
  if (is_first_rank(output) && journal_flush(&output->history.journal, status)) gauges_flush(&problem->gauges, status);
  const Marks marks = {output->history.journal.written, problem->gauges.marks, problem->gauges.count};
  return checkpoint_write(&target, output->simulation, &problem->deck, &output->series, marks);
}

// A batch system that interrupts a run may soon kill it, so the checkpoint then goes first.
bool output_save(Output *output, bool snapshot, Due due) {
  Status *status = output->ranks->status;
  const bool closes_books = due.stop && !simulation_is_level(output->simulation);
  if (!is_ok(status)) return false;
  if (!output->problem->schedule.snapshots) return !closes_books || simulation_close_books(output->simulation);
  snapshot = snapshot && series_add(&output->series, output->simulation, status);
  return (!(is_interruption(due.stop) || closes_books) || write_checkpoint(output)) &&
         (!closes_books || simulation_close_books(output->simulation)) &&
         (!snapshot || series_write_last(&output->series, output->simulation, status)) &&
         (!due.checkpoint || write_checkpoint(output)) &&
         (!due.stop || series_list(&output->series, output->simulation, status));
}

void output_save_failure(Output *output) {
  Ranks *ranks = output->ranks;
  const Status failure = ranks_set_failure_aside(ranks);
  double broken = !output->simulation->nodes_are_whole;
  ranks_reduce(ranks, &broken, 0, 1);
  Series *series = &output->series;
  const int count = series->count;
  series->grid.field_count = 0;  // it would need a search among nodes that may lie anywhere
  if (broken == 0 && output_save(output, true, (Due){0}) && series->count > count) {
    fprintf(stderr, "The nodes as the failed step left them are in %s/%s" SNAPSHOT_SUFFIX "\n", series->folder,
            series->name, count);
  }
  ranks_agree(ranks);
  *ranks->status = failure;
  ranks->ended = true;
}
