// What a run has warned of. All ranks give each warning together, since only the first rank's are seen.
#pragma once

typedef struct {
  char **lines;
  int count;
} Warnings;

// Prints a warning, and lists it unless the list has it already. A list starts as zeros.
__attribute__((format(printf, 2, 3))) void warn(Warnings *warnings, const char *format, ...);

void warnings_free(Warnings *warnings);
