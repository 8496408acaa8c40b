// What a device owes the host, which runs ahead of it: results, and the times at which phases began. executor_collect
// gets them all in one wait. On a CPU the backlog stays empty.
#pragma once
#include "memory/buffer.h"

enum { MOST_OWED = 8, MOST_REDUCED = 32, MOST_MARKS = 64 };

// Each value is the sum, or from `sums` on the maximum, of its consecutive parts.
typedef struct {
  View from;
  size_t first;
  int parts, sums, values;
  bool is_integer;  // the parts are int64_t, not doubles
  double *results;
} Owed;

// A place in the device's queue of work.
typedef union {
  void *event;
  double seconds;  // on the emulator
} Mark;

// A guarding reduction that finds a fault sets the word to the number of results then owed, its own included.
typedef struct {
  View word;  // a double; it has no data while nothing guards
  int owed;   // before this launch
} Halt;

typedef struct {
  Owed owed[MOST_OWED];
  Buffer parts[MOST_OWED], halt_word;
  int count;
  bool next_guards;
  View halt;
  Mark marks[MOST_MARKS + 1];  // one more, for the moment of collecting
  double *timers[MOST_MARKS];  // of the phase that starts at each
  int mark_count;
} Backlog;
