// A deck's value, compiled. It may use pi, [constants], and the variables that its key allows.
#pragma once
#include "app/deck/deck.h"

typedef enum {
  VARIABLES_NONE,
  VARIABLES_SPACE,       // x, y, z and r
  VARIABLES_SPACE_TIME,  // those and t
} Variables;

typedef struct Expression Expression;

enum { ANY_COUNT = 0 };

// Compiles a key of `count` values separated by commas, and marks it as used. NULL if the key is absent, or wrong,
// which the deck's status tells. The deck owns the result.
Expression *deck_expression(Section *section, const char *key, int count, Variables variables);

int expression_count(const Expression *expression);

// The values, which may be non-finite, last until the next call. One thread at a time may use an expression.
const double *expression_evaluate(Expression *expression, const double position[3], double time);

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

enum { VARIABLE_X, VARIABLE_Y, VARIABLE_Z, VARIABLE_R, VARIABLE_T, VARIABLE_COUNT };
extern const char *const variable_names[];

// The entry's value without spaces, in lower case, and with numbers in place of constants. NULL after a failure.
const char *formula_prepare(Section *section, const Entry *entry, Variables variables);
