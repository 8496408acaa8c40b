// Checks the text of an expression for what muparser would misread in silence, and spells it as muparser wants.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/deck/expression.h"

#define DIGITS "0123456789"
#define SPACES " \t"

const char *const variable_names[] = {"x", "y", "z", "r", "t", NULL};
static const int allowed_variables[] = {
    [VARIABLES_NONE] = 0, [VARIABLES_SPACE] = VARIABLE_T, [VARIABLES_SPACE_TIME] = VARIABLE_COUNT};

static const char *const function_names[] = {
    "sqrt", "exp",  "log",  "ln",    "log2",  "log10", "pow", "sin",  "cos",  "tan",   "asin", "acos", "atan", "atan2",
    "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "abs", "sign", "rint", "floor", "ceil", "min",  "max",  NULL};

enum { MAX_DEPTH = 64, LONGEST_CONSTANT = 32 };

typedef struct {
  Section *section;
  const char *key;
  int variable_count;
  const char *at, *item;  // the next character, and where the present comma-separated value starts
  char *out;
  bool after_operand, after_function;
  int depth;
  struct {
    bool call, compared;
  } level[MAX_DEPTH];
} Scanner;

static bool refuse(Scanner *scanner, const char *cause) {
  return deck_fail(scanner->section, scanner->key, "at '%.30s': %s", scanner->at, cause);
}

static bool emit(Scanner *scanner, const char *text, size_t consumed, bool operand) {
  scanner->out = stpcpy(scanner->out, text);
  scanner->at += consumed;
  scanner->after_operand = operand;
  return true;
}

// 0 if the text starts with no number. Fortran's exponent letter counts.
static size_t number_length(const char *text) {
  const char *end = text + strspn(text, DIGITS);
  if (*end == '.') end += 1 + strspn(end + 1, DIGITS);
  if (end - text <= (*text == '.')) return 0;
  if (*end == 'e' || *end == 'd') {
    const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
    if (isdigit((unsigned char)*exponent)) end = exponent + strspn(exponent, DIGITS);
  }
  return (size_t)(end - text);
}

static bool scan_number(Scanner *scanner, size_t length) {
  char *number = deck_format(scanner->section->deck, "%.*s", (int)length, scanner->at);
  char *fortran = strchr(number, 'd');
  if (fortran) *fortran = 'e';
  if (!isfinite(strtod(number, NULL))) return refuse(scanner, "too large to be a finite number");
  return emit(scanner, number, length, true);
}

static bool refuse_name(Scanner *scanner, const char *name) {
  Deck *deck = scanner->section->deck;
  const Section *constants = deck_section(deck, "constants");
  size_t count = 1 + VARIABLE_COUNT;
  for (const Entry *entry = constants->entries; entry; entry = entry->next) count++;
  const char **names = deck_allocate(deck, (count + 1) * sizeof *names);
  count = 0;
  for (const Entry *entry = constants->entries; entry; entry = entry->next) names[count++] = entry->key;
  for (int i = 0; i < scanner->variable_count; i++) names[count++] = variable_names[i];
  names[count] = "pi";
  return deck_fail(scanner->section, scanner->key, "unknown name '%.80s'; %s", name, name_advice(deck, name, names));
}

static bool scan_function(Scanner *scanner, const char *name) {
  if (name_index(name, function_names) < 0) {
    return deck_fail(scanner->section, scanner->key, "unknown function '%.80s', or a missing '*'; %s", name,
                     name_advice(scanner->section->deck, name, function_names));
  }
  scanner->after_function = true;
  return emit(scanner, name, strlen(name), false);
}

static bool scan_name(Scanner *scanner, size_t length) {
  Deck *deck = scanner->section->deck;
  const char *name = deck_format(deck, "%.*s", (int)length, scanner->at);
  if (scanner->at[length + strspn(scanner->at + length, SPACES)] == '(') return scan_function(scanner, name);

  Entry *constant = deck_entry(deck_section(deck, "constants"), name);
  int variable = name_index(name, variable_names);
  if (variable >= 0 && variable < scanner->variable_count) {
    if (!constant) return emit(scanner, name, length, true);
    return refuse(scanner,
                  "this names both a coordinate and a constant, as letter case is ignored; rename the constant");
  }
  if (!constant && strcmp(name, "pi") != 0) {
    return variable < 0 ? refuse_name(scanner, name) : refuse(scanner, "this key cannot depend on that variable");
  }
  double value = constant ? constant->constant : M_PI;
  if (isnan(value)) return refuse(scanner, "a constant may use only the constants above it");
  if (constant) constant->used = true;
  return emit(scanner, deck_format(deck, "(%.17g)", value), length, true);
}

// Whether the value so far is one number, and a second follows with a sign in place of a comma, as in "1 -1".
static bool is_second_number(const Scanner *scanner) {
  const char *first = scanner->item + strspn(scanner->item, SPACES "+-");
  const char *gap = first + number_length(first);
  if (gap == first || gap >= scanner->at || gap + strspn(gap, SPACES) != scanner->at) return false;
  const char *end = scanner->at + 1 + number_length(scanner->at + 1);
  return end > scanner->at + 1 && strchr(",", end[strspn(end, SPACES)]);
}

static bool scan_bracket(Scanner *scanner) {
  if (*scanner->at == ')') {
    return scanner->depth-- > 0 ? emit(scanner, ")", 1, true) : refuse(scanner, "this bracket was never opened");
  }
  if (++scanner->depth == MAX_DEPTH) return refuse(scanner, "brackets may nest at most 63 deep");
  scanner->level[scanner->depth].call = scanner->after_function;
  scanner->level[scanner->depth].compared = scanner->after_function = false;
  return emit(scanner, "(", 1, false);
}

static bool scan_operator(Scanner *scanner) {
  static const char *const operators[] = {"**", "<=", ">=", "==", "!=", "&&", "||", "<", ">",
                                          "+",  "-",  "*",  "/",  "^",  "?",  ":",  ",", NULL};
  const char *const *match = operators;
  while (*match && strncmp(scanner->at, *match, strlen(*match)) != 0) match++;
  char first = *scanner->at;
  if (first == '=' && !*match) return refuse(scanner, "'=' would assign; compare with '==', '<=' or '>='");
  if (!*match) return refuse(scanner, "this character has no meaning in an expression");

  bool *compared = &scanner->level[scanner->depth].compared;
  if (strchr("<>", first) && *compared) return refuse(scanner, "comparisons do not chain; write 'a < x && x < b'");
  if (strchr("<>&|?:,", first)) *compared = strchr("<>", first) != NULL;
  if (strchr("+-", first) && is_second_number(scanner)) {
    return refuse(scanner, "a missing comma? For a sum or difference, put a space after the sign too");
  }
  if (first == ',' && scanner->depth && !scanner->level[scanner->depth].call) {
    return refuse(scanner, "a comma inside brackets; a vector takes none, and a decimal comma must be a point");
  }
  if (first == ',' && !scanner->depth) scanner->item = scanner->at + 1;
  const char *spelling = strchr("&|", first) ? *match + 1 : *match;
  return emit(scanner, match == operators ? "^" : spelling, strlen(*match), false);
}

static bool scan_token(Scanner *scanner) {
  size_t number = number_length(scanner->at), name = strspn(scanner->at, NAME_CHARACTERS);
  if (scanner->after_operand && (number || name || *scanner->at == '(')) {
    bool logic = (name == 3 && !strncmp(scanner->at, "and", 3)) || (name == 2 && !strncmp(scanner->at, "or", 2));
    return refuse(scanner,
                  logic ? "write '&&' for 'and', and '||' for 'or'" : "a missing comma or operator before this");
  }
  if (number) return scan_number(scanner, number);
  if (name) return scan_name(scanner, name);
  return strchr("()", *scanner->at) ? scan_bracket(scanner) : scan_operator(scanner);
}

const char *formula_prepare(Section *section, const Entry *entry, Variables variables) {
  char *typed = deck_format(section->deck, "%s", entry->value);
  for (char *letter = typed; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
  char *formula = deck_allocate(section->deck, strlen(typed) * LONGEST_CONSTANT);
  Scanner scanner = {section, entry->key, allowed_variables[variables], .at = typed, .item = typed, .out = formula};
  while (*scanner.at) {
    if (!scan_token(&scanner)) return NULL;
    scanner.at += strspn(scanner.at, SPACES);
  }
  if (scanner.depth || !scanner.after_operand) {
    deck_fail(section, entry->key,
              scanner.depth ? "a bracket is not closed" : "the value ends with a comma or operator");
    return NULL;
  }
  return formula;
}
