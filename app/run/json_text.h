// A user's text as JSON. Jansson takes only UTF-8, and a file's name may be any bytes.
#pragma once
#include <jansson.h>

// A new string. A byte that is no part of a UTF-8 character is spelled \xNN.
json_t *text_value(const char *text, size_t bytes);
