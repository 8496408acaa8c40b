#include "app/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WARNING = 2048 };

static void list_once(Warnings *warnings, const char *line) {
  for (int k = 0; k < warnings->count; k++) {
    if (strcmp(warnings->lines[k], line) == 0) return;
  }
  char **lines = realloc((void *)warnings->lines, sizeof *lines * (warnings->count + 1));
  if (!lines) return;
  warnings->lines = lines;
  lines[warnings->count] = strdup(line);
  warnings->count += lines[warnings->count] != NULL;
}

void warn(Warnings *warnings, const char *format, ...) {
  char line[LONGEST_WARNING];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fprintf(stderr, "warning: %s\n", line);
  list_once(warnings, line);
}

char *warnings_as_text(const Warnings *warnings) {
  char *text = NULL;
  size_t bytes = 0;
  FILE *out = open_memstream(&text, &bytes);
  for (int k = 0; out && k < warnings->count; k++) fprintf(out, "%s\n", warnings->lines[k]);
  if (out) fclose(out);
  return text;
}

void warnings_recall(Warnings *warnings, char *text) {
  for (const char *line; (line = strsep(&text, "\n")) && *line;) list_once(warnings, line);
}

void warnings_free(Warnings *warnings) {
  for (int k = 0; k < warnings->count; k++) free(warnings->lines[k]);
  free((void *)warnings->lines);
  *warnings = (Warnings){0};
}
