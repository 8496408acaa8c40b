// The datasets of a snapshot. One is written for each field of the run whose row names one.
#pragma once
#include <limits.h>
#include <stdio.h>

#include "physics/fields.h"

#define NODE_GROUP "/PartType0"

// Of a dataset of that group. The text lasts to the end of the caller's block.
#define NODE_PATH(name) node_path((char[PATH_MAX]){0}, name)
static inline const char *node_path(char *path, const char *name) {
  snprintf(path, PATH_MAX, NODE_GROUP "/%s", name);
  return path;
}

static inline const char *dataset_name(FieldName field) { return field_specs[field].dataset; }

// A dataset holds its field's doubles, but for ID (uint64), MATERIAL (int32) and INVERSE_H (the support radius).
static inline bool has_dataset(const FieldList *fields, FieldName field) {
  return field_exists(fields, field) && dataset_name(field);
}
