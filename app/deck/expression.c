#include "app/deck/expression.h"

#include <muParserDLL.h>
#include <string.h>

// muparser's own limit is just above this.
enum { MAX_FORMULA_LENGTH = 19000 };

struct Expression {
  muParserHandle_t parser;  // NULL if the values are the same everywhere
  double variables[VARIABLE_COUNT];
  int count;
  double *values;
};

// muparser's own && and || cut constant operands to integers, so that 0.5 is false. Formulas have & and | instead.
static double both(double a, double b) { return a != 0 && b != 0; }
static double either(double a, double b) { return a != 0 || b != 0; }
enum { EITHER_PRECEDENCE = 1, BOTH_PRECEDENCE = 2, LEFT_TO_RIGHT = 0 };

static muParserHandle_t create_parser(Expression *expression, const char *formula) {
  muParserHandle_t parser = mupCreate(muBASETYPE_FLOAT);
  mupDefineOprt(parser, "&", both, BOTH_PRECEDENCE, LEFT_TO_RIGHT, true);
  mupDefineOprt(parser, "|", either, EITHER_PRECEDENCE, LEFT_TO_RIGHT, true);
  mupDefineFun1(parser, "floor", floor, true);
  mupDefineFun1(parser, "ceil", ceil, true);
  mupDefineFun2(parser, "pow", pow, true);
  for (int i = 0; i < VARIABLE_COUNT; i++) mupDefineVar(parser, variable_names[i], &expression->variables[i]);
  mupSetExpr(parser, formula);
  return parser;
}

static bool compile(Expression *expression, Section *section, const char *key, const char *formula) {
  if (strlen(formula) > MAX_FORMULA_LENGTH) {
    return deck_fail(section, key, "the value is longer than the limit of %d characters", MAX_FORMULA_LENGTH);
  }
  muParserHandle_t parser = create_parser(expression, formula);
  const double *values = mupEvalMulti(parser, &expression->count);
  if (mupError(parser)) {
    // muparser's message can quote the whole formula, into a buffer of 2,048 bytes.
    deck_fail(section, key, "cannot read '%.80s': %s", deck_entry(section, key)->value,
              strlen(formula) < 1000 ? mupGetErrorMsg(parser) : "bad syntax");
    mupRelease(parser);
    return false;
  }
  size_t bytes = (size_t)expression->count * sizeof *values;
  expression->values = memcpy(deck_allocate(section->deck, bytes), values, bytes);
  if (mupGetExprVarNum(parser) == 0) {
    mupRelease(parser);
  } else {
    expression->parser = parser;
    deck_own(section->deck, parser, mupRelease);
  }
  return true;
}

Expression *deck_expression(Section *section, const char *key, int count, Variables variables) {
  const Entry *entry = deck_entry(section, key);
  deck_use(section, key, entry ? entry->value : NULL);
  const char *formula = entry ? formula_prepare(section, entry, variables) : NULL;
  if (!formula) return NULL;
  if (variables != VARIABLES_NONE) deck_setting(section, key)->formula = formula;
  Expression *expression = deck_allocate(section->deck, sizeof *expression);
  if (!compile(expression, section, key, formula)) return NULL;
  if (count == ANY_COUNT || expression->count == count) return expression;
  deck_fail(section, key, "expected %d value%s, but found %d; %s", count, count == 1 ? "" : "s", expression->count,
            expression->count > count ? "too many, or a decimal comma in place of a point?"
                                      : "give one for each dimension. Is there a missing comma?");
  return NULL;
}

int expression_count(const Expression *expression) { return expression->count; }

const double *expression_evaluate(Expression *expression, const double position[3], double time) {
  if (!expression->parser) return expression->values;
  double x = position[0], y = position[1], z = position[2];
  const double variables[VARIABLE_COUNT] = {x, y, z, sqrt(x * x + y * y + z * z), time};
  memcpy(expression->variables, variables, sizeof variables);
  return mupEvalMulti(expression->parser, &expression->count);
}
