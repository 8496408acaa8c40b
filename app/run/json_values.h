// Values for the report that Jansson alone would refuse.
#pragma once
#include <jansson.h>

// A new string. A byte that is no part of a UTF-8 character is spelled \xNN.
json_t *text_value(const char *text, size_t bytes);

// Takes the value over. NULL, which Jansson gives for a number that is not finite, becomes null.
void set_value(json_t *object, const char *key, json_t *value);
