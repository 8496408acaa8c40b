// After a header come a date, the counts of densities and temperatures, those two lists, and a line for each state:
// energy, pressure, sound speed and entropy. The density runs fastest.
#include "app/deck/table_file.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/checkpoint/checksum.h"
#include "physics/eos/table.h"

enum { HEADER_LINES = 12, MOST_STATES = 10000000, LONGEST_LINE = 1 << 20 };
#define BLANK " \t\r\n"

// Real tables' energies dip a little as the coldest states warm. This share of an isochore's range is no dip.
#define GREATEST_DIP 1e-3

// In a gas, P / (rho c^2) is 1 / gamma. Condensed matter has states where it is near 0, or below.
#define LEAST_IN_A_GAS 0.2

typedef struct {
  Section *section;
  const char *path;
  FILE *file;
  char *line, *rest;
  int line_number;
} Reader;

#define REFUSE(reader, format, ...) \
  deck_fail((reader)->section, "table", "%s:%d: " format, (reader)->path, (reader)->line_number, ##__VA_ARGS__)

static bool is_reading(const Reader *reader) { return is_ok(reader->section->deck->status); }

static bool at_line_end(Reader *reader) {
  reader->rest += strspn(reader->rest, BLANK);
  return !*reader->rest;
}

// False at the end of the file.
static bool find_number(Reader *reader) {
  while (at_line_end(reader)) {
    if (!fgets(reader->line, LONGEST_LINE, reader->file))
      return ferror(reader->file) && REFUSE(reader, "%s", strerror(errno));
    reader->line_number++;
    if (!strchr(reader->line, '\n') && !feof(reader->file))
      return REFUSE(reader, "this is not text, or the line is longer than the limit of 1 MiB");
    reader->rest = reader->line + (strncmp(reader->line, "\xEF\xBB\xBF", 3) ? 0 : 3);
    reader->rest[strcspn(reader->rest, "#")] = '\0';
  }
  return true;
}

static double read_number(Reader *reader, const char *what) {
  if (!is_reading(reader)) return 0;
  if (!find_number(reader)) return REFUSE(reader, "the file ends where %s should be", what);
  char *typed = reader->rest, *end;
  const int length = (int)strcspn(typed, BLANK);
  reader->rest += length;
  for (char *letter = typed + 1; letter < reader->rest; letter++) {
    if (tolower((unsigned char)*letter) == 'd' && !isalpha((unsigned char)letter[-1]))
      *letter = 'e';  // as Fortran writes
  }
  const double number = strtod(typed, &end);
  if (end == reader->rest && isfinite(number)) return number;
  return REFUSE(reader, "%s must be a finite number, but is '%.*s'", what, length < 40 ? length : 40, typed);
}

// SWIFT skips a header of twelve lines, whatever they hold. Older tables have no date.
static void read_counts(Reader *reader, double count[2]) {
  while (find_number(reader) && reader->line_number <= HEADER_LINES &&
         reader->rest[strspn(reader->rest, "0123456789" BLANK)])
    *reader->rest = '\0';
  count[0] = read_number(reader, "the date");
  if (at_line_end(reader)) count[0] = read_number(reader, "the count of densities");
  count[1] = read_number(reader, "the count of temperatures");
  if (fmin(count[0], count[1]) < 2 || count[0] != floor(count[0]) || count[1] != floor(count[1]) ||
      !at_line_end(reader))
    REFUSE(reader, "expected the counts of densities and temperatures: two whole numbers, from 2 up");
  if (count[0] * count[1] > MOST_STATES)
    REFUSE(reader, "%g states are more than the limit of %d", count[0] * count[1], MOST_STATES);
}

// Published lists repeat a value here and there.
static void read_list(Reader *reader, const char *what, int count, double *values) {
  for (int k = 0; k < count && is_reading(reader); k++) {
    values[k] = read_number(reader, what);
    const bool at_edge = k == 1 || k == count - 1;
    if (values[k] < 0) REFUSE(reader, "%s cannot be %g", what, values[k]);
    if (k > 0 && (at_edge ? values[k] <= values[k - 1] : values[k] < values[k - 1]))
      REFUSE(reader, "the list must rise, but %s of %g follows %g", what, values[k], values[k - 1]);
  }
  if (!at_line_end(reader)) REFUSE(reader, "the list has more than the %d values that its count gives", count);
}

// Published tables lack a sound speed here and there, and a pressure with none would set no step.
static void read_state(Reader *reader, double density, double state[TABLE_COLUMNS]) {
  static const char *const names[] = {"an energy", "a pressure", "a sound speed", "an entropy"};
  double values[4];
  for (int k = 0; k < 4; k++) {
    if (k > 0 && at_line_end(reader))
      REFUSE(reader, "a state has energy, pressure, sound speed and entropy, but this one lacks %s", names[k]);
    values[k] = read_number(reader, names[k]);
  }
  if (!at_line_end(reader))
    REFUSE(reader, "a state has energy, pressure, sound speed and entropy, but this line has more");
  state[TABLE_ENERGY] = values[0], state[TABLE_PRESSURE] = values[1];
  state[TABLE_SPEED_SQUARED] = values[2] > 0 ? square(values[2]) : divide_or_zero(fmax(values[1], 0), density);
}

// A state may not have more energy than a hotter one. As in SWIFT, it takes that one's.
static void level_dips(Reader *reader, double (*states)[TABLE_COLUMNS], const int *lines, int count) {
  const double range = states[count - 1][TABLE_ENERGY] - states[0][TABLE_ENERGY];
  for (int k = count - 1; k > 0; k--) {
    const double hotter = states[k][TABLE_ENERGY], colder = states[k - 1][TABLE_ENERGY];
    reader->line_number = lines[k];
    if (colder - hotter > GREATEST_DIP * range)
      REFUSE(reader, "the energy must rise with the temperature, but is %g here and %g on line %d", hotter, colder,
             lines[k - 1]);
    states[k - 1][TABLE_ENERGY] = fmin(colder, hotter);
  }
}

static void read_table(Reader *reader, Material *material) {
  Deck *deck = reader->section->deck;
  double count[2];
  read_counts(reader, count);
  if (!is_reading(reader)) return;
  const int densities = (int)count[0], temperatures = (int)count[1], state_count = densities * temperatures;
  const size_t size = TABLE_DENSITIES + densities + (size_t)TABLE_COLUMNS * state_count;
  double *numbers = deck_allocate(deck, sizeof *numbers * size);
  double(*states)[TABLE_COLUMNS] = (void *)(numbers + TABLE_DENSITIES + densities);
  int *lines = deck_allocate(deck, sizeof *lines * state_count);
  memcpy(numbers, count, sizeof count);
  read_list(reader, "a density", densities, numbers + TABLE_DENSITIES);
  read_list(reader, "a temperature", temperatures, *states);  // which are not kept
  material->tabulates_gas = true;
  for (int k = 0; k < state_count && is_reading(reader); k++) {
    const int at = k % densities * temperatures + k / densities;
    const double density = numbers[TABLE_DENSITIES + k % densities];
    read_state(reader, density, states[at]);
    lines[at] = reader->line_number;
    material->tabulates_gas &= states[at][TABLE_PRESSURE] >= LEAST_IN_A_GAS * density * states[at][TABLE_SPEED_SQUARED];
  }
  if (is_reading(reader) && find_number(reader))
    REFUSE(reader, "there are more than the %d by %d states that the counts give", densities, temperatures);
  for (int at = 0; at < state_count; at += temperatures) level_dips(reader, states + at, lines + at, temperatures);
  material->table = numbers, material->table_size = size;
  // A restart holds to the numbers, wherever the file now is.
  deck_setting(reader->section, "table")->formula = deck_format(
      deck, "a table with checksum %08" PRIx64, checksum_extend((Checksum){0}, numbers, sizeof *numbers * size).crc);
}

void read_table_file(Section *section, Material *material) {
  Deck *deck = section->deck;
  deck_require(section, "table");
  const char *name = deck_text(section, "table", NULL);
  if (!is_ok(deck->status)) return;
  Reader reader = {section, deck_path_beside(deck, deck->path, name)};
  reader.rest = reader.line = deck_allocate(deck, LONGEST_LINE);
  if (!(reader.file = fopen(reader.path, "r"))) {
    deck_fail(section, "table", "cannot read %s: %s", reader.path, strerror(errno));
    return;
  }
  read_table(&reader, material);
  fclose(reader.file);
}
