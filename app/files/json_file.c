#include "app/files/json_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHARACTER = 4, ESCAPE_BYTES = 4 };

// The length of the UTF-8 character that starts the text, or 0 if none does.
static size_t character_bytes(const char *text, size_t bytes) {
  for (size_t length = 1; length <= bytes && length <= LONGEST_CHARACTER; length++) {
    json_t *character = json_stringn(text, length);
    if (!character) continue;
    json_decref(character);
    return length;
  }
  return 0;
}

json_t *text_value(const char *text, size_t bytes) {
  char *spelled = malloc(ESCAPE_BYTES * bytes + 1);
  if (!spelled) return NULL;
  size_t written = 0;
  for (size_t read = 0; read < bytes;) {
    const size_t length = character_bytes(text + read, bytes - read);
    memcpy(spelled + written, text + read, length);
    read += length;
    written += length;
    if (length == 0) written += snprintf(spelled + written, ESCAPE_BYTES + 1, "\\x%02x", (unsigned char)text[read++]);
  }
  json_t *value = json_stringn(spelled, written);
  free(spelled);
  return value;
}

bool json_file_write(const char *folder, const char *name, json_t *root, size_t flags, Status *status) {
  SafeFile file;
  const bool named = safe_file_name(&file, folder, name, "", status);
  const bool written = named && (json_dump_file(root, file.temporary, flags) == 0 || safe_file_fail(&file, status));
  json_decref(root);
  return named && safe_file_finish(&file, written, status);
}
