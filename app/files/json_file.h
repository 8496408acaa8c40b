// What the program's JSON files share.
#pragma once
#include <jansson.h>
#include <math.h>

#include "app/files/safe_file.h"

// Jansson takes only UTF-8, and a file's name may be any bytes. A byte that is no part of a character is spelled \xNN.
json_t *text_value(const char *text, size_t bytes);

static inline json_t *number_or_null(double value) { return isfinite(value) ? json_real(value) : json_null(); }

// Takes the reference to `root`.
bool json_file_write(const char *folder, const char *name, json_t *root, size_t flags, Status *status);
