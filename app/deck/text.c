// From a deck's file and the overrides to sections and entries.
#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "app/deck/deck.h"
#include "app/deck/expression.h"

enum { MAX_DECK_BYTES = 1 << 20, MAX_SECTIONS_OF_KIND = 10000, MAX_KEYS_OF_SECTION = 10000 };

static const char *const section_kinds[] = {"material", "region", "source",    "probe",  "constants", "run", "domain",
                                            "gravity",  "hydro",  "execution", "output", "verify",    NULL};
enum { NAMED_KINDS = 4 };  // the first of the list

static char *trim(char *text) {
  while (isspace((unsigned char)*text)) text++;
  char *end = text + strlen(text);
  while (end > text && isspace((unsigned char)end[-1])) end--;
  *end = '\0';
  return text;
}

static char *unquote(char *text) {
  size_t length = strlen(text);
  if (length < 2 || !strchr("\"'", *text) || strchr(text + 1, *text) != text + length - 1) return text;
  text[length - 1] = '\0';
  return trim(text + 1);
}

// Pasted text brings no-break spaces and typographic minus signs, and joined files bring byte-order marks.
static char *plain_copy(Deck *deck, const char *text) {
  static const char *const replacements[][2] = {{"\xC2\xA0", " "}, {"\xEF\xBB\xBF", " "}, {"\xE2\x88\x92", "-"},
                                                {"\r\n", "\n"},    {"\r", "\n"},          {NULL}};
  char *copy = deck_allocate(deck, strlen(text) + 1);
  for (char *to = copy; *text; to++) {
    int i = 0;
    while (replacements[i][0] && strncmp(text, replacements[i][0], strlen(replacements[i][0])) != 0) i++;
    *to = *(replacements[i][0] ? replacements[i][1] : text);
    text += replacements[i][0] ? strlen(replacements[i][0]) : 1;
  }
  return copy;
}

static bool refuse(Deck *deck, const char *place, const char *cause) {
  return fail(deck->status, STATUS_BAD_INPUT, "%s: %s", place, cause);
}

static Section *open_section(Deck *deck, const char *kind, const char *name, const char *place) {
  int index = name_index(kind, section_kinds);
  if (index < 0) {
    refuse(deck, place, deck_format(deck, "unknown section '%.80s'; %s", kind, name_advice(deck, kind, section_kinds)));
  } else if (index < NAMED_KINDS && !*name) {
    refuse(deck, place, deck_format(deck, "a %s needs a name: [%s NAME], or %s.NAME.key=value", kind, kind, kind));
  } else if (index >= NAMED_KINDS && *name) {
    refuse(deck, place, deck_format(deck, "[%s] takes no name, but has '%s'", kind, name));
  } else {
    Section *section = deck_add_section(deck, section_kinds[index], name);
    if (!section->given) section->place = place;
    section->given = true;
    if (*name && deck_count(deck, section->kind) > MAX_SECTIONS_OF_KIND)
      refuse(deck, place, deck_format(deck, "a deck may have at most %d %ss", MAX_SECTIONS_OF_KIND, section->kind));
    return section;
  }
  return NULL;
}

