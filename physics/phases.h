// The timed parts of a step.
#pragma once

// Reports and checkpoints hold a timer under its text, so a released text stays. A row may be added anywhere, and its
// index renamed. A phase that is gone keeps its row: it reports the time that older checkpoints bring, or 0.
// clang-format off
#define PHASES(ROW) \
  ROW(PHASE_DECOMPOSE, "decompose") \
  ROW(PHASE_CHOOSE, "choose") \
  ROW(PHASE_GHOSTS, "ghosts") \
  ROW(PHASE_SORT, "sort") \
  ROW(PHASE_SEARCH, "search") \
  ROW(PHASE_COPY, "copy") \
  ROW(PHASE_DENSITY, "density") \
  ROW(PHASE_SWITCH, "switch") \
  ROW(PHASE_TIME_STEP, "time_step") \
  ROW(PHASE_GRADIENT, "gradient") \
  ROW(PHASE_FORCE, "force") \
  ROW(PHASE_ENERGY, "energy") \
  ROW(PHASE_ADVANCE, "advance") \
  ROW(PHASE_TREE, "tree") \
  ROW(PHASE_GRAVITY, "gravity") \
  ROW(PHASE_TOTALS, "totals")
// clang-format on

#define PHASE_INDEX(index, text) index,
#define PHASE_TEXT(index, text) text,
typedef enum { PHASES(PHASE_INDEX) PHASE_COUNT } Phase;
extern const char *const phase_names[];
