// A deck's storage, look-up and messages.
#include "app/deck/deck.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Allocation {
  struct Allocation *next;
  void *object;
  void (*release)(void *);
} Allocation;

// A deck is small, so a failure here leaves too little memory to do anything else.
static void *or_exit(void *memory) {
  if (!memory) {
    fputs("error: out of memory while reading the deck\n", stderr);
    exit(STATUS_RUN_FAILED);
  }
  return memory;
}

void deck_own(Deck *deck, void *object, void (*release)(void *)) {
  Allocation *allocation = or_exit(malloc(sizeof *allocation));
  *allocation = (Allocation){deck->allocations, or_exit(object), release};
  deck->allocations = allocation;
}

void deck_free(Deck *deck) {
  warnings_free(&deck->warnings);
  while (deck->allocations) {
    Allocation *allocation = deck->allocations;
    deck->allocations = allocation->next;
    allocation->release(allocation->object);
    free(allocation);
  }
}

void *deck_allocate(Deck *deck, size_t bytes) {
  void *memory = calloc(1, bytes + 1);
  deck_own(deck, memory, free);
  return memory;
}

__attribute__((format(printf, 2, 0))) static char *format_list(Deck *deck, const char *format, va_list arguments) {
  char *text = NULL;
  if (vasprintf(&text, format, arguments) < 0) text = NULL;
  deck_own(deck, text, free);
  return text;
}

char *deck_format(Deck *deck, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_list(deck, format, arguments);
  va_end(arguments);
  return text;
}

const char *deck_show_number(Deck *deck, double value) {
  char text[32];
  for (int digits = 15; digits <= 17; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, value);
    if (strtod(text, NULL) == value) break;
  }
  return deck_format(deck, "%s", text);
}

Section *deck_add_section(Deck *deck, const char *kind, const char *name) {
  Section **link = &deck->sections;
  for (; *link; link = &(*link)->next) {
    if (!strcmp((*link)->kind, kind) && !strcasecmp((*link)->name, name)) return *link;
  }
  const char *title = deck_format(deck, "[%s%s%s]", kind, *name ? " " : "", name);
  *link = deck_allocate(deck, sizeof(Section));
  **link = (Section){.deck = deck, .kind = kind, .name = name, .title = title, .place = deck->path};
  return *link;
}

Section *deck_section(Deck *deck, const char *kind) { return deck_add_section(deck, kind, ""); }

Section *deck_next(Deck *deck, const char *kind, const Section *after) {
  Section *section = after ? after->next : deck->sections;
  while (section && strcmp(section->kind, kind) != 0) section = section->next;
  return section;
}

int deck_count(Deck *deck, const char *kind) {
  int count = 0;
  for (Section *section = deck_next(deck, kind, NULL); section; section = deck_next(deck, kind, section)) count++;
  return count;
}

Entry *deck_entry(const Section *section, const char *key) {
  Entry *entry = section->entries;
  while (entry && strcmp(entry->key, key) != 0) entry = entry->next;
  return entry;
}

Setting *deck_setting(const Section *section, const char *key) {
  Setting *setting = section->settings;
  while (setting && strcmp(setting->key, key) != 0) setting = setting->next;
  return setting;
}

Entry *deck_use(Section *section, const char *key, const char *shown) {
  Setting **link = &section->settings;
  while (*link && strcmp((*link)->key, key) != 0) link = &(*link)->next;
  if (!*link) {
    *link = deck_allocate(section->deck, sizeof(Setting));
    (*link)->key = deck_format(section->deck, "%s", key);
  }
  (*link)->value = shown;
  Entry *entry = deck_entry(section, key);
  if (entry) entry->used = true;
  return entry;
}

bool deck_fail(Section *section, const char *key, const char *format, ...) {
  Deck *deck = section->deck;
  if (!is_ok(deck->status)) return false;
  va_list arguments;
  va_start(arguments, format);
  const char *cause = format_list(deck, format, arguments);
  va_end(arguments);
  const Entry *entry = key ? deck_entry(section, key) : NULL;
  if (!entry) deck->incomplete = section;
  return fail(deck->status, STATUS_BAD_INPUT, "%s: %s%s%s: %s", entry ? entry->place : section->place, key ? key : "",
              key ? " in " : "", section->title, cause);
}

bool deck_require(Section *section, const char *key) {
  return deck_entry(section, key) || deck_fail(section, key, "this key is required, but missing");
}

bool deck_exclude(Section *section, const char *key, const char *other) {
  const Entry *entry = deck_entry(section, other);
  if (!entry || !deck_entry(section, key)) return true;
  return deck_fail(section, key, "give either %s or %s (%s), not both", key, other, entry->place);
}

static const char **valid_keys(Section *section) {
  size_t count = 0;
  for (const Setting *setting = section->settings; setting; setting = setting->next) count++;
  const char **keys = deck_allocate(section->deck, (count + 1) * sizeof *keys);
  count = 0;
  for (const Setting *setting = section->settings; setting; setting = setting->next) keys[count++] = setting->key;
  return keys;
}

static bool refuse_key(Section *section, const Entry *entry) {
  Deck *deck = section->deck;
  const char *advice = name_advice(deck, entry->key, valid_keys(section));
  for (Section *other = deck->sections; other; other = other->next) {
    if (strcmp(other->kind, section->kind) != 0 && name_index(entry->key, valid_keys(other)) >= 0) {
      advice = deck_format(deck, "it is a key of %s; here, %s", other->title, advice);
      break;
    }
  }
  return fail(deck->status, STATUS_BAD_INPUT, "%s: unknown or unused key '%s' in %s; %s", entry->place, entry->key,
              section->title, advice);
}

static bool is_constants(const Section *section) { return !strcmp(section->kind, "constants"); }

bool deck_finish(Deck *deck) {
  for (Section *section = deck->sections; section; section = section->next) {
    for (const Entry *entry = section->entries; entry; entry = entry->next) {
      if (entry->used || is_constants(section)) continue;
      if (is_ok(deck->status)) return refuse_key(section, entry);
      if (section == deck->incomplete && nearest_name(entry->key, valid_keys(section))) {
        deck->status->code = STATUS_OK;
        return refuse_key(section, entry);
      }
    }
  }
  if (!is_ok(deck->status)) return false;
  for (const Entry *entry = deck_section(deck, "constants")->entries; entry; entry = entry->next) {
    if (entry->overridden && !entry->used) {
      warn(&deck->warnings, "%s: nothing in the deck uses the constant '%s'", entry->place, entry->key);
    }
  }
  return true;
}

void deck_print(const Deck *deck) {
  for (const Section *section = deck->sections; section; section = section->next) {
    if (section->settings) printf("\n%s\n", section->title);
    for (const Setting *setting = section->settings; setting; setting = setting->next) {
      if (setting->value) {
        printf("%s = %s\n", setting->key, setting->value);
      } else {
        printf("# %s is not set\n", setting->key);
      }
    }
  }
}

const char *deck_path_beside(Deck *deck, const char *file, const char *path) {
  return *path == '/' ? path : deck_format(deck, "%.*s%s", (int)(basename(file) - file), file, path);
}
