#include "app/run/gauges.h"

#include <string.h>

enum { MOST_PROBES = 256 };  // each holds a file open

#define STRESS_COLUMNS ",stress_xx,stress_xy,stress_xz,stress_yy,stress_yz,stress_zz"

static Probe read_probe(Section *section, const Domain *domain) {
  Probe probe = {0};
  deck_vector(section, "at", domain->dimension, NULL, probe.at);
  probe.follows = deck_boolean(section, "follow", false);
  for (int axis = 0; axis < domain->dimension; axis++) {
    if ((probe.at[axis] < domain->lo[axis] && (domain->lo_face[axis] != FACE_OPEN || domain->lo_flow[axis])) ||
        (probe.at[axis] > domain->hi[axis] && (domain->hi_face[axis] != FACE_OPEN || domain->hi_flow[axis])))
      deck_fail(section, "at", "its %c lies beyond a face of the domain that is not open", "xyz"[axis]);
  }
  if (!is_plain_name(section->name))
    deck_fail(section, NULL, "the name is part of a file's; give it at most %d bytes, without / \\ or :", LONGEST_NAME);
  return probe;
}

// A probe that has moved is another probe.
static uint64_t identity_of(Deck *deck, const char *name, Probe probe) {
  const char *text = deck_format(deck, "%a %a %a %d %s", probe.at[0], probe.at[1], probe.at[2], probe.follows, name);
  return checksum_extend((Checksum){0}, text, strlen(text)).crc;
}

Gauges gauges_read(Deck *deck, const Domain *domain) {
  const int count = deck_count(deck, "probe");
  if (count > MOST_PROBES)
    fail(deck->status, STATUS_BAD_INPUT, "%s: a deck may have at most %d probes", deck->path, MOST_PROBES);
  if (!count || count > MOST_PROBES) return (Gauges){0};
  const Gauges gauges = {.count = count,
                         .probes = deck_allocate(deck, count * sizeof(Probe)),
                         .marks = deck_allocate(deck, count * sizeof(ProbeMark)),
                         .files = deck_allocate(deck, count * sizeof(KeptJournal)),
                         .journals = deck_allocate(deck, count * sizeof(Journal)),
                         .readings = deck_allocate(deck, count * sizeof(Reading))};
  Section *section = NULL;
  for (int p = 0; (section = deck_next(deck, "probe", section)); p++) {
    gauges.probes[p] = read_probe(section, domain);
    gauges.marks[p].identity = identity_of(deck, section->name, gauges.probes[p]);
    gauges.files[p].file = deck_format(deck, PROBE_PREFIX "%s.csv", section->name);
  }
  return gauges;
}

bool gauges_resume(Gauges *gauges, Checkpoint *restart) {
  if (!checkpoint_recall_probes(restart, gauges->marks, gauges->count)) return false;
  for (int p = 0; p < gauges->count; p++) gauges->probes[p].node = gauges->marks[p].node;
  return true;
}

void gauges_keep_files(Gauges *gauges, const char *folder, Warnings *warnings) {
  for (int p = 0; p < gauges->count; p++) {
    KeptJournal *file = &gauges->files[p];
    if (!gauges->marks[p].rows.bytes) continue;
    file->kept = journal_starts_with(folder, file->file, gauges->marks[p].rows);
    if (!file->kept) warn(warnings, "%s/%s is missing or was changed, so a new one starts", folder, file->file);
  }
}

static void append_row(Gauges *gauges, int p, const Simulation *simulation) {
  const Reading *reading = &gauges->readings[p];
  if (gauges->probes[p].follows && reading->density == 0) return;  // its node has left
  const double *x = reading->position, *v = reading->velocity;
  char row[512];
  int length = snprintf(row, sizeof row, "%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g", simulation->time,
                        x[0], x[1], x[2], reading->density, reading->pressure, v[0], v[1], v[2]);
  for (int c = 0; c < 6 && field_exists(&simulation->fields, STRESS); c++)
    length += snprintf(row + length, sizeof row - length, ",%.17g", reading->stress[c]);
  snprintf(row + length, sizeof row - length, "\n");
  journal_append(&gauges->journals[p], row, simulation->executor->status);
}

bool gauges_open(Gauges *gauges, const char *folder, Simulation *simulation) {
  Ranks *ranks = simulation->executor->ranks;
  if (!gauges->count) return true;
  if (!probes_attach(simulation, gauges->probes, gauges->count) ||
      !probes_read(simulation, gauges->probes, gauges->count, gauges->readings))
    return false;
  const char *heading =
      field_exists(&simulation->fields, STRESS) ? PROBE_COLUMNS STRESS_COLUMNS "\n" : PROBE_COLUMNS "\n";
  for (int p = 0; p < gauges->count && ranks->rank == 0 && is_ok(ranks->status); p++) {
    const KeptJournal file = gauges->files[p];
    const Checksum kept = file.kept ? gauges->marks[p].rows : (Checksum){0};
    if (journal_open(&gauges->journals[p], folder, file.file, kept, heading, ranks->status) && !file.kept)
      append_row(gauges, p, simulation);
  }
  return ranks_agree(ranks);
}

bool gauges_record(Gauges *gauges, Simulation *simulation) {
  const Ranks *ranks = simulation->executor->ranks;
  if (gauges->count && !probes_read(simulation, gauges->probes, gauges->count, gauges->readings)) return false;
  for (int p = 0; p < gauges->count && ranks->rank == 0; p++) append_row(gauges, p, simulation);
  return is_ok(ranks->status);
}

void gauges_flush(Gauges *gauges, Status *status) {
  for (int p = 0; p < gauges->count; p++) {
    journal_flush(&gauges->journals[p], status);
    gauges->marks[p].rows = gauges->journals[p].written;
    gauges->marks[p].node = gauges->probes[p].node;
  }
}

void gauges_close(Gauges *gauges, Status *status) {
  for (int p = 0; p < gauges->count; p++) journal_close(&gauges->journals[p], status);
}