static bool set_entry(Section *section, const char *typed_key, char *value, const char *place, bool overridden) {
  Deck *deck = section->deck;
  char *key = deck_format(deck, "%s", typed_key);
  for (char *letter = key; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
  value = unquote(trim(value));
  if (!*key) return refuse(deck, place, "there is no key before the '='");
  if (!*value) return refuse(deck, place, deck_format(deck, "%s in %s has no value", key, section->title));

  Entry **link = &section->entries;
  int before = 0;
  for (; *link && strcmp((*link)->key, key) != 0; link = &(*link)->next) before++;
  if (before == MAX_KEYS_OF_SECTION)
    return refuse(deck, place, deck_format(deck, "a section may have at most %d keys", MAX_KEYS_OF_SECTION));
  if (*link && !overridden) {
    return refuse(deck, place, deck_format(deck, "%s in %s is repeated from %s", key, section->title, (*link)->place));
  }
  if (!*link) *link = deck_allocate(deck, sizeof(Entry));
  **link = (Entry){(*link)->next, key, value, place, .overridden = overridden, .constant = NAN};
  return true;
}

typedef struct {
  Deck *deck;
  char *rest, *line;
  int line_number;
  const char *place;
  Section *section;
  bool awaiting_entry;
} Reader;

// inih cuts long names short, and reports neither empty nor repeated sections.
static void read_heading(Reader *reader) {
  Deck *deck = reader->deck;
  char *close = strchr(reader->line, ']');
  if (!close || close[1]) {
    refuse(deck, reader->place, "a section's heading must end with ']' and have its line to itself");
    return;
  }
  *close = '\0';
  char *name = trim(reader->line + 1);
  const char *kind = strsep(&name, " \t");
  Section *section = open_section(deck, kind, name ? unquote(trim(name)) : "", reader->place);
  if (section && *section->name && section->place != reader->place) {
    refuse(deck, reader->place, deck_format(deck, "%s is repeated from %s", section->title, section->place));
  }
  reader->section = section;
}

// Gives inih the entries without indentation, which it takes for a continuation, or comments, which it keeps.
static char *next_entry_line(char *buffer, int size, void *context) {
  Reader *reader = context;
  while (reader->rest && !reader->awaiting_entry && is_ok(reader->deck->status)) {
    char *line = strsep(&reader->rest, "\n");
    reader->line_number++;
    line[strcspn(line, "#;")] = '\0';
    reader->line = trim(line);
    if (!*reader->line) continue;
    reader->place = deck_format(reader->deck, "%s:%d", reader->deck->path, reader->line_number);
    if (*reader->line == '[') {
      read_heading(reader);
    } else {
      reader->awaiting_entry = true;
      snprintf(buffer, (size_t)size - 1, "%s", reader->line);
      return buffer;
    }
  }
  return NULL;
}

// inih saw only the start of a long line, so the value comes from the line itself.
static int take_entry(void *context, const char *section, const char *key, const char *short_value) {
  (void)section, (void)short_value;
  Reader *reader = context;
  reader->awaiting_entry = false;
  if (!reader->section) {
    return refuse(reader->deck, reader->place, deck_format(reader->deck, "'%s' comes before any [section]", key));
  }
  return set_entry(reader->section, key, reader->line + strcspn(reader->line, "=:") + 1, reader->place, false);
}

static bool read_entries(Deck *deck) {
  Reader reader = {.deck = deck, .rest = plain_copy(deck, deck->text)};
  ini_parse_stream(next_entry_line, &reader, take_entry, &reader);
  if (reader.awaiting_entry) {
    refuse(deck, reader.place, deck_format(deck, "expected 'key = value' on one line, but found '%.80s'", reader.line));
  }
  return is_ok(deck->status);
}

static bool read_file(Deck *deck) {
  char *text = deck_allocate(deck, MAX_DECK_BYTES + 2);
  FILE *file = fopen(deck->path, "rb");
  size_t bytes = file ? fread(text, 1, MAX_DECK_BYTES + 1, file) : 0;
  if (!file || ferror(file)) refuse(deck, deck->path, deck_format(deck, "cannot read the deck: %s", strerror(errno)));
  if (file) fclose(file);
  if (strlen(text) < bytes) refuse(deck, deck->path, "this is a binary or UTF-16 file; save the deck as UTF-8 text");
  if (bytes > MAX_DECK_BYTES) refuse(deck, deck->path, "a deck may hold at most 1 MiB");
  deck->text = text;
  return is_ok(deck->status);
}

static bool apply_override(Deck *deck, const char *override) {
  const char *place = deck_format(deck, "override '%.200s'", override);
  char *value = plain_copy(deck, override);
  bool one_line = !strchr(value, '\n');
  char *kind = strsep(&value, "=");
  char *first_dot = strchr(kind, '.'), *last_dot = strrchr(kind, '.');
  if (!value || !first_dot || !one_line) return refuse(deck, place, "expected section.key=value, on one line");
  *first_dot = *last_dot = '\0';
  deck->overrides = deck_format(deck, "%s%s%s", deck->overrides, *deck->overrides ? "\n" : "", override);
  Section *section = open_section(deck, trim(kind), first_dot == last_dot ? "" : trim(first_dot + 1), place);
  return section && set_entry(section, trim(last_dot + 1), value, place, true);
}

static bool evaluate_constants(Deck *deck) {
  Section *section = deck_section(deck, "constants");
  for (Entry *entry = section->entries; entry && is_ok(deck->status); entry = entry->next) {
    if (isdigit((unsigned char)*entry->key) || entry->key[strspn(entry->key, NAME_CHARACTERS)]) {
      return deck_fail(section, entry->key, "a constant's name is letters, digits and '_', with no digit first");
    }
    if (!strcmp(entry->key, "pi")) return deck_fail(section, "pi", "pi is built in; remove this line");
    entry->constant = deck_number(section, entry->key, REQUIRED, ANY_NUMBER);
    entry->used = false;  // until an expression names it
  }
  return is_ok(deck->status);
}

bool deck_read(Deck *deck, const char *path, const char *const *overrides, int override_count, Status *status) {
  *deck = (Deck){.status = status, .path = path, .text = "", .overrides = ""};
  if (!read_file(deck) || !read_entries(deck)) return false;
  for (int i = 0; i < override_count; i++) {
    if (!apply_override(deck, overrides[i])) return false;
  }
  return evaluate_constants(deck);
}
