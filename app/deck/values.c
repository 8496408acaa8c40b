// The typed getters.
#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "app/deck/deck.h"
#include "app/deck/expression.h"

static bool in_range(double value, Range range) {
  return isfinite(value) && value <= range.high && (range.above ? value > range.low : value >= range.low);
}

static bool check_range(Section *section, const char *key, double value, Range range) {
  if (in_range(value, range)) return true;
  if (!isfinite(value)) return deck_fail(section, key, "the value is not a finite number");
  if (value > range.high) return deck_fail(section, key, "must be at most %.16g, but is %.16g", range.high, value);
  return deck_fail(section, key, "must be %s %.16g, but is %.16g", range.above ? "greater than" : "at least", range.low,
                   value);
}

static void show_numbers(Section *section, const char *key, const double *values, int count) {
  enum { LONGEST_NUMBER = 32 };
  char *text = deck_allocate(section->deck, (size_t)count * LONGEST_NUMBER), *end = text;
  for (int i = 0; i < count; i++) end = stpcpy(stpcpy(end, i ? ", " : ""), deck_show_number(section->deck, values[i]));
  deck_use(section, key, text);
}

// NULL if the key is absent or wrong. A count of ANY_COUNT is replaced by the count found.
static const double *read_numbers(Section *section, const char *key, Range range, int *count) {
  Expression *expression = deck_expression(section, key, *count, VARIABLES_NONE);
  if (!expression) return NULL;
  const double *values = expression_evaluate(expression, (double[3]){0}, 0);
  for (int i = 0; i < expression_count(expression); i++) {
    if (!check_range(section, key, values[i], range)) return NULL;
  }
  *count = expression_count(expression);
  show_numbers(section, key, values, *count);
  return values;
}

const char *deck_text(Section *section, const char *key, const char *fallback) {
  const Entry *entry = deck_entry(section, key);
  const char *text = entry ? entry->value : fallback;
  deck_use(section, key, text);
  return text;
}

double deck_number(Section *section, const char *key, double fallback, Range range) {
  if (isnan(fallback)) deck_require(section, key);
  const double *value = read_numbers(section, key, range, &(int){1});
  if (value) return *value;
  if (in_range(fallback, range)) show_numbers(section, key, &fallback, 1);
  return fallback;
}

bool deck_check_whole(Section *section, const char *key, double value) {
  return fabs(value - round(value)) <= 8 * DBL_EPSILON * fabs(value) ||
         deck_fail(section, key, "must be a whole number, but is %.16g", value);
}

int64_t deck_integer(Section *section, const char *key, int64_t fallback, int64_t low, int64_t high) {
  const double exact = 0x1p53;  // doubles hold every whole number up to here
  Range range = {fmax((double)low, -exact), fmin((double)high, exact)};
  const double *value = read_numbers(section, key, range, &(int){1});
  int64_t result = value && deck_check_whole(section, key, *value) ? llround(*value) : fallback;
  if (result >= low && result <= high) deck_use(section, key, deck_format(section->deck, "%" PRId64, result));
  return result;
}

void deck_vector(Section *section, const char *key, int count, const double *fallback, double *values) {
  if (!fallback) deck_require(section, key);
  const double *given = read_numbers(section, key, ANY_NUMBER, &count);
  const double *chosen = given ? given : fallback;
  for (int i = 0; i < count; i++) values[i] = chosen ? chosen[i] : 0;
  show_numbers(section, key, values, count);
}

const double *deck_list(Section *section, const char *key, Range range, int *count) {
  *count = ANY_COUNT;
  return read_numbers(section, key, range, count);
}

static int match_keyword(Section *section, const char *key, const char *typed, const char *const *names, int fallback) {
  int index = name_index(typed, names);
  if (index < 0) deck_fail(section, key, "unknown value '%.80s'; %s", typed, name_advice(section->deck, typed, names));
  return index < 0 ? fallback : index;
}

int deck_keyword(Section *section, const char *key, const char *const *names, int fallback) {
  if (fallback == REQUIRED_KEYWORD) {
    deck_require(section, key);
    fallback = 0;
  }
  const Entry *entry = deck_entry(section, key);
  int index = entry ? match_keyword(section, key, entry->value, names, fallback) : fallback;
  deck_use(section, key, index < 0 ? NULL : names[index]);
  return index;
}

bool deck_boolean(Section *section, const char *key, bool fallback) {
  static const char *const names[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
  int value = deck_keyword(section, key, names, fallback) % 2;
  deck_use(section, key, names[value]);
  return value;
}

double deck_key(Section *section, const char *key, double fallback, AtRestart restart, KeyValues values) {
  if (values.unused) return fallback;
  deck_use(section, key, NULL);
  if (restart == RESTART_FREE) deck_allow_change(section, key);
  switch (values.kind) {
    case VALUE_INTEGER: return (double)deck_integer(section, key, (int64_t)fallback, values.least, values.greatest);
    case VALUE_KEYWORD: return deck_keyword(section, key, values.names, (int)fallback);
    case VALUE_BOOLEAN: return deck_boolean(section, key, fallback != 0);
    default: return deck_number(section, key, fallback, values.range);
  }
}

void deck_keyword_pair(Section *section, const char *key, const char *const *names, int values[2]) {
  const Entry *entry = deck_entry(section, key);
  if (entry) {
    char *rest = NULL;
    const char *first = strtok_r(deck_format(section->deck, "%s", entry->value), ", \t", &rest);
    const char *second = strtok_r(NULL, ", \t", &rest);
    if (!first || strtok_r(NULL, ", \t", &rest) || (second != NULL) != (strchr(entry->value, ',') != NULL)) {
      deck_fail(section, key, "takes one keyword, or two with a comma between them");
    } else {
      values[0] = match_keyword(section, key, first, names, values[0]);
      values[1] = match_keyword(section, key, second ? second : first, names, values[1]);
    }
  }
  deck_use(section, key, deck_format(section->deck, "%s, %s", names[values[0]], names[values[1]]));
}
