// What a run has warned of. All ranks give each warning together, since only the first rank's are seen.
#pragma once

typedef struct {
  char **lines;
  int count;
} Warnings;

// Prints a warning, and lists it unless the list has it already. A list starts as zeros.
__attribute__((format(printf, 2, 3))) void warn(Warnings *warnings, const char *format, ...);

// A line for each warning. Free it.
char *warnings_as_text(const Warnings *warnings);

// Lists the warnings of such a text, which it cuts up, without printing them.
void warnings_recall(Warnings *warnings, char *text);

void warnings_free(Warnings *warnings);
