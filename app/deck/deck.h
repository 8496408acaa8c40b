// A deck's sections and entries, and typed access to them.
//
// Asking for a key makes it a valid name, marks its entry as used and records the setting in force. After a failure
// the getters still return a value of their type, so a reader asks for every key and checks the status once.
#pragma once
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "app/warnings.h"
#include "memory/status.h"

typedef struct Deck Deck;

typedef struct Entry {
  struct Entry *next;
  const char *key;    // in lower case
  const char *value;  // as typed
  const char *place;  // "FILE:LINE", or the override
  bool overridden, used;
  double constant;  // in [constants], the value; NAN until it is evaluated
} Entry;

typedef struct Setting {
  struct Setting *next;
  const char *key;
  const char *value;    // NULL if the key has none
  const char *formula;  // of a value that may vary in space, with numbers in place of constants
  bool may_change;      // at a restart
} Setting;

typedef struct Section {
  struct Section *next;
  Deck *deck;
  const char *kind, *name;  // "region" and "box"; the name is "" for a kind that takes none
  const char *title;        // "[region box]"
  const char *place;
  bool given;  // false for the empty stand-in of a section that the deck lacks
  Entry *entries;
  Setting *settings;  // the keys asked for
} Section;

struct Deck {
  Status *status;
  Warnings warnings;  // of the deck, and of its run
  const char *path;
  const char *text;       // the whole file
  const char *overrides;  // one a line
  Section *sections;
  const Section *incomplete;   // set if the first failure was a missing key, which a typo there may explain
  const char *fixed_settings;  // kept by app/checkpoint
  struct Allocation *allocations;
};

// Reads the file, applies the overrides and evaluates [constants]. The deck must not move; free it in any case.
bool deck_read(Deck *deck, const char *path, const char *const *overrides, int override_count, Status *status);
void deck_free(Deck *deck);

// Zeroed memory and text that last as long as the deck. These never return NULL.
void *deck_allocate(Deck *deck, size_t bytes);
__attribute__((format(printf, 2, 3))) char *deck_format(Deck *deck, const char *format, ...);

// Has deck_free call `release`.
void deck_own(Deck *deck, void *object, void (*release)(void *));

// Where a path leads that starts at the folder of `file`.
const char *deck_path_beside(Deck *deck, const char *file, const char *path);

// The fewest digits that give the number back.
const char *deck_show_number(Deck *deck, double value);

// Finds a section, adding it if need be.
Section *deck_add_section(Deck *deck, const char *kind, const char *name);

// A section of a kind that takes no name. Never NULL.
Section *deck_section(Deck *deck, const char *kind);

// The sections of a kind in deck order: the first if `after` is NULL, and NULL past the last.
Section *deck_next(Deck *deck, const char *kind, const Section *after);
int deck_count(Deck *deck, const char *kind);

// NULL if the key is not given. Neither marks nor records anything.
Entry *deck_entry(const Section *section, const char *key);

// NULL if no reader has asked for the key.
Setting *deck_setting(const Section *section, const char *key);

// Fails with "PLACE: KEY in [SECTION]: ...". The place is the section's if the key is NULL or is not given.
__attribute__((format(printf, 3, 4))) bool deck_fail(Section *section, const char *key, const char *format, ...);

// Fails if the key is not given.
bool deck_require(Section *section, const char *key);

// Fails if both keys are given.
bool deck_exclude(Section *section, const char *key, const char *other);

// Fails unless the value is a whole number but for round-off, as 0.3/0.1 is.
bool deck_check_whole(Section *section, const char *key, double value);

// The numbers that a key may hold. All are finite.
typedef struct {
  double low, high;
  bool above;  // `low` itself is left out
} Range;
#define ANY_NUMBER ((Range){-INFINITY, INFINITY})
#define POSITIVE ((Range){0, INFINITY, true})
#define NOT_NEGATIVE ((Range){0, INFINITY})

// Each getter gives its fallback if the key is absent or wrong. A fallback may lie outside the range, and --check
// then shows the key as not set. A NAN fallback, REQUIRED_KEYWORD or a NULL fallback vector makes the key required.
#define REQUIRED NAN
enum { REQUIRED_KEYWORD = -2 };

const char *deck_text(Section *section, const char *key, const char *fallback);
double deck_number(Section *section, const char *key, double fallback, Range range);
int64_t deck_integer(Section *section, const char *key, int64_t fallback, int64_t low, int64_t high);
bool deck_boolean(Section *section, const char *key, bool fallback);

// An index into `names`, which ends with NULL. The fallback may be -1, for none. A required keyword that fails is 0.
int deck_keyword(Section *section, const char *key, const char *const *names, int fallback);

// One keyword for both values, or two. `values` holds the fallback.
void deck_keyword_pair(Section *section, const char *key, const char *const *names, int values[2]);

// Exactly `count` numbers, at most 3. The rest of `values` is left alone.
void deck_vector(Section *section, const char *key, int count, const double *fallback, double *values);

// Any count of numbers, which last as long as the deck. The count is 0 if the key is absent or wrong.
const double *deck_list(Section *section, const char *key, Range range, int *count);

// The rest of a row of a table of keys: see physics/keys.h.
typedef struct {
  enum { VALUE_NUMBER, VALUE_INTEGER, VALUE_KEYWORD, VALUE_BOOLEAN } kind;
  Range range;
  int64_t least, greatest;
  const char *const *names;
  bool unused;
} KeyValues;
#define NUMBER(...) .kind = VALUE_NUMBER, .range = __VA_ARGS__
#define INTEGER(low, high) .kind = VALUE_INTEGER, .least = (low), .greatest = (high)
#define KEYWORD(list) .kind = VALUE_KEYWORD, .names = (list)
#define BOOLEAN .kind = VALUE_BOOLEAN
#define ONLY_IF(condition) .unused = !(condition)
typedef enum { RESTART_FIXED, RESTART_FREE } AtRestart;

double deck_key(Section *section, const char *key, double fallback, AtRestart restart, KeyValues values);

// Each reads a row from `section` into `self`. The second is for a struct that holds its defaults already.
#define READ_KEY(name, type, fallback, restart, ...) \
  self->name = (type)deck_key(section, #name, fallback, RESTART_##restart, (KeyValues){__VA_ARGS__});
#define UPDATE_KEY(name, type, fallback, ...) READ_KEY(name, type, self->name, __VA_ARGS__)

// Lets a restart change a key that has been asked for.
static inline void deck_allow_change(Section *section, const char *key) {
  deck_setting(section, key)->may_change = true;
}

// For new getters: makes `key` a valid name, sets what --check shows (NULL for nothing), and gives the entry or NULL.
Entry *deck_use(Section *section, const char *key, const char *shown);

// Call after all readers, even if one failed. Refuses any key that none asked for, offering the nearest valid name.
bool deck_finish(Deck *deck);

// Prints every setting in force.
void deck_print(const Deck *deck);

// The lists of names below end with NULL, and letter case makes no difference.

// -1 if there is no such name.
int name_index(const char *typed, const char *const *names);

// NULL if none is near enough to be a likely typo.
const char *nearest_name(const char *typed, const char *const *names);

// "did you mean 'NAME'?", or else a list of all the names.
const char *name_advice(Deck *deck, const char *typed, const char *const *names);
